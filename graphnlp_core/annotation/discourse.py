"""Scores how discourse units hang from each other, as a dependency tree (Li et al., 2014)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from graphnlp_core.annotation.network import ArcHead, Labels, read_both_ways
from graphnlp_core.annotation.reading import BUCKETS, Column, Cues, Reading, bucket

# GUM's coarse classes.
RELATIONS = (
    *("adversative", "attribution", "causal", "context", "contingency", "elaboration"),
    *("evaluation", "explanation", "joint", "mode", "organization", "purpose", "restatement"),
    *("same-unit", "topic"),
)
_SIGNED = 2 * BUCKETS
_PAIR_CUES = (2 * _SIGNED, 2 * _SIGNED, 6, 6)


def _signed(differences: Column) -> Column:
    return bucket(abs(differences)) + BUCKETS * (differences < 0)


def _is_first(values: Column) -> Column:
    return np.diff(values, prepend=-1) != 0


class UnitCues:
    """What the layout and the parse say of each unit, and of any pair."""

    def __init__(self, reading: Reading) -> None:
        first, end = reading.units.T
        self.heads = reading.heads_of(reading.units)
        self._sentence, self._paragraph = reading.sentence[first], reading.paragraph[first]
        self._parent = np.searchsorted(first, reading.head[self.heads], side="right") - 1
        self._is_main = self._parent == np.arange(len(first))
        self._in_first_sentence = (
            self._sentence == self._sentence[np.searchsorted(self._paragraph, self._paragraph)]
        )
        words = reading.means(reading.lexical, reading.units)
        self._topic = nn.functional.normalize(words).cpu().numpy()
        opens = np.add(_is_first(self._sentence), _is_first(self._paragraph), dtype=np.int64)
        tags = reading.tags
        columns = [tags["relations"][self.heads], tags["xpos"][self.heads], tags["xpos"][end - 1]]
        columns += [bucket(end - first), opens, np.append(opens[1:], 2)]
        self.of_units = np.stack(columns, axis=-1)

    def of_pairs(self, own: Column, head: Column) -> Column:
        """`own` and `head` are unit numbers, in shapes that broadcast."""
        parent = self._parent
        syntax = [parent[own] == head, parent[head] == own, parent[own] == parent[head]]
        cosines = np.einsum("...d,...d->...", self._topic[own], self._topic[head])
        columns = [
            2 * _signed(self._sentence[own] - self._sentence[head]) + self._is_main[head],
            2 * _signed(self._paragraph[own] - self._paragraph[head])
            + self._in_first_sentence[head],
            np.select(syntax, [1, 2, 3], 4 + (parent[parent[own]] == head)),
            (cosines * 8).astype(np.int64).clip(0, 5),
        ]
        return np.stack(columns, axis=-1)


class DiscourseHead(nn.Module):
    """Works on blocks: runs of units in one document, each of which becomes one tree."""

    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        inner = 192
        self.span = nn.Sequential(nn.Dropout(0.4), nn.Linear(5 * width, inner))
        tags = len(labels.relations), len(labels.xpos), len(labels.xpos)
        self.unit_cues = Cues((*tags, BUCKETS, 3, 3), inner)
        self.unit = nn.Sequential(nn.LayerNorm(inner), nn.GELU(), nn.Dropout(0.3))
        self.root = nn.Parameter(torch.randn(1, inner) * 0.3)
        self.lstm = nn.LSTM(inner, inner // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.3)
        self.links = ArcHead(inner, len(RELATIONS))
        self.arc_cues, self.cue_reader = Cues(_PAIR_CUES, 16), nn.Linear(inner, 16)
        self.label_cues = Cues(_PAIR_CUES, inner)

    def forward(self, reading: Reading, cues: UnitCues) -> Tensor:
        """Returns a vector for each unit alone."""
        vectors = self.span(reading.span_vectors(reading.units, cues.heads))
        return self.unit(vectors + self.unit_cues(cues.of_units))

    def arcs(self, units: Tensor, cues: UnitCues, blocks: Sequence[range]) -> tuple[Tensor, Tensor]:
        """Returns padded states in context, and `ArcHead` scores. Position 0 is the root."""
        rows = [torch.cat([self.root, units[block.start : block.stop]]) for block in blocks]
        states = self.dropout(read_both_ways(self.lstm, rows))
        lengths = torch.tensor([len(block) for block in blocks], device=units.device)
        numbers = pad_sequence([torch.tensor(block) for block in blocks], batch_first=True).numpy()
        pairs = self.arc_cues(cues.of_pairs(numbers[:, :, None], numbers[:, None, :]))
        bias = (pairs @ self.cue_reader(states[:, 1:]).unsqueeze(-1)).squeeze(-1)
        return states, self.links.arcs(states, lengths) + nn.functional.pad(bias, (1, 0, 1, 0))

    def relations(self, states: Tensor, cues: UnitCues, own: Column, head: Column) -> Tensor:
        """Scores `RELATIONS` for pairs of unit numbers, given a state for every unit."""
        above = states[head] + self.label_cues(cues.of_pairs(own, head))
        return self.links.relations(states[own], above)
