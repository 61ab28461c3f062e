"""What a layer declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphnlp_core.registry import Declaration

if TYPE_CHECKING:
    from torch import nn


@dataclass(frozen=True, kw_only=True)
class LayerType(Declaration):
    """`make(width)` returns a module that maps (x, prepared) to states of the same width.

    It imports PyTorch Geometric itself, so that listing the layers takes no seconds.
    """

    reads_weights: bool
    reads_relations: bool
    make: Callable[[int], "nn.Module"]

    @property
    def what_it_reads(self) -> str:
        weights = "reads" if self.reads_weights else "ignores"
        relations = "reads" if self.reads_relations else "ignores"
        return f"{self.title} {weights} edge weights and {relations} edge types."
