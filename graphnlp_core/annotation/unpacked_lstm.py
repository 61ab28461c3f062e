"""Speeds up the tokeniser's LSTMs, with the same results.

On a CPU, torch takes each step of a packed sequence in many small operations, but has one fused
kernel for a plain sequence. A tokeniser takes a step for every character of its longest paragraph.
"""

from torch import nn
from torch.nn.utils.rnn import PackedSequence, pack_sequence, pad_packed_sequence

_WORTH_PACKING = 12  # sequences in the average step


class UnpackedLSTM(nn.Module):
    """Stands in for an LSTM on packed sequences, longest first. It gives no final state."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.lstm = lstm

    def forward(self, packed: PackedSequence) -> tuple[PackedSequence, None]:
        if not 1 < len(packed.data) / len(packed.batch_sizes) < _WORTH_PACKING:
            return self.lstm(packed)[0], None
        rows, lengths = pad_packed_sequence(packed, batch_first=True)
        read = [self.lstm(row[:length])[0] for row, length in zip(rows, lengths, strict=True)]
        return pack_sequence(read), None
