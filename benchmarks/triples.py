"""Scores the information-extraction graph on CaRB's dev split, with coreference off.

CaRB is by Bhardwaj, Aggarwal and Mausam (2019), and its tuples are by crowd workers. The rules were
developed on the even sentences, counting from 0. The odd ones are held out.
"""

import argparse
import re
import string
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from graphnlp_core import Layer, TextGraph, annotate_corpus, build
from graphnlp_core.constructions.information_extraction import OBJECT_SLOT

_BE = {"be", "is", "am", "are", "was", "were", "been", "being"}
_SAYING = ("said", "told", "added", "adds", "says")
_NOT_IN_KEY = re.compile(rf"-[LR][RSC]B-|[ {re.escape(string.punctuation)}]")


class Fact(NamedTuple):
    """`rest` is every argument after the first, or `None` if there is only one."""

    predicate: str
    subject: str
    rest: str | None


def read_gold(folder: Path) -> list[tuple[str, list[Fact]]]:
    """Returns each sentence with its tuples, which lose their context ("C: ") as in CaRB."""
    facts = defaultdict(list)
    for line in (folder / "dev.tsv").read_text(encoding="utf-8").splitlines():
        sentence, predicate, *given = line.strip().split("\t")
        subject, *rest = [argument for argument in given if "C: " not in argument] or [""]
        fact = Fact(predicate, subject, " ".join(rest) if rest else None)
        facts[_NOT_IN_KEY.sub("", sentence)].append(fact)
    sentences = (folder / "dev.txt").read_text(encoding="utf-8").splitlines()
    return [(sentence, facts[_NOT_IN_KEY.sub("", sentence)]) for sentence in sentences]


def _overlap(gold: Fact, found: Fact) -> tuple[float, float]:
    pairs = [
        (Counter(wanted.split()), Counter((given or "").split()))
        for wanted, given in zip(gold, found, strict=True)
        if wanted is not None
    ]
    shared = [(wanted & given).total() for wanted, given in pairs]
    wanted, given = pairs[0]
    shared[0] += "be" in given - wanted and not _BE.isdisjoint(wanted)
    if not shared[0]:
        return 0, 0
    wanted_words, given_words = (sum(map(Counter.total, side)) for side in zip(*pairs, strict=True))
    return sum(shared) / given_words, sum(shared) / wanted_words


def match(gold: Fact, found: Fact) -> tuple[float, float]:
    """Precision and recall of words, part by part. Who said what may come in either order."""
    orders = [found]
    if any(verb in gold.predicate for verb in _SAYING):
        orders.append(Fact(found.predicate, found.rest or "", found.subject))
    return max(_overlap(gold, order) for order in orders)


def score(golds: Sequence[list[Fact]], founds: Sequence[list[Fact]]) -> tuple[float, float, float]:
    """Recall takes each gold tuple's best match. Precision pairs tuples one to one, greedily."""
    precise = recalled = 0.0
    # CaRB passes over the few sentences that have no tuples.
    founds = [found if gold else [] for gold, found in zip(golds, founds, strict=True)]
    for gold, found in zip(golds, founds, strict=True):
        table = [[match(wanted, given) for given in found] for wanted in gold]
        recalled += sum(max((recall for _, recall in row), default=0) for row in table)
        cells = [(-p, i, j) for i, row in enumerate(table) for j, (p, _) in enumerate(row)]
        rows, columns = set(), set()
        for negated, row, column in sorted(cells):
            if row not in rows and column not in columns:
                precise -= negated
                rows.add(row)
                columns.add(column)
    precision, recall = precise / sum(map(len, founds)), recalled / sum(map(len, golds))
    return precision, recall, 2 * precision * recall / (precision + recall)


def drawn(graph: TextGraph) -> list[Fact]:
    """Each edge exactly as it is labelled, so a dropped article or a shortened label counts."""
    labels, facts = graph.nodes.labels, []
    for source, target, relation, _, _ in graph.edges.rows():
        predicate, _, after = relation.partition(OBJECT_SLOT)
        facts.append(Fact(predicate, labels[source], f"{labels[target]} {after}".strip()))
    return facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds CaRB's dev.txt and dev.tsv")
    parser.add_argument("half", choices=["even", "odd"])
    arguments = parser.parse_args()
    sentences, golds = zip(*read_gold(arguments.folder)[arguments.half == "odd" :: 2], strict=True)
    corpus = annotate_corpus(sentences, language="en", layers=[Layer.TAGS, Layer.DEPENDENCIES])
    founds = [drawn(build("information-extraction", one, merge=False)) for one in corpus.documents]
    precision, recall, f1 = score(golds, founds)
    print(f"{len(sentences)} {arguments.half} sentences, {sum(map(len, founds))} triples")
    print(f"Precision {100 * precision:.1f}, recall {100 * recall:.1f}, F1 {100 * f1:.1f}")


if __name__ == "__main__":
    main()
