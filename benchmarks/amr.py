"""Scores the AMR rules with Smatch on the Little Prince corpus, from each sentence's raw text.

The rules were developed on train.txt. Smatch climbs from random starts, so the third decimal
can differ between runs.
"""

import argparse
from pathlib import Path

import penman
import smatch

from graphnlp_core import Document, build
from graphnlp_core.annotation import annotate_corpus


def predicted(document: Document) -> str:
    """One AMR on one line. A text that was split into sentences becomes a multi-sentence."""
    trees = list(penman.iterparse(build("amr", document).to_penman()))
    tree = penman.Tree(trees[0].node)
    if len(trees) > 1:
        for number, each in enumerate(trees):
            each.reset_variables(f"s{number}{{prefix}}{{j}}")
        parts = [(f":snt{number}", each.node) for number, each in enumerate(trees, start=1)]
        tree = penman.Tree(("top", [("/", "multi-sentence"), *parts]))
    return penman.format(tree, indent=None)


def score(documents: tuple[Document, ...], gold: list[penman.Tree]) -> tuple[float, float, float]:
    """Returns precision, recall and F1 over all triples."""
    counts = []
    for document, tree in zip(documents, gold, strict=True):
        reference = penman.format(penman.Tree(tree.node), indent=None)
        counts.append(smatch.get_amr_match(predicted(document), reference))
        smatch.match_triple_dict.clear()  # its memo holds for one pair only
    return smatch.compute_f(*map(sum, zip(*counts, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds train.txt and dev.txt")
    parser.add_argument("--split", choices=["train", "dev"], default="dev")
    arguments = parser.parse_args()
    content = (arguments.folder / f"{arguments.split}.txt").read_text(encoding="utf-8")
    gold = list(penman.iterparse(content))
    corpus = annotate_corpus([tree.metadata["snt"] for tree in gold], language="en")
    figures = " | ".join(f"{figure:.3f}" for figure in score(corpus.documents, gold))
    print("| Split | Sentences | Precision | Recall | Smatch |\n|---|---|---|---|---|")
    print(f"| {arguments.split} | {len(gold):,} | {figures} |")


if __name__ == "__main__":
    main()
