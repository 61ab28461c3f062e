"""Decodes entities, chains and discourse trees from a `Reading`."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch

from graphnlp_core import limits
from graphnlp_core.annotation.decoding import best_heads
from graphnlp_core.annotation.discourse import RELATIONS, DiscourseHead, UnitCues
from graphnlp_core.annotation.network import EnglishNetwork
from graphnlp_core.annotation.reading import Column, Reading
from graphnlp_core.runtime.batching import length_batches

_ENTITY_THRESHOLD = 0.3
_SURE = 0.7  # of spans with one head, only the likeliest is kept unless another is this likely
_UNITS_PER_BATCH = 500


def named_entities(network: EnglishNetwork, reading: Reading) -> list[tuple[int, int, str]]:
    """Returns (first, end, type) for each mention whose head is a proper noun."""
    if not reading.is_tagged("PROPN").any():
        return []
    spans, likelihood = reading.mentions, reading.mention_chances[:, 1]
    heads, best = reading.heads_of(spans), np.zeros(len(reading.forms))
    np.maximum.at(best, heads, likelihood)
    enough = best[heads].clip(_ENTITY_THRESHOLD, _SURE)
    named = reading.is_tagged("PROPN")[heads] & (likelihood >= enough)
    spans, heads = spans[named].tolist(), heads[named]
    chances = network.entity_types(reading.states[heads]).softmax(dim=-1).cpu().numpy()
    # A name usually keeps its type through a document, so its occurrences advise each other.
    rows_of: dict[tuple[int, str], list[int]] = {}
    for row, head in enumerate(heads):
        rows_of.setdefault((reading.document[head], reading.forms[head]), []).append(row)
    for rows in rows_of.values():
        chances[rows] += 5 * chances[rows].mean(axis=0)
    types = [network.labels.entities[choice] for choice in chances.argmax(axis=1)]
    return [(first, end, label) for (first, end), label in zip(spans, types, strict=True)]


def unit_blocks(document: Column, paragraph: Column, sentence: Column) -> Iterator[range]:
    """Cuts each document's units into runs short enough to parse, at the largest break near."""
    edges = [*np.flatnonzero(np.diff(document, prepend=-1)).tolist(), len(document)]
    breaks = np.sign(np.diff(paragraph, prepend=-1)) + np.sign(np.diff(sentence, prepend=-1))
    for start, end in pairwise(edges):
        while end - start > limits.DISCOURSE_UNITS:
            last = start + limits.DISCOURSE_UNITS
            cut = last - int(breaks[last : last - limits.DISCOURSE_UNITS // 2 : -1].argmax())
            yield range(start, cut)
            start = cut
        yield range(start, end)


def discourse_tree(head: DiscourseHead, reading: Reading) -> list[tuple[int | None, str]]:
    """Returns each unit's head and relation. A block's root hangs from the one before it."""
    if len(reading.units) == 1:
        return [(None, "root")]
    cues, first = UnitCues(reading), reading.units[:, 0]
    document = reading.document[first]
    blocks = list(unit_blocks(document, reading.paragraph[first], reading.sentence[first]))
    units = head(reading, cues)
    in_context, parents = torch.empty_like(units), np.empty(len(units), dtype=np.int64)
    for rows in length_batches([len(block) for block in blocks], _UNITS_PER_BATCH):
        batch = [blocks[row] for row in rows]
        states, scores = head.arcs(units, cues, batch)
        log_chances = scores.log_softmax(dim=-1).cpu().numpy()
        for block, own_states, own in zip(batch, states, log_chances, strict=True):
            size = len(block) + 1
            # Many units look like roots, and the search among them is slow: take the likeliest.
            own[np.arange(len(own)) != 1 + own[1:size, 0].argmax(), 0] = -1e3
            tree = best_heads(own[:size, :size])[1:]
            parents[block.start : block.stop] = np.where(tree > 0, block.start + tree - 1, -1)
            in_context[block.start : block.stop] = own_states[1:size]
    for earlier, later in pairwise(np.flatnonzero(parents < 0)):
        if document[earlier] == document[later]:
            parents[later] = earlier
    scores = head.relations(in_context, cues, np.arange(len(units)), parents.clip(min=0))
    return [
        (None, "root") if parent < 0 else (parent, RELATIONS[choice])
        for parent, choice in zip(parents.tolist(), scores.argmax(dim=1).tolist(), strict=True)
    ]
