"""Learned similarities between nodes."""

import torch
from torch import Tensor, nn


class WeightedCosine(nn.Module):
    """S_ij = mean over heads p of cos(w_p * v_i, w_p * v_j), with learned vectors w_p."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        # Near 1, so that an untrained metric is near the plain cosine and the heads can part.
        self.weights = nn.Parameter(1 + 0.1 * torch.randn(heads, width))

    def forward(self, vectors: Tensor) -> Tensor:
        views = nn.functional.normalize(vectors.unsqueeze(1) * self.weights, dim=-1).flatten(1)
        return views @ views.T / len(self.weights)
