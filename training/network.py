"""Recipe for the English network's weights and labels. Resumes from its last checkpoint."""

import argparse
import random
import time
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from graphnlp_core.annotation.network import TAG_COLUMNS, EnglishNetwork, SpanHead, all_spans
from graphnlp_core.encoder import load_encoder
from graphnlp_core.runtime.batching import length_batches
from graphnlp_core.runtime.device import choose_device
from training.checkpoints import resume, save_checkpoint
from training.examples import Example, collect_labels, read_examples
from training.treebanks import recipe_arguments

BATCH_WORDS = 700
MASKED_SHARE = 0.04
WARM_UP_STEPS = 120
CHECKPOINT_STEPS = 100


class Stage(NamedTuple):
    name: str
    epochs: int
    ewt_share: float  # of its sentences, drawn anew in each epoch
    rate: float  # of the first stage's learning rates
    meaning: bool


STAGES = (Stage("syntax", 5, 1.0, 1.0, False), Stage("meaning", 7, 0.5, 0.7, True))


def span_loss(
    head: SpanHead,
    states: Tensor,
    batch: list[Example],
    spans: dict[int, dict[tuple[int, int], int]],
) -> Tensor:
    """Summed over all spans of the rows in `spans`. A span that is not listed has label 0."""
    if not spans:
        return states.new_zeros(())
    lengths = [len(batch[row].words) for row in spans]
    targets = []
    for labels, length in zip(spans.values(), lengths, strict=True):
        chart = torch.zeros(length + 1, length + 1, dtype=torch.long)
        for span, label in labels.items():
            chart[span] = label
        targets.append(chart[tuple(all_spans(length))])
    scores = head(states[list(spans)], lengths)
    return cross_entropy(scores, torch.cat(targets).to(states.device), reduction="sum")


def phrase_loss(network: EnglishNetwork, states: Tensor, batch: list[Example]) -> Tensor:
    index = {label: position for position, label in enumerate(network.labels.phrases)}
    spans = {
        row: {span: index.get(label, -100) for span, label in example.phrases.items()}  # skipped
        for row, example in enumerate(batch)
        if example.phrases is not None
    }
    return span_loss(network.constituents, states, batch, spans)


def meaning_loss(network: EnglishNetwork, states: Tensor, batch: list[Example]) -> Tensor:
    """Mentions, entity types and discourse units, summed over the sentences that have them."""
    meanings = {row: ex.meaning for row, ex in enumerate(batch) if ex.meaning is not None}
    typed = [
        (row, word + 1, network.labels.entities.index(label))
        for row, meaning in meanings.items()
        for word, label in meaning.entity_types.items()
    ]
    boundaries = [
        (row, word, word in meaning.unit_starts)
        for row, meaning in meanings.items()
        for word in range(len(batch[row].words))
    ]
    loss = span_loss(network.mentions, states, batch, {r: m.mentions for r, m in meanings.items()})
    if typed:
        rows, words, types = torch.tensor(typed, device=states.device).T
        scores = network.entity_types(states[rows, words])
        loss = loss + 2 * cross_entropy(scores, types, reduction="sum", label_smoothing=0.05)
    if boundaries:
        rows, words, starts = torch.tensor(boundaries, device=states.device).T
        scores = network.unit_start_scores(states)[rows, words]
        loss = loss + 2 * binary_cross_entropy_with_logits(scores, starts.float(), reduction="sum")
    return loss


def batch_loss(network: EnglishNetwork, batch: list[Example], stage: Stage) -> Tensor:
    states = network(
        [[None if random.random() < MASKED_SHARE else w for w in ex.words] for ex in batch]
    )
    device = states.device

    def gold(column: str) -> Tensor:
        index = {label: i for i, label in enumerate(getattr(network.labels, column))}
        return torch.tensor([index[x] for ex in batch for x in ex.columns[column]], device=device)

    lengths = torch.tensor([len(example.words) for example in batch], device=device)
    sentence = torch.repeat_interleave(lengths)
    position = torch.cat([torch.arange(1, len(ex.words) + 1, device=device) for ex in batch])
    heads = torch.tensor([head for example in batch for head in example.heads], device=device)
    words = states[sentence, position]
    parser = network.dependencies
    return (
        cross_entropy(parser.arcs(states, lengths)[sentence, position], heads)
        + cross_entropy(parser.relations(words, states[sentence, heads]), gold("relations"))
        + sum(0.4 * cross_entropy(network.tags[name](words), gold(name)) for name in TAG_COLUMNS)
        + phrase_loss(network, states, batch) / len(words)
        + (meaning_loss(network, states, batch) / len(words) if stage.meaning else 0)
    )


def plan_batches(examples: list[Example], stage: Stage) -> list[list[Example]]:
    plan = []
    for _ in range(stage.epochs):
        shuffled = random.sample(examples, len(examples))
        if stage.ewt_share < 1:
            shuffled = [ex for ex in shuffled if ex.meaning or random.random() < stage.ewt_share]
        batches = list(length_batches([len(example.words) for example in shuffled], BATCH_WORDS))
        random.shuffle(batches)
        plan += [[shuffled[index] for index in batch] for batch in batches]
    return plan


def train(
    network: EnglishNetwork, examples: list[Example], stage: Stage, arguments: argparse.Namespace
) -> None:
    random.seed(0)
    plan = plan_batches(examples, stage)
    tuned = [p for p in network.encoder.parameters() if p.requires_grad]
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW(
        [{"params": tuned, "lr": 3e-4 * stage.rate}, {"params": heads, "lr": 2e-3 * stage.rate}],
        betas=(0.9, 0.98),
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / len(plan))
    )
    parts = {"network": network, "optimiser": optimiser, "schedule": schedule}
    checkpoint: Path = arguments.work / f"{stage.name}.checkpoint"
    resume(parts, checkpoint)

    network.train()
    started = time.monotonic()
    for step in range(schedule.last_epoch, len(plan)):
        random.seed(step)  # a resumed run draws the same masks and dropout
        torch.manual_seed(step)
        loss = batch_loss(network, plan[step], stage)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned + heads, 2.0)
        optimiser.step()
        schedule.step()
        if step % 10 == 0:
            elapsed = time.monotonic() - started
            print(
                f"{stage.name} {step}/{len(plan)}  loss {loss.item():.3f}  {elapsed:.0f} s",
                flush=True,
            )
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == len(plan):
            save_checkpoint(parts, checkpoint)
            network.save(arguments.output)


def main() -> None:
    arguments = recipe_arguments(__doc__).parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    examples = read_examples(arguments.data)
    device = choose_device()
    network = EnglishNetwork(collect_labels(examples)).to(device)
    network.encoder.load_state_dict(load_encoder(device).state_dict())
    for stage in STAGES:
        train(network, examples, stage, arguments)


if __name__ == "__main__":
    main()
