"""Recipe for the sentiment model, on MR. It also trains a control on the fixed starting graph."""

import argparse
import copy
import random
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from graphnlp_core import annotate_corpus
from graphnlp_core.algorithms.vectors import context_free_vectors, word_vectors
from graphnlp_core.learning.idgl import first_plus_mean
from graphnlp_core.learning.loop import train
from graphnlp_core.models.sentiment import WEIGHTS, SentenceClassifier, Words, load_classifier
from graphnlp_core.runtime.device import choose_device
from graphnlp_core.runtime.weights import save_weights

EPOCHS, BATCH = 6, 16
Example = tuple[Words, int]


def read_examples(folder: Path, split: str) -> list[Example]:
    """The texts are Latin-1 with a byte that `splitlines` would take for a line break."""
    texts = (folder / f"text_{split}.txt").read_bytes().decode("latin-1").strip().split("\r\n")
    labels = map(int, (folder / f"label_{split}.txt").read_text().split())
    corpus = annotate_corpus(texts, language="en", layers=[])
    spellings, states = context_free_vectors(corpus), word_vectors(corpus)
    bounds = pairwise([0, *accumulate(len(document.words) for document in corpus.documents)])
    words = (Words.of(spellings[a:b], states[a:b], choose_device()) for a, b in bounds)
    return list(zip(words, labels, strict=True))


@torch.no_grad()
def accuracy(model: SentenceClassifier, examples: list[Example]) -> float:
    return sum(int(model(words)[0][-1].argmax()) == label for words, label in examples) / len(
        examples
    )


def trained(examples: list[Example], dev: list[Example], fixed: bool) -> SentenceClassifier:
    """Returns the model of the epoch that did best on `dev`."""
    torch.manual_seed(0)
    model, chance = SentenceClassifier().to(choose_device()), random.Random(0)
    model.graph.fixed = fixed
    stream = (example for _ in range(EPOCHS) for example in chance.sample(examples, len(examples)))

    def losses() -> Iterator[Tensor]:
        for _ in range(BATCH):
            words, label = next(stream)
            logits, outcome = model(words)
            each = cross_entropy(
                logits, logits.new_full([len(logits)], label).long(), reduction="none"
            )
            weights = each.new_tensor(first_plus_mean(len(each)))
            yield (each @ weights + model.graph.penalties(outcome).sum()) / BATCH

    optimiser = torch.optim.Adam(model.parameters(), 1e-3, fused=True)
    steps, scored = len(examples) // BATCH, []
    for step in train(model, losses, optimiser, EPOCHS * steps):
        if step and step % steps == 0:
            model.epochs += 1
            scored.append((accuracy(model, dev), copy.deepcopy(model)))
            print(f"epoch {step // steps}: dev accuracy {scored[-1][0]:.4f}", flush=True)
    return max(scored, key=lambda pair: pair[0])[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds text_SPLIT.txt and label_SPLIT.txt")
    folder = parser.parse_args().folder
    examples, test = read_examples(folder, "train"), read_examples(folder, "test")
    random.Random(0).shuffle(examples)
    dev, examples = examples[: len(examples) // 10], examples[len(examples) // 10 :]
    save_weights(trained(examples, dev, fixed=False).state_dict(), WEIGHTS)
    print(
        f"Test accuracy of the stored model: {accuracy(load_classifier(choose_device()), test):.4f}"
    )
    print(f"On the fixed starting graph: {accuracy(trained(examples, dev, fixed=True), test):.4f}")


if __name__ == "__main__":
    main()
