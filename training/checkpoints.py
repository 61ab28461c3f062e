"""Saves and restores a training run: its networks, optimiser and schedule."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch


def resume(parts: Mapping[str, Any], checkpoint: Path) -> None:
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location="cpu", weights_only=True).items():
            parts[name].load_state_dict(state)


def save_checkpoint(parts: Mapping[str, Any], checkpoint: Path) -> None:
    """Replaces the file in one step, so that an interruption leaves the last one whole."""
    partial = checkpoint.with_suffix(".partial")
    torch.save({name: part.state_dict() for name, part in parts.items()}, partial)
    partial.replace(checkpoint)
