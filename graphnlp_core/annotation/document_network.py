"""The heads that read a whole document from the English network's word states."""

from pathlib import Path

import torch
from torch import nn

from graphnlp_core.annotation.coreference import CoreferenceHead
from graphnlp_core.annotation.discourse import DiscourseHead
from graphnlp_core.annotation.network import EnglishNetwork
from graphnlp_core.runtime.weights import load_weights, save_weights

_FILE = "document.safetensors"


class DocumentNetwork(nn.Module):
    def __init__(self, below: EnglishNetwork) -> None:
        super().__init__()
        self.coreference = CoreferenceHead(below.encoder.width, below.labels)
        self.discourse = DiscourseHead(below.encoder.width, below.labels)

    def save(self, folder: Path) -> None:
        save_weights(self.state_dict(), folder / _FILE)

    @classmethod
    def load(cls, folder: Path, below: EnglishNetwork, device: torch.device) -> "DocumentNetwork":
        network = cls(below)
        network.load_state_dict(load_weights(folder / _FILE))
        return network.requires_grad_(False).eval().to(device)
