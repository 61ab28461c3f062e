"""Parsed documents as flat columns, for the heads that look beyond a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from graphnlp_core.annotation.network import EnglishNetwork, Labels
from graphnlp_core.annotation.parsing import Parse
from graphnlp_core.document import spelling

Column = NDArray[np.int64]
_BUCKET_EDGES = np.array([1, 2, 3, 4, 5, 8, 12, 16, 24, 32, 64, 128])
BUCKETS = len(_BUCKET_EDGES) + 1


def bucket(counts: Column) -> Column:
    """Small counts stand for themselves, and larger ones share ever wider buckets."""
    return np.searchsorted(_BUCKET_EDGES, counts, side="right")


class Cues(nn.Module):
    """The summed embeddings of several categorical features, given as the last dimension."""

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(sum(sizes), width) * 0.1)
        self._offsets = np.cumsum([0, *sizes[:-1]])

    def forward(self, cues: Column) -> Tensor:
        rows = torch.from_numpy(cues + self._offsets).to(self.table.device).flatten(0, -2)
        summed = nn.functional.embedding_bag(rows, self.table, mode="sum")
        return summed.unflatten(0, cues.shape[:-1])


@dataclass(frozen=True)
class Reading:
    """One or more documents. Words, sentences and paragraphs are numbered straight through.

    Attributes:
        head: Each word's head, or the word itself at a root.
        states: The network's vector for each word in its sentence.
        lexical: The encoder's vector for each word alone, which tuning on syntax has not touched.
        mentions: A row of (first, end) for each candidate, in reading order.
        mention_chances: Each candidate's `chance` and `entity_chance`.
        units: A row of (first, end) for each discourse unit.
    """

    labels: Labels
    forms: list[str]
    document: Column
    paragraph: Column
    sentence: Column
    head: Column
    tags: dict[str, Column]
    states: Tensor
    lexical: Tensor
    mentions: Column
    mention_chances: NDArray[np.float64]
    units: Column

    @classmethod
    def of(
        cls,
        network: EnglishNetwork,
        parses: Sequence[Parse],
        documents: Sequence[int],
        paragraphs: Sequence[int],
    ) -> "Reading":
        """`documents` and `paragraphs` give each sentence's number."""
        lengths = [len(parse.words) for parse in parses]
        placed = list(zip(np.cumsum([0, *lengths[:-1]]).tolist(), parses, strict=True))
        words = [word for parse in parses for word in parse.words]
        heads = [at + (h - 1 if h else i) for at, p in placed for i, h in enumerate(p.heads)]
        tags = {name: np.concatenate([p.tags[name] for p in parses]) for name in parses[0].tags}
        found = [(at + c.first, at + c.end, *c[2:]) for at, p in placed for c in p.candidates]
        mentions = np.array(found, dtype=np.float64).reshape(-1, 4)
        starts = np.array([at + start for at, p in placed for start in p.unit_starts], np.int64)
        return cls(
            labels=network.labels,
            forms=[spelling(word) for word in words],
            document=np.repeat(documents, lengths),
            paragraph=np.repeat(paragraphs, lengths),
            sentence=np.repeat(np.arange(len(parses)), lengths),
            head=np.array(heads),
            tags=tags | {"relations": np.concatenate([parse.relations for parse in parses])},
            states=torch.cat([parse.states for parse in parses]),
            lexical=nn.functional.normalize(network.encoder.context_free(words)),
            mentions=mentions[:, :2].astype(np.int64),
            mention_chances=mentions[:, 2:],
            units=np.column_stack([starts, np.append(starts, len(words))[1:]]),
        )

    def is_tagged(self, *upos: str) -> NDArray[np.bool_]:
        return np.isin(self.tags["upos"], [self.labels.upos.index(tag) for tag in upos])

    def heads_of(self, spans: Column) -> Column:
        """Returns each span's first word whose head is outside it, punctuation as a last resort."""
        head, marks = self.head.tolist(), self.is_tagged("PUNCT").tolist()
        tops = (
            (w for w in range(first, end) if head[w] == w or not first <= head[w] < end)
            for first, end in spans.tolist()
        )
        return np.array([min(words, key=marks.__getitem__) for words in tops], dtype=np.int64)

    def means(self, vectors: Tensor, spans: Column) -> Tensor:
        """Averages a vector a word over each span."""
        lengths = spans[:, 1] - spans[:, 0]
        offsets = np.cumsum(lengths) - lengths
        words = np.arange(lengths.sum()) + np.repeat(spans[:, 0] - offsets, lengths)
        indices, bags = (torch.from_numpy(a).to(vectors.device) for a in (words, offsets))
        return nn.functional.embedding_bag(indices, vectors, bags, mode="mean")

    def span_vectors(self, spans: Column, heads: Column) -> Tensor:
        """Five vectors a span: its ends and head in context, and its head and words alone."""
        scale = self.lexical.shape[1] ** 0.5  # to the size of the states
        in_context = [self.states[words] for words in (spans[:, 0], spans[:, 1] - 1, heads)]
        alone = [self.lexical[heads], self.means(self.lexical, spans)]
        return torch.cat([*in_context, *(vectors * scale for vectors in alone)], dim=1)
