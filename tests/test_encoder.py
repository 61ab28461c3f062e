import numpy as np
import torch
from transformers import BertConfig, BertModel

from graphnlp_core import Corpus
from graphnlp_core.encoder import FOLDER, WINDOW_PIECES, load_encoder
from graphnlp_core.features import node_features
from graphnlp_core.graph import Node, Nodes
from tests.helpers import document

CPU = torch.device("cpu")
word_pieces = load_encoder(CPU).vocabulary.pieces
BERT = BertModel(BertConfig.from_json_file(FOLDER / "config.json"), add_pooling_layer=False).eval()
BERT.load_state_dict(load_encoder(CPU).bert.state_dict())


def test_every_word_has_a_piece_and_a_typed_mask_is_text():
    hidden, typed, invisible = word_pieces([None, "[MASK]", "\u200b"])
    assert hidden == [103]
    assert 103 not in typed
    assert invisible == [100]


def test_a_word_vector_is_the_mean_of_its_pieces():
    encoder = load_encoder(CPU)
    ids = [101, *(piece for word in word_pieces(["the", "foragers"]) for piece in word), 102]
    states = BERT(torch.tensor([ids])).last_hidden_state[0]
    assert len(ids) > 4
    expected = torch.stack([states[1], states[2:-1].mean(dim=0)])
    torch.testing.assert_close(encoder([["the", "foragers"]]), expected)
    pooled = torch.nn.functional.normalize(states.mean(dim=0, keepdim=True))
    torch.testing.assert_close(encoder.text_vectors([["the", "foragers"]]), pooled)


def test_a_long_sentence_is_windowed_and_batching_changes_nothing():
    encoder = load_encoder(CPU)
    vectors = encoder([["dog"] * WINDOW_PIECES + ["last", "words"], ["hi"]])
    torch.testing.assert_close(vectors[-3:-1], encoder([["last", "words"]]), atol=1e-4, rtol=0)
    torch.testing.assert_close(vectors[-1:], encoder([["hi"]]), atol=1e-4, rtol=0)


def test_a_node_with_no_span_gets_its_labels_vector():
    corpus = Corpus.of(document("dog"))
    listed = [Node("w", "dog", "word", [(range(1), 0)]), Node("c", "animal", "concept", [])]
    rows = node_features(corpus, Nodes.of(corpus, listed), "encoder")
    expected = load_encoder(CPU).text_vectors([["animal"]])[0]
    np.testing.assert_allclose(rows[1], expected, atol=1e-5)


def test_unpadded_batches_give_what_bert_gives_each_sentence_alone():
    encoder = load_encoder(CPU)
    sentences = [["the", "dog", "ran"] * count for count in (30, 1, 2, 9, 1, 28)]
    expected = [
        BERT(torch.tensor([[101, *(ids[0] for ids in word_pieces(words)), 102]]))[0][0, 1:-1]
        for words in sentences
    ]
    torch.testing.assert_close(encoder(sentences), torch.cat(expected), atol=1e-4, rtol=0)
