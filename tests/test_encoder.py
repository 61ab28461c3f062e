import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel

from graphnlp_core import Corpus
from graphnlp_core.encoder import FOLDER, WINDOW_PIECES, Vocabulary, load_encoder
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


@pytest.mark.parametrize(("layer", "aspect"), [(1, ""), (2, "foragers"), (6, "the bees")])
def test_attention_is_berts_mean_over_heads_between_first_pieces(layer, aspect):
    config = BertConfig.from_pretrained(FOLDER, attn_implementation="eager")
    eager = BertModel(config, add_pooling_layer=False).eval()
    eager.load_state_dict(BERT.state_dict())
    tokenizer = Tokenizer.from_file(str(FOLDER / "tokenizer.json"))
    sentences = [["Foragers", "unbarked", "at", "bees", "."], ["Hi"], ["The", "foragers", "left"]]
    windows = load_encoder(CPU).attention(sentences, layer, aspect)
    assert [words for words, _ in windows] == [range(5), range(5, 6), range(6, 9)]
    for words, (_, matrix) in zip(sentences, windows, strict=True):
        pair = tokenizer.encode(words, aspect.split() or None, is_pretokenized=True)
        ids, types = torch.tensor([[pair.ids], [pair.type_ids]])
        heads = eager(ids, token_type_ids=types, output_attentions=True).attentions[layer - 1][0]
        firsts = [pair.word_ids.index(word) for word in range(len(words))]
        torch.testing.assert_close(matrix, heads.mean(dim=0)[firsts][:, firsts])


def test_a_second_text_shortens_the_windows():
    windows = load_encoder(CPU).attention([["dog"] * WINDOW_PIECES], 1, "cat")
    assert [len(words) for words, _ in windows] == [WINDOW_PIECES - 2, 2]


def test_xlm_r_pairs_texts_its_own_way_and_its_bare_space_is_no_first_piece(tmp_path):
    pieces = ["<s>", "</s>", "<unk>", "<mask>", "▁", "▁a", "桥"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    vocabulary = Vocabulary(tmp_path)
    ((ids, owners),) = vocabulary.windows([["a", "桥桥"]])
    assert ids == [0, 5, 4, 6, 6, 1]
    assert vocabulary.first_pieces(ids, owners) == {0: 1, 1: 3}
    assert vocabulary.second_text("a") == ([1, 5, 1], [0, 0, 0])
