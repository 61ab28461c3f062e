"""Encoder and TF-IDF vectors for nodes that cover words."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Word, plain_spelling
from graphnlp_core.encoder import Words, load_encoder
from graphnlp_core.graph import Nodes
from graphnlp_core.runtime.cache import remember
from graphnlp_core.runtime.device import choose_device

_WHOLE_TEXT_KINDS = {"sentence", "paragraph", "document"}


def visible(words: list[Word] | tuple[Word, ...]) -> Words:
    return [None if word.hidden else plain_spelling(word.text) for word in words]


def _encode_words(sentences: list[Words], language: str) -> NDArray[np.float32]:
    with torch.inference_mode():
        return load_encoder(choose_device(), language)(sentences).cpu().numpy()


def encode_texts(texts: Sequence[Words], language: str) -> NDArray[np.float32]:
    with torch.inference_mode():
        return load_encoder(choose_device(), language).text_vectors(texts).cpu().numpy()


def word_vectors(corpus: Corpus) -> NDArray[np.float32]:
    """Returns each word's vector in its sentence. Hidden words are masked before encoding."""
    sentences = [visible(placed.sentence.words) for placed in corpus.sentences]
    return remember(_encode_words, sentences, corpus.language)


def context_free_vectors(corpus: Corpus) -> NDArray[np.float32]:
    encoder = load_encoder(choose_device(), corpus.language)
    return encoder.context_free(visible(corpus.words)).cpu().numpy()


def encoder_vectors(corpus: Corpus, nodes: Nodes) -> NDArray[np.float32]:
    """Sentences and documents are encoded whole. Other nodes average the words they cover."""
    if len(nodes) and set(nodes.kinds) <= _WHOLE_TEXT_KINDS:
        texts = [visible(corpus.words[first:end]) for first, end in nodes.span_words]
        return remember(encode_texts, texts, corpus.language)
    covered = nodes.coverage(len(corpus.words))
    return covered @ word_vectors(corpus) / covered.sum(axis=1).clip(min=1)[:, None]


def tfidf_vectors(corpus: Corpus, nodes: Nodes) -> sparse.csr_array:
    """Describes a sentence or document by its words, and other nodes by their words' sentences.

    A weight is count x (1 + ln((1 + texts) / (1 + texts with the word))), with each text's
    weights scaled to unit length.
    """
    forms, is_punctuation, types = corpus.vocabulary
    counted = (~is_punctuation[types]).astype(np.float32)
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
