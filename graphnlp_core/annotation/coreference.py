"""Ranks each mention's antecedents (Lee, He, Lewis and Zettlemoyer, 2017), and forms chains."""

from collections import defaultdict

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from graphnlp_core.annotation.mention_pairs import (
    PAIR_CUES,
    MentionPairs,
    mention_cue_sizes,
    mention_pairs,
)
from graphnlp_core.annotation.network import Labels
from graphnlp_core.annotation.reading import Column, Cues, Reading

_MENTIONS_PER_STEP = 256


class CoreferenceHead(nn.Module):
    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        inner, hidden, matched = 160, 96, 64
        self.span = nn.Sequential(nn.Dropout(0.4), nn.Linear(5 * width, inner))
        self.mention_cues = Cues(mention_cue_sizes(labels), inner)
        self.mention = nn.Sequential(nn.LayerNorm(inner), nn.GELU(), nn.Dropout(0.25))
        self.anaphor = nn.Linear(inner, hidden + matched + 1)
        self.antecedent = nn.Linear(inner, hidden + matched + 1)
        self.match = nn.Linear(matched, hidden, bias=False)
        self.pair_cues = Cues(PAIR_CUES, hidden)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(hidden, 32), nn.ReLU(), nn.Linear(32, 1))
        self._parts = [hidden, matched, 1]

    def forward(self, reading: Reading, pairs: MentionPairs) -> Tensor:
        """Returns a score for each of `pairs.antecedents`, against 0 for having none."""
        vectors = self.span(reading.span_vectors(reading.mentions, pairs.heads))
        mentions = self.mention(vectors + self.mention_cues(pairs.mention_cues))
        anaphors, earlier = self.anaphor(mentions), self.antecedent(mentions)
        antecedents = torch.from_numpy(pairs.antecedents).to(mentions.device)
        scores = []
        for start in range(0, len(mentions), _MENTIONS_PER_STEP):
            rows = slice(start, start + _MENTIONS_PER_STEP)
            own, own_key, own_bias = anaphors[rows, None].split(self._parts, dim=-1)
            others = nn.functional.embedding(antecedents[rows].clamp_min(0), earlier)
            other, other_key, other_bias = others.split(self._parts, dim=-1)
            cues = self.pair_cues(pairs.pair_cues[rows])
            pair = self.score(own + other + self.match(own_key * other_key) + cues)
            scores.append((pair + own_bias + other_bias).squeeze(-1))
        return torch.cat(scores).masked_fill(antecedents < 0, -1e4)

    def chains(self, reading: Reading) -> list[list[int]]:
        """Returns the rows of `reading.mentions` in each chain of two or more."""
        if len(reading.mentions) < 2:
            return []
        pairs = mention_pairs(reading)
        return link(self(reading, pairs).cpu().numpy(), pairs.antecedents)


def link(scores: NDArray[np.float32], antecedents: Column) -> list[list[int]]:
    """Joins each mention to the chain whose mentions together score best, if it beats none."""
    chain_of = list(range(len(scores)))
    members: dict[int, list[int]] = defaultdict(list)
    odds = np.exp(scores.clip(max=50))
    for row in np.flatnonzero(odds.sum(axis=1) > 1).tolist():
        totals: dict[int, float] = defaultdict(float)
        for column in np.flatnonzero(odds[row] > 0.01).tolist():
            totals[chain_of[antecedents[row, column]]] += odds[row, column]
        best = max(totals, key=totals.__getitem__)
        if totals[best] > 1:
            chain_of[row] = best
            members[best].append(row)
    return [[first, *later] for first, later in sorted(members.items())]
