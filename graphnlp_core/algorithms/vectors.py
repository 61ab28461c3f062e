"""Encoder and TF-IDF vectors for nodes that cover words."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Word
from graphnlp_core.encoder import Words, load_encoder, word_pieces
from graphnlp_core.errors import MissingModelError
from graphnlp_core.graph import Nodes
from graphnlp_core.runtime.cache import remember
from graphnlp_core.runtime.device import choose_device

ENCODER_NAME = "all-MiniLM-L6-v2"
_WHOLE_TEXT_KINDS = {"sentence", "document"}


def _visible(words: list[Word] | tuple[Word, ...]) -> Words:
    return [None if word.hidden else word.text for word in words]


def _check_english(corpus: Corpus) -> None:
    if any(document.language != "en" for document in corpus.documents):
        raise MissingModelError(
            "The bundled encoder reads only English. Similarity graphs and embeddings can use"
            " TF-IDF instead."
        )


def _encode_words(sentences: list[Words]) -> NDArray[np.float32]:
    with torch.inference_mode():
        return load_encoder(choose_device())(sentences).cpu().numpy()


def encode_texts(texts: list[Words]) -> NDArray[np.float32]:
    with torch.inference_mode():
        return load_encoder(choose_device()).text_vectors(texts).cpu().numpy()


def word_vectors(corpus: Corpus) -> NDArray[np.float32]:
    """Returns each word's vector in its sentence. Hidden words are masked before encoding."""
    _check_english(corpus)
    return remember(_encode_words, [_visible(s.sentence.words) for s in corpus.sentences])


def context_free_vectors(corpus: Corpus) -> NDArray[np.float32]:
    """Returns the encoder's input vector for each word, which is the same wherever it occurs."""
    _check_english(corpus)
    table = load_encoder(choose_device()).word_table.weight
    pieces = word_pieces(_visible(corpus.words))
    return torch.stack([table[ids].mean(dim=0) for ids in pieces]).cpu().numpy()


def encoder_vectors(corpus: Corpus, nodes: Nodes) -> NDArray[np.float32]:
    """Sentences and documents are encoded whole. Other nodes average the words they cover."""
    if len(nodes) and set(nodes.kinds) <= _WHOLE_TEXT_KINDS:
        _check_english(corpus)
        return remember(encode_texts, [_visible(corpus.words[a:b]) for a, b in nodes.span_words])
    covered = nodes.coverage(len(corpus.words))
    return covered @ word_vectors(corpus) / covered.sum(axis=1).clip(min=1)[:, None]


def tfidf_vectors(corpus: Corpus, nodes: Nodes) -> sparse.csr_array:
    """Describes a sentence or document by its words, and other nodes by their words' sentences.

    A weight is count x (1 + ln((1 + texts) / (1 + texts with the word))), with each text's
    weights scaled to unit length.
    """
    forms, types = np.unique(np.array([w.form for w in corpus.words], object), return_inverse=True)
    counted = np.array([not word.is_punctuation for word in corpus.words], dtype=np.float32)
    words = np.arange(len(types))
    type_of_word = sparse.csr_array((counted, (words, types)), shape=(len(words), len(forms)))
    type_of_word.eliminate_zeros()
    covered = nodes.coverage(len(words))
    if len(nodes) and set(nodes.kinds) <= _WHOLE_TEXT_KINDS:
        return _weighted(covered @ type_of_word)
    in_sentence = sparse.csr_array((np.ones_like(counted), (corpus.sentence_of_word, words)))
    return (covered @ type_of_word).sign() @ _weighted(in_sentence @ type_of_word).T


def _weighted(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(TfidfTransformer().fit_transform(counts))
