"""Recipe for the English network's weights and labels. Resumes from its last checkpoint."""

import random
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from stanza.models.common.doc import Sentence
from stanza.models.constituency.parse_tree import Tree
from torch import Tensor
from torch.nn.functional import cross_entropy

from graphnlp_core.annotation.network import TAG_COLUMNS, EnglishNetwork, Labels, all_spans
from graphnlp_core.encoder import length_batches, load_encoder
from graphnlp_core.runtime.device import choose_device
from training.treebanks import labelled_spans, read_gum_trees, read_sentences, recipe_arguments

BATCH_WORDS = 700
MASKED_SHARE = 0.04
WARM_UP_STEPS = 120
CHECKPOINT_STEPS = 100


@dataclass(frozen=True)
class Example:
    words: list[str]
    heads: list[int]
    columns: dict[str, list[str]]
    phrases: dict[tuple[int, int], str] | None  # a unary chain is one label, such as "S+VP"


def make_example(sentence: Sentence, tree: Tree | None) -> Example:
    words = sentence.words
    columns = {name: [getattr(word, name) or "_" for word in words] for name in TAG_COLUMNS}
    columns["relations"] = [word.deprel for word in words]
    phrases: dict[tuple[int, int], str] | None = None
    if tree is not None and len(tree.leaf_labels()) == len(words):
        phrases = {}
        for start, end, label in labelled_spans(tree):
            above = phrases.get((start, end))
            phrases[start, end] = f"{above}+{label}" if above else label
    return Example([word.text for word in words], [word.head for word in words], columns, phrases)


def read_examples(data: Path) -> list[Example]:
    gum = zip(read_sentences(data, "gum", "train"), read_gum_trees(data, "train"), strict=True)
    ewt = [make_example(sentence, None) for sentence in read_sentences(data, "ewt", "train")]
    return ewt + [make_example(sentence, tree) for sentence, tree in gum]


def collect_labels(examples: list[Example]) -> Labels:
    columns = {
        name: sorted({label for example in examples for label in example.columns[name]})
        for name in examples[0].columns
    }
    phrases = Counter(label for example in examples for label in (example.phrases or {}).values())
    return Labels(**columns, phrases=["", *sorted(p for p, seen in phrases.items() if seen >= 3)])


def phrase_loss(network: EnglishNetwork, states: Tensor, batch: list[Example]) -> Tensor:
    """Summed over all spans of the sentences that have a tree."""
    rows = [row for row, example in enumerate(batch) if example.phrases is not None]
    if not rows:
        return states.new_zeros(())
    index = {label: position for position, label in enumerate(network.labels.phrases)}
    lengths = [len(batch[row].words) for row in rows]
    targets = []
    for row, length in zip(rows, lengths, strict=True):
        chart = torch.zeros(length + 1, length + 1, dtype=torch.long)
        for span, label in (batch[row].phrases or {}).items():
            chart[span] = index.get(label, -100)  # cross_entropy skips -100
        targets.append(chart[tuple(all_spans(length))])
    scores = network.constituents(states[rows], lengths)
    return cross_entropy(scores, torch.cat(targets).to(states.device), reduction="sum")


def batch_loss(network: EnglishNetwork, batch: list[Example]) -> Tensor:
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
    )


def plan_batches(examples: list[Example], epochs: int) -> list[list[Example]]:
    plan = []
    for _ in range(epochs):
        shuffled = random.sample(examples, len(examples))
        batches = list(length_batches([len(example.words) for example in shuffled], BATCH_WORDS))
        random.shuffle(batches)
        plan += [[shuffled[index] for index in batch] for batch in batches]
    return plan


def main() -> None:
    parser = recipe_arguments(__doc__)
    parser.add_argument("--epochs", type=int, default=5)
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    examples = read_examples(arguments.data)
    plan = plan_batches(examples, arguments.epochs)

    device = choose_device()
    network = EnglishNetwork(collect_labels(examples)).to(device)
    network.encoder.load_state_dict(load_encoder(device).state_dict())
    tuned = [p for p in network.encoder.parameters() if p.requires_grad]
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW(
        [{"params": tuned, "lr": 3e-4}, {"params": heads, "lr": 2e-3}],
        betas=(0.9, 0.98),
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / len(plan))
    )
    parts: dict[str, Any] = {"network": network, "optimiser": optimiser, "schedule": schedule}
    arguments.work.mkdir(parents=True, exist_ok=True)
    checkpoint = arguments.work / "network.checkpoint"
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=device, weights_only=True).items():
            parts[name].load_state_dict(state)

    network.train()
    started = time.monotonic()
    for step in range(schedule.last_epoch, len(plan)):
        random.seed(step)  # a resumed run draws the same masks and dropout
        torch.manual_seed(step)
        loss = batch_loss(network, plan[step])
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned + heads, 2.0)
        optimiser.step()
        schedule.step()
        if step % 10 == 0:
            elapsed = time.monotonic() - started
            print(f"step {step}/{len(plan)}  loss {loss.item():.3f}  {elapsed:.0f} s", flush=True)
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == len(plan):
            partial = checkpoint.with_suffix(".partial")
            torch.save({name: part.state_dict() for name, part in parts.items()}, partial)
            partial.replace(checkpoint)
            network.save(arguments.output)


if __name__ == "__main__":
    main()
