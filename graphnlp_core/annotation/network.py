"""The bundled English model: one fine-tuned encoder under a head for each layer.

Every head reads the same word states, so a layer that nobody asks for costs nothing.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from graphnlp_core.encoder import WORD_TABLE, Encoder, Words, load_encoder
from graphnlp_core.runtime.weights import load_weights, save_weights

TAG_COLUMNS = ("upos", "xpos", "feats")
_SHARED_TABLE = f"encoder.bert.{WORD_TABLE}"
_FARTHEST = 20  # arcs and phrases longer than this share one length bias
_SPANS_PER_STEP = 4096
# What the mention head says of a span. OntoNotes also lets verbs and whole appositions corefer.
NO_MENTION, MENTION, ONTONOTES_ONLY = range(3)


@dataclass(frozen=True)
class Labels:
    """What each head can predict. `phrases[0]` is the empty label, "not a constituent"."""

    upos: list[str]
    xpos: list[str]
    feats: list[str]
    relations: list[str]
    phrases: list[str]
    entities: list[str]


def _letter_case(word: str | None) -> int:
    """The encoder is uncased, so case reaches it through an embedding of its own."""
    if word is None or word == word.lower():
        return 0
    if len(word) > 1 and word.isupper():
        return 1
    return 2 if word[0].isupper() else 3


def _projection(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(0.15))


def read_both_ways(lstm: nn.LSTM, rows: list[Tensor]) -> Tensor:
    """Pads sequences of vectors, and adds to each vector what the LSTM makes of its context."""
    states = pad_sequence(rows, batch_first=True)
    if len(rows) == 1:
        return states + lstm(states)[0]
    lengths = torch.tensor([len(row) for row in rows])
    packed = pack_padded_sequence(states, lengths, batch_first=True, enforce_sorted=False)
    return states + pad_packed_sequence(lstm(packed)[0], batch_first=True)[0]


class ArcHead(nn.Module):
    """Biaffine dependency scores (Dozat and Manning, 2017). Position 0 is the root."""

    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        arc_width, label_width = 256, 192
        self.dependent, self.head = _projection(width, arc_width), _projection(width, arc_width)
        self.affinity = nn.Linear(arc_width, arc_width)
        nn.init.zeros_(self.affinity.weight)
        self.distance = nn.Parameter(torch.zeros(2 * _FARTHEST + 1))
        self.label_dependent = _projection(width, label_width)
        self.label_head = _projection(width, label_width)
        self.label = nn.Sequential(_projection(3 * label_width, 256), nn.Linear(256, relations))

    def arcs(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Returns scores shaped (sentence, dependent, head)."""
        scores = self.affinity(self.dependent(states)) @ self.head(states).transpose(1, 2)
        position = torch.arange(states.shape[1], device=states.device)
        offset = position - position.unsqueeze(1)
        bias = self.distance[offset.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST] * (position > 0)
        impossible = (position > lengths.view(-1, 1, 1)) | (offset == 0)
        return (scores + bias).masked_fill(impossible, -1e4)

    def relations(self, dependents: Tensor, heads: Tensor) -> Tensor:
        """Returns relation scores for pairs of states, one pair a row."""
        below, above = self.label_dependent(dependents), self.label_head(heads)
        return self.label(torch.cat([below, above, below * above], dim=-1))


class SpanHead(nn.Module):
    """Labels spans of a sentence from the states on both sides of their two boundaries."""

    def __init__(self, width: int, labels: int, hidden: int = 160) -> None:
        super().__init__()
        self.start, self.end = nn.Linear(2 * width, 2 * hidden), nn.Linear(2 * width, 2 * hidden)
        self.length = nn.Embedding(_FARTHEST + 1, hidden)
        nn.init.zeros_(self.length.weight)
        self.label = nn.Sequential(nn.LayerNorm(hidden), nn.GELU(), nn.Linear(hidden, labels))

    def forward(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """Returns a row of scores for each of `all_spans` of each sentence in turn."""
        boundaries = torch.cat([states[:, :-1], states[:, 1:]], dim=-1)
        starts, ends = self.start(boundaries).flatten(0, 1), self.end(boundaries).flatten(0, 1)
        spans = [
            all_spans(length) + row * boundaries.shape[1] for row, length in enumerate(lengths)
        ]
        scores = []
        for start, end in torch.cat(spans, dim=1).to(states.device).split(_SPANS_PER_STEP, dim=1):
            left, left_gate = starts.index_select(0, start).chunk(2, dim=-1)
            right, right_gate = ends.index_select(0, end).chunk(2, dim=-1)
            size = self.length((end - start).clamp_max(_FARTHEST))
            scores.append(self.label(left + right + left_gate * right_gate + size))
        return torch.cat(scores)


def all_spans(length: int) -> Tensor:
    """Returns the starts and ends of every half-open span of a sentence, shaped (2, spans)."""
    return torch.triu_indices(length + 1, length + 1, offset=1)


class EnglishNetwork(nn.Module):
    """Shared word states, and the heads that need only one sentence."""

    def __init__(self, labels: Labels) -> None:
        super().__init__()
        self.labels = labels
        self.encoder = Encoder()
        width = self.encoder.width
        self.case = nn.Embedding(4, width)
        nn.init.zeros_(self.case.weight)
        self.borders = nn.Parameter(torch.randn(2, 1, width) * 0.3)
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.15)
        self.tags = nn.ModuleDict(
            {column: nn.Linear(width, len(getattr(labels, column))) for column in TAG_COLUMNS}
        )
        self.dependencies = ArcHead(width, len(labels.relations))
        self.constituents = SpanHead(width, len(labels.phrases))
        self.mentions = SpanHead(width, 3, hidden=96)
        self.entity_types = nn.Sequential(
            _projection(width, 192), nn.Linear(192, len(labels.entities))
        )
        self.unit_starts = nn.Sequential(_projection(2 * width, 128), nn.Linear(128, 1))

    def forward(self, sentences: Sequence[Words]) -> Tensor:
        """Returns padded states shaped (sentence, root + words + end, width)."""
        cases = [_letter_case(word) for words in sentences for word in words]
        words = self.encoder(sentences, self.case(torch.tensor(cases, device=self.borders.device)))
        root, end = self.borders
        rows = [torch.cat([root, row, end]) for row in words.split([len(s) for s in sentences])]
        return self.dropout(read_both_ways(self.lstm, rows))

    def unit_start_scores(self, states: Tensor) -> Tensor:
        """Returns, for each word, the logit that a discourse unit starts there."""
        return self.unit_starts(torch.cat([states[:, :-2], states[:, 1:-1]], dim=-1)).squeeze(-1)

    def save(self, folder: Path) -> None:
        """Writes everything but the word table, which the bundled encoder already holds."""
        weights = {k: v for k, v in self.state_dict().items() if k != _SHARED_TABLE}
        save_weights(weights, folder / "network.safetensors")
        (folder / "labels.json").write_text(json.dumps(asdict(self.labels)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "EnglishNetwork":
        network = cls(Labels(**json.loads((folder / "labels.json").read_bytes())))
        weights = load_weights(folder / "network.safetensors")
        weights[_SHARED_TABLE] = load_encoder(device).word_table.weight
        network.load_state_dict(weights, assign=True)
        return network.requires_grad_(False).eval().to(device)
