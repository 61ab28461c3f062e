"""Gives a PyTorch Geometric layer the common call signature."""

from collections.abc import Callable

from torch import Tensor, nn

from graphnlp_core.layers.prepare import Prepared


class GeometricLayer(nn.Module):
    """Calls `convolution` with the tensors that `view` picks from the prepared graph."""

    def __init__(
        self, convolution: nn.Module, view: Callable[[Prepared], tuple[Tensor, ...]]
    ) -> None:
        super().__init__()
        self.convolution, self._view = convolution, view

    def forward(self, x: Tensor, prepared: Prepared) -> Tensor:
        return self.convolution(x, *self._view(prepared))
