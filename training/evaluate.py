"""Scores the stored English model from raw text, and prints the model card's table."""

import argparse
import io
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from stanza.models.common.utils import ud_scores

from graphnlp_core import Document, annotate
from graphnlp_core.annotation.adapter import tree_phrases
from graphnlp_core.document import Phrase
from graphnlp_core.formats.conllu import write_conllu
from training.treebanks import as_conllu, raw_text, read_gum_trees, read_sentences

MEASURES = ("Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS")
_EVALB_PUNCTUATION = {",", ":", "``", "''", "."}


def _brackets(
    sentences: Iterable[tuple[list[str], Iterable[Phrase]]], kept_before: list[int]
) -> Counter[tuple[str, int, int]]:
    """Places brackets by characters, so that trees with different tokens can be compared."""
    found: Counter[tuple[str, int, int]] = Counter()
    offset = 0
    for words, phrases in sentences:
        starts = [offset]
        for word in words:
            starts.append(starts[-1] + len("".join(word.split())))
        for label, first, end, _ in phrases:
            span = kept_before[starts[first]], kept_before[starts[end]]
            if label != "ROOT" and span[0] < span[1]:
                found["ADVP" if label == "PRT" else label, *span] += 1
        offset = starts[-1]
    return found


def bracket_f1(data: Path, split: str, predicted: Document) -> float:
    """Labelled F1 on GUM. As in EVALB, punctuation and the root do not count, and PRT is ADVP."""
    sentences = read_sentences(data, "gum", split)
    kept_before = [0]
    for word in (word for sentence in sentences for word in sentence.words):
        for _ in "".join(word.text.split()):
            kept_before.append(kept_before[-1] + (word.xpos not in _EVALB_PUNCTUATION))
    typed = sum(len("".join(word.text.split())) for word in predicted.words)
    if typed != len(kept_before) - 1:
        raise ValueError("The treebank's words do not spell its text.")
    words = ([word.text for word in sentence.words] for sentence in sentences)
    trees = map(tree_phrases, read_gum_trees(data, split))
    gold = _brackets(zip(words, trees, strict=True), kept_before)
    ours = _brackets(
        (([w.text for w in s.words], s.phrases) for s in predicted.sentences), kept_before
    )
    return 2 * (gold & ours).total() / (gold.total() + ours.total())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder holding ewt/ and gum/")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    arguments = parser.parse_args()
    print(f"| | {' | '.join(MEASURES)} | Brackets |\n{'|---' * (len(MEASURES) + 2)}|")
    for treebank in ("ewt", "gum"):
        gold = read_sentences(arguments.data, treebank, arguments.split)
        predicted = annotate(raw_text(gold), language="en")
        scores = ud_scores(io.StringIO(as_conllu(gold)), io.StringIO(write_conllu(predicted)))
        cells = [f"{100 * scores[measure].f1:.2f}" for measure in MEASURES]
        brackets = treebank == "gum" and bracket_f1(arguments.data, arguments.split, predicted)
        cells.append(f"{100 * brackets:.2f}" if brackets else "")
        print(f"| {treebank.upper()} {arguments.split} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
