"""The self-supervised objective for a text with no labels: recover hidden words.

A hidden word is masked before encoding, the starting graph is built again without it, and its
target is its context-free vector. Only the axes that vectors are reduced to come from the whole
text.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize

from graphnlp_core.algorithms.vectors import context_free_vectors, word_vectors
from graphnlp_core.corpus import Corpus
from graphnlp_core.errors import InputError
from graphnlp_core.learning.start import Start
from graphnlp_core.learning.task import LazyView, Task, View, principal_axes, reduced

_FOLDS = 5
_FEWEST_WORDS = 4
_FEWEST_FOR_HELD_OUT = 50
_CONTEXT_WIDTH, _TARGET_WIDTH = 64, 32
_POSITION_WEIGHT = 0.7


def _position_codes(count: int, device: torch.device) -> Tensor:
    """Unit vectors whose cosine falls with the distance between two positions."""
    angles = torch.outer(torch.arange(count), 0.6 ** torch.arange(8)).to(device)
    return normalize(torch.cat([angles.sin(), angles.cos()], dim=1))


def _cosine_distance(predicted: Tensor, target: Tensor) -> Tensor:
    return 1 - cosine_similarity(predicted, target, eps=1e-4)


def hidden_view(
    corpus: Corpus, hidden: list[int], start: Callable[[Corpus], Start], spellings: Tensor
) -> View:
    """Returns what the model sees when the given words are hidden.

    Args:
        spellings: The words' context-free vectors. The hidden words' rows are not read.
    """
    device, masked = spellings.device, corpus.hiding(hidden)
    is_hidden = torch.zeros(len(corpus.words), dtype=torch.bool, device=device)
    is_hidden[hidden] = True

    states = torch.tensor(word_vectors(masked), device=device)
    # Every masked state resembles every other. Centred apart, they do not just link to each other.
    for group in (is_hidden, ~is_hidden):
        states[group] -= states[group].mean(dim=0)
    keys = [normalize(states, eps=1e-4), _POSITION_WEIGHT * _position_codes(len(states), device)]

    # Arcs come from a parser that read the word, so a hidden word has no starting edges.
    graph = start(masked).without(is_hidden.cpu().numpy())
    # The constant stands in for the bias that IDGL's GCN lacks.
    known = 2 * spellings * ~is_hidden.unsqueeze(1)
    features = torch.cat([known, torch.full_like(spellings[:, :1], 0.4)], dim=1)
    return View(
        keys=torch.cat(keys, dim=1),
        features=features,
        smoothed=features,
        start=graph.tensor(device),
        links=graph.links(device),
        scored=is_hidden.nonzero()[:, 0],
    )


def masked_words_task(
    corpus: Corpus, start: Callable[[Corpus], Start], seed: int, device: torch.device
) -> Task:
    """Hides a fifth of the words at a time. On a long enough text, one fifth is held out."""
    words = [number for number, word in enumerate(corpus.words) if not word.is_punctuation]
    if len(words) < _FEWEST_WORDS or len({corpus.words[word].form for word in words}) < 2:
        raise InputError(
            f"Graph learning needs at least {_FEWEST_WORDS} words, and not all the same one."
        )
    spellings = normalize(torch.tensor(context_free_vectors(corpus), device=device))
    targets, width = reduced(spellings, _TARGET_WIDTH), spellings.shape[1]
    whole = hidden_view(corpus, [], start, targets)
    axes = principal_axes(whole.keys[:, :width], _CONTEXT_WIDTH)

    def narrowed(view: View) -> View:
        keys = torch.cat([normalize(view.keys[:, :width] @ axes), view.keys[:, width:]], dim=1)
        return replace(view, keys=keys)

    def hiding(fold: list[int]) -> View:
        return narrowed(hidden_view(corpus, fold, start, targets))

    folds = np.array_split(np.random.default_rng(seed).permutation(words), min(_FOLDS, len(words)))
    views: list[LazyView] = [cache(partial(hiding, fold.tolist())) for fold in folds]
    held_out = views.pop() if len(words) >= _FEWEST_FOR_HELD_OUT else None
    return Task(
        shown=narrowed(whole),
        training=views,
        held_out=held_out,
        targets=targets,
        outputs=targets.shape[1],
        criterion=_cosine_distance,
        statement="The text has no labels, so the task is to recover hidden words. A hidden word"
        " is masked before encoding and has no starting edges: it must guess its own context-free"
        " vector from what the learned graph brings it. The learner compares words by their"
        " vectors in context and by their positions. The loss is 1 − cosine. "
        + (
            f"{len(folds[-1])} of the {len(words)} words are held out, never a target."
            if held_out
            else f"Under {_FEWEST_FOR_HELD_OUT} words none are held out, so a falling loss may"
            " only mean that the text was memorised."
        ),
    )
