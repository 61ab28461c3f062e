"""How often attention-dependency adds and prunes links, on the sentences of CoNLL-U files."""

import argparse
from pathlib import Path

import numpy as np

from graphnlp_core import Corpus, annotate_corpus, build
from graphnlp_core.constructions.arcs import dependency_edges
from graphnlp_core.constructions.attention_dependency import AttentionOptions
from graphnlp_core.graph import Edges, Indices

ORDINARY_WORDS = 8, 40
PAPER = {"add_above": 0.25, "prune_up_to": 0.01}


def _by_sentence(corpus: Corpus, edges: Edges) -> Indices:
    sentences = corpus.sentence_of_word[edges.both_ways().targets]
    return np.bincount(sentences, minlength=len(corpus.sentences))


def _row(corpus: Corpus, options: AttentionOptions) -> str:
    graph = build("attention-dependency", corpus, **options.model_dump())
    lengths = np.bincount(corpus.sentence_of_word)
    ordinary = (lengths >= ORDINARY_WORDS[0]) & (lengths <= ORDINARY_WORDS[1])
    added, pruned, arcs = (
        _by_sentence(corpus, edges)[ordinary]
        for edges in (
            graph.edges[graph.edges.marks == "added"],
            graph.removed,
            dependency_edges(corpus),
        )
    )
    shares = (f"{np.mean(counts > 0):.0%}" for counts in (added, pruned, added * pruned))
    cells = options.layer, options.add_above, options.prune_up_to, len(added), *shares
    sizes = f"{added.mean():.1f}", f"{pruned.sum() / (2 * arcs.sum()):.0%}"
    return f"| {' | '.join(map(str, (*cells, *sizes)))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--layers", nargs="+", type=int, default=[AttentionOptions().layer])
    arguments = parser.parse_args()
    texts = (file.read_text(encoding="utf-8") for file in arguments.files)
    corpora = (annotate_corpus([text], language=arguments.language) for text in texts)
    corpus = Corpus(tuple(document for each in corpora for document in each.documents))
    print(
        "| Layer | Add above | Prune up to | Sentences | Gain a link | Lose one | Both"
        f" | Added a sentence | Tree pruned |\n{'|---' * 9}|"
    )
    for layer in arguments.layers:
        for thresholds in ({}, PAPER):
            print(_row(corpus, AttentionOptions.parse({"layer": layer, **thresholds})))


if __name__ == "__main__":
    main()
