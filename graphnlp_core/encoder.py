"""The bundled text encoder: loaded once, aligned to words, windowed so that nothing is cut."""

from collections.abc import Iterator, Sequence
from functools import cache

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from graphnlp_core.runtime.folders import ASSETS
from graphnlp_core.runtime.weights import load_weights

FOLDER = ASSETS / "encoder"
WORD_TABLE = "embeddings.word_embeddings.weight"
WINDOW_PIECES = 254  # the encoder was tuned on 256 positions, two of them [CLS] and [SEP]
_PIECES_PER_WORD = 24  # only URLs and the like have more; their tail adds nothing to a mean
_PIECES_PER_BATCH = 2048
_UNKNOWN, _CLS, _SEP, _MASK = 100, 101, 102, 103

Words = Sequence[str | None]
"""A sentence's words. `None` is a word hidden behind the mask token."""


@cache
def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(FOLDER / "tokenizer.json"))
    tokenizer.encode_special_tokens = True  # a typed "[MASK]" is text
    return tokenizer


def word_pieces(words: Words) -> list[list[int]]:
    """Returns at least one piece id for every word."""
    tokenizer = _tokenizer()
    distinct = list({word for word in words if word is not None})
    encodings = tokenizer.encode_batch_fast(distinct, add_special_tokens=False)
    pieces: dict[str | None, list[int]] = {None: [_MASK]}
    for word, encoding in zip(distinct, encodings, strict=True):
        pieces[word] = encoding.ids[:_PIECES_PER_WORD] or [_UNKNOWN]
    return [pieces[word] for word in words]


def length_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Groups indices of similar length so that a padded batch stays within `budget` cells."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _windows(sentences: Sequence[Words]) -> list[tuple[list[int], list[int]]]:
    """Returns each window's piece ids and the word each belongs to; -1 marks [CLS] and [SEP]."""
    numbered = enumerate(word_pieces([word for words in sentences for word in words]))
    windows: list[tuple[list[int], list[int]]] = []
    for words in sentences:
        for position in range(len(words)):
            word, pieces = next(numbered)
            if position == 0 or len(windows[-1][0]) + len(pieces) > WINDOW_PIECES:
                windows.append(([], []))
            windows[-1][0].extend(pieces)
            windows[-1][1].extend([word] * len(pieces))
    return [([_CLS, *ids, _SEP], [-1, *owners, -1]) for ids, owners in windows]


def _padded(rows: list[list[int]], filler: int, device: torch.device) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=device)


class Encoder(nn.Module):
    """all-MiniLM-L6-v2's architecture, read a sentence at a time."""

    def __init__(self) -> None:
        super().__init__()
        config = BertConfig.from_json_file(FOLDER / "config.json")
        self.bert = BertModel(config, add_pooling_layer=False)
        self.width: int = config.hidden_size

    @property
    def word_table(self) -> nn.Embedding:
        return self.bert.embeddings.word_embeddings

    def _piece_states(
        self, sentences: Sequence[Words], word_inputs: Tensor | None
    ) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Yields batches of windows as states, each piece's word, and the padding mask."""
        device = self.word_table.weight.device
        windows = _windows(sentences)
        for batch in length_batches([len(ids) for ids, _ in windows], _PIECES_PER_BATCH):
            ids = _padded([windows[index][0] for index in batch], 0, device)
            owners = _padded([windows[index][1] for index in batch], -1, device)
            inputs = self.word_table(ids)
            if word_inputs is not None:
                inputs = inputs + word_inputs[owners] * (owners >= 0).unsqueeze(-1)
            output = self.bert(inputs_embeds=inputs, attention_mask=ids != 0)
            yield output.last_hidden_state, owners, ids != 0

    def forward(self, sentences: Sequence[Words], word_inputs: Tensor | None = None) -> Tensor:
        """Returns a vector in context for every word: the mean of its pieces' states.

        Args:
            sentences: Each is encoded alone.
            word_inputs: Added to each word's piece embeddings, one row a word.
        """
        totals = self.word_table.weight.new_zeros(sum(map(len, sentences)), self.width)
        counts = totals.new_zeros(len(totals))
        for states, owners, _ in self._piece_states(sentences, word_inputs):
            words = owners[owners >= 0]
            totals.index_add_(0, words, states[owners >= 0])
            counts += torch.bincount(words, minlength=len(counts))
        return totals / counts.unsqueeze(1)

    def text_vectors(self, texts: Sequence[Words]) -> Tensor:
        """Returns a unit vector for each text, pooled the way the encoder was trained to be."""
        totals = self.word_table.weight.new_zeros(len(texts), self.width)
        lengths = torch.tensor([len(words) for words in texts], device=totals.device)
        text_of_word = torch.repeat_interleave(lengths)
        for states, owners, mask in self._piece_states(texts, None):
            totals.index_add_(0, text_of_word[owners[:, 1]], (states * mask.unsqueeze(-1)).sum(1))
        return nn.functional.normalize(totals)


@cache
def load_encoder(device: torch.device) -> Encoder:
    """Returns the frozen bundled encoder on `device`."""
    encoder = Encoder()
    encoder.bert.load_state_dict(load_weights(FOLDER / "weights.safetensors"))
    return encoder.requires_grad_(False).eval().to(device)
