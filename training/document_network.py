"""Recipe for the coreference and discourse heads, on the stored English network's states.

Resumes from its last epoch.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stanza.utils.conll import CoNLL
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from graphnlp_core.annotation.coreference import CoreferenceHead
from graphnlp_core.annotation.discourse import RELATIONS, DiscourseHead, UnitCues
from graphnlp_core.annotation.document_layers import discourse_tree
from graphnlp_core.annotation.document_network import DocumentNetwork
from graphnlp_core.annotation.mention_pairs import mention_pairs
from graphnlp_core.annotation.network import EnglishNetwork
from graphnlp_core.annotation.parsing import parse_sentences
from graphnlp_core.annotation.reading import Reading
from graphnlp_core.document import DOCUMENT_LAYERS
from graphnlp_core.runtime.device import choose_device
from training.checkpoints import resume, save_checkpoint
from training.coreference_scores import coreference_f1
from training.gum import GumDocument, read_gum
from training.treebanks import recipe_arguments, starts_paragraph

NOISY_READINGS = 2
WITHOUT_PARAGRAPHS = 0.2  # pasted text often has none


@dataclass(frozen=True)
class Example:
    """A document with its true words and units, and everything else predicted."""

    reading: Reading
    chains: list[list[tuple[int, int]]]
    links: list[tuple[int, str]]


@torch.no_grad()
def make_example(network: EnglishNetwork, gum: GumDocument) -> Example:
    sentences = CoNLL.conll2doc(str(gum.path)).sentences
    words = [[word.text for word in sentence.words] for sentence in sentences]
    parses = parse_sentences(network, words, DOCUMENT_LAYERS)
    for number, parse in enumerate(parses):
        parse.unit_starts = [first for sentence, first, _, _ in gum.units if sentence == number]
    paragraphs = np.cumsum([starts_paragraph(sentence) for sentence in sentences]).tolist()
    at = np.cumsum([0, *map(len, words)]).tolist()
    return Example(
        Reading.of(network, parses, [0] * len(parses), paragraphs),
        [[(at[s] + first, at[s] + end) for s, first, end in chain] for chain in gum.chains],
        [(head, relation) for _, _, head, relation in gum.units],
    )


def coreference_loss(head: CoreferenceHead, example: Example) -> Tensor:
    """The negative log of the probability given to all right antecedents together."""
    pairs = mention_pairs(example.reading)
    chain_of = {span: number for number, chain in enumerate(example.chains) for span in chain}
    chain = np.array([chain_of.get((a, b), -1) for a, b in example.reading.mentions.tolist()])
    right = (chain[pairs.antecedents] == chain[:, None]) & (pairs.antecedents >= 0)
    right &= chain[:, None] >= 0
    scores = nn.functional.pad(head(example.reading, pairs), (1, 0))
    wanted = torch.from_numpy(np.column_stack([~right.any(axis=1), right])).to(scores.device)
    return (scores.logsumexp(1) - scores.masked_fill(~wanted, -1e4).logsumexp(1)).mean()


def discourse_loss(head: DiscourseHead, example: Example) -> Tensor:
    cues = UnitCues(example.reading)
    (states,), (arcs,) = head.arcs(head(example.reading, cues), cues, [range(len(example.links))])
    parents = np.array([parent for parent, _ in example.links])
    own = np.flatnonzero(parents)
    relations = head.relations(states[1:], cues, own, parents[own] - 1)
    labels = torch.tensor([RELATIONS.index(example.links[unit][1]) for unit in own])
    return cross_entropy(arcs[1:], torch.from_numpy(parents).to(arcs.device)) + cross_entropy(
        relations, labels.to(arcs.device), label_smoothing=0.05
    )


def coreference_score(head: CoreferenceHead, examples: list[Example]) -> float:
    found = (
        [list(map(tuple, ex.reading.mentions[chain].tolist())) for chain in head.chains(ex.reading)]
        for ex in examples
    )
    return coreference_f1(zip([ex.chains for ex in examples], found, strict=True))["CoNLL"]


def discourse_score(head: DiscourseHead, examples: list[Example]) -> float:
    right = [
        (0 if parent is None else parent + 1, relation) == link
        for ex in examples
        for (parent, relation), link in zip(discourse_tree(head, ex.reading), ex.links, strict=True)
    ]
    return float(np.mean(right))


def train(
    head: nn.Module,
    loss: Callable[[Any, Example], Tensor],
    score: Callable[[Any], float],
    versions: list[list[Example]],
    epochs: int,
    checkpoint: Path,
) -> None:
    """A step is one document. `head` ends as the running average of its weights."""
    steps = epochs * len(versions)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 2e-3, steps, pct_start=0.1, anneal_strategy="linear"
    )
    average = AveragedModel(head, multi_avg_fn=get_ema_multi_avg_fn(0.995)).eval()
    parts = {"head": head, "average": average, "optimiser": optimiser, "schedule": schedule}
    resume(parts, checkpoint)
    head.train()
    for epoch in range(schedule.last_epoch // len(versions), epochs):
        random.seed(epoch)
        torch.manual_seed(epoch)
        for example in map(random.choice, random.sample(versions, len(versions))):
            if random.random() < WITHOUT_PARAGRAPHS:
                one = np.zeros_like(example.reading.paragraph)
                example = replace(example, reading=replace(example.reading, paragraph=one))
            optimiser.zero_grad()
            loss(head, example).backward()
            nn.utils.clip_grad_norm_(head.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            average.update_parameters(head)
        with torch.no_grad():
            print(f"{checkpoint.stem} {epoch + 1}: dev {score(average.module):.4f}", flush=True)
        save_checkpoint(parts, checkpoint)
    head.load_state_dict(average.module.state_dict())


def main() -> None:
    arguments = recipe_arguments(__doc__).parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    device = choose_device()
    below = EnglishNetwork.load(arguments.output, device)
    network = DocumentNetwork(below).to(device)
    dev = [make_example(below, gum) for gum in read_gum(arguments.data, "dev")]
    # The network knows its training text too well. With dropout on, it errs as on new text.
    below.train()
    versions = [
        [make_example(below, gum) for _ in range(NOISY_READINGS)]
        for gum in read_gum(arguments.data, "train")
    ]
    for name, loss, score, epochs in (
        ("coreference", coreference_loss, coreference_score, 12),
        ("discourse", discourse_loss, discourse_score, 16),
    ):
        checkpoint = arguments.work / f"{name}.checkpoint"
        train(
            getattr(network, name), loss, partial(score, examples=dev), versions, epochs, checkpoint
        )
    network.save(arguments.output)


if __name__ == "__main__":
    main()
