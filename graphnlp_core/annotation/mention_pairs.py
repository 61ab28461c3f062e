"""Chooses the earlier mentions that each mention may refer to, and describes each pair."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from graphnlp_core.annotation.network import Labels
from graphnlp_core.annotation.reading import BUCKETS, Column, Reading, bucket

NEAREST = 40
NAMESAKES = 12  # earlier mentions, at any distance, that share the head word or a name
_KEY_WORDS = 4
_ROWS_PER_STEP = 128
_PRONOUN_FAMILIES = (
    "i me my mine myself",
    "we us our ours ourselves",
    "you your yours yourself yourselves",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them their theirs themselves",
    "this these",
    "that those",
)
_FAMILY = {w: n for n, words in enumerate(_PRONOUN_FAMILIES, start=1) for w in words.split()}
# What a mention is: a common noun, a pronoun of one of the families, a name or a verb.
_NAME, _VERB, _KINDS = range(len(_PRONOUN_FAMILIES) + 1, len(_PRONOUN_FAMILIES) + 4)
PAIR_CUES = (*[BUCKETS] * 3, _KINDS**2, 4 * _KINDS, 5 * 5 * 5, 4, 4, 4, 4, 2, 8, 8, 2)


def mention_cue_sizes(labels: Labels) -> tuple[int, ...]:
    tags = len(labels.xpos), len(labels.xpos), len(labels.feats), len(labels.relations)
    return (*tags, _KINDS, BUCKETS, BUCKETS, 6, 6, 2, 4, 4, 4)


@dataclass(frozen=True)
class MentionPairs:
    """A row for each candidate mention. `antecedents` is padded with -1."""

    heads: Column
    mention_cues: Column
    antecedents: Column
    pair_cues: Column


def _numbered(keys: Iterable[Hashable]) -> Column:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)


def _seen_before(keys: Column) -> Column:
    """Counts the earlier rows with the same key."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty_like(keys)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def _quotations(reading: Reading) -> Column:
    """Numbers the quotation that each word is in, with 0 outside. A paragraph closes any."""
    numbers, current, paragraph = [], 0, -1
    for word, (form, own) in enumerate(zip(reading.forms, reading.paragraph.tolist(), strict=True)):
        if own != paragraph:
            current, paragraph = 0, own
        if form in ('"', "“", "”"):
            current = 0 if current or form == "”" else word + 1
        numbers.append(current)
    return np.array(numbers)


def _antecedents(document: Column, keys: list[list[int]]) -> Column:
    rows = np.arange(len(document))
    nearest = rows[:, None] - np.arange(1, NEAREST + 1)
    nearest[nearest < np.searchsorted(document, document)[:, None]] = -1
    namesakes = np.full((len(rows), NAMESAKES), -1)
    holders: dict[int, list[int]] = defaultdict(list)
    for row in range(NEAREST + 1, len(rows)):
        for key in keys[row - NEAREST - 1]:
            holders[key].append(row - NEAREST - 1)
        share = NAMESAKES // min(2, len(keys[row]))
        found = list(dict.fromkeys(m for key in keys[row] for m in holders[key][: -share - 1 : -1]))
        namesakes[row, : len(found)] = found[:NAMESAKES]
    return np.concatenate([nearest, namesakes], axis=1)


def _likeness(vectors: torch.Tensor, others: Column) -> Column:
    """The cosine of each row with each of its `others`, in eight steps."""
    unit, parts = torch.nn.functional.normalize(vectors), []
    for start in range(0, len(others), _ROWS_PER_STEP):
        rows = slice(start, start + _ROWS_PER_STEP)
        columns, places = np.unique(others[rows], return_inverse=True)
        parts.append(np.take_along_axis((unit[rows] @ unit[columns].T).cpu().numpy(), places, 1))
    return (np.concatenate(parts) * 10).astype(np.int64).clip(0, 7)


def mention_pairs(reading: Reading) -> MentionPairs:
    spans, tags = reading.mentions, reading.tags
    first, end = spans.T
    heads = reading.heads_of(spans)
    # One number for "cat" and "cats", or "he" and "his", and never the same in two documents.
    stems = (_FAMILY.get(form) or form.removesuffix("s") for form in reading.forms)
    stem = _numbered(zip(reading.document.tolist(), stems, strict=True))
    is_name = reading.is_tagged("PROPN")
    is_content = reading.is_tagged("PROPN", "NOUN", "ADJ", "NUM", "VERB", "X")
    family = np.array([_FAMILY.get(reading.forms[head], 0) for head in heads], dtype=np.int64)
    kind = np.select([is_name[heads], reading.is_tagged("VERB")[heads]], [_NAME, _VERB], family)

    key_words = np.full((len(spans), _KEY_WORDS), -1)
    wordings, keys, initials = [], [], []
    for row, (start, stop, head) in enumerate(zip(first, end, heads, strict=True)):
        words = [w for w in range(start, stop) if is_content[w] or w == head]
        closest = sorted(words, key=lambda w: abs(w - head))[:_KEY_WORDS]
        key_words[row, : len(closest)] = stem[closest]
        wordings.append(tuple(stem[words]))
        keys.append(list(dict.fromkeys(int(stem[w]) for w in closest if w == head or is_name[w])))
        names = [reading.forms[w] for w in words if is_name[w]]
        initials.append("".join(n[0] for n in names) if len(names) > 1 else "".join(names) or row)
    wording, head_stem, acronym = _numbered(wordings), stem[heads], _numbered(initials)
    quotation = _quotations(reading)[heads]

    mention_cues = [
        tags["xpos"][heads],
        tags["xpos"][first],
        tags["feats"][heads],
        tags["relations"][heads],
        kind,
        bucket(end - first),
        bucket(end - heads),
        *(reading.mention_chances.T * 6).astype(np.int64).clip(max=5),
        quotation > 0,
        _seen_before(wording).clip(max=3),
        _seen_before(head_stem).clip(max=3),
        (np.bincount(stem)[head_stem] - 1).clip(max=3),
    ]

    antecedents = _antecedents(reading.document[first], keys)
    own, other = np.arange(len(spans))[:, None], antecedents.clip(min=0)

    def same(values: Column) -> NDArray[np.bool_]:
        return (values[own] == values[other]) & (antecedents >= 0)

    def rank(matches: NDArray[np.bool_]) -> Column:
        """0 for no match, 1 for the nearest, 2 for the next, 3 for the rest."""
        return matches * matches.cumsum(axis=1).clip(max=3)

    sizes = (key_words >= 0).sum(axis=1)
    shared = sum(
        (key_words[other] == column[:, None, None]).any(axis=2) & (column >= 0)[:, None]
        for column in key_words.T
    )
    parent = reading.head[heads]
    linked = [heads[other] == parent[own], parent[other] == heads[own], same(parent)]
    content_vectors = reading.lexical * torch.from_numpy(is_content[:, None]).to(reading.lexical)
    pair_cues = [
        bucket(own - other),
        bucket(reading.sentence[first][own] - reading.sentence[first][other]),
        bucket(reading.paragraph[first][own] - reading.paragraph[first][other]),
        kind[own] * _KINDS + kind[other],
        kind[own] * 4 + rank(same(head_stem)),
        (shared * 5 + sizes[own]) * 5 + sizes[other],
        rank(same(wording)),
        np.select([same(heads), end[other] >= end[own], end[other] == first[own]], [1, 2, 3], 0),
        np.select(linked, [1, 2, 3], 0),
        np.where(same(quotation), 0, 2 * (quotation[own] > 0) + (quotation[other] > 0)),
        same(acronym),
        _likeness(reading.lexical[heads], other),
        _likeness(reading.means(content_vectors, spans), other),
        same(tags["feats"][heads]),
    ]
    return MentionPairs(
        heads, np.stack(mention_cues, axis=-1), antecedents, np.stack(pair_cues, axis=-1)
    )
