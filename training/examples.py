"""The treebanks' sentences as targets for the English network."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from stanza.models.common.doc import Sentence
from stanza.models.constituency.parse_tree import Tree

from graphnlp_core.annotation.network import MENTION, ONTONOTES_ONLY, TAG_COLUMNS, Labels
from training.gum import GumDocument, read_gum
from training.treebanks import labelled_spans, read_gum_trees, read_sentences


@dataclass(frozen=True)
class Semantics:
    """What GUM has and EWT lacks. An entity's type is learned at its head word."""

    mentions: dict[tuple[int, int], int] = field(default_factory=dict)
    entity_types: dict[int, str] = field(default_factory=dict)
    unit_starts: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Example:
    words: list[str]
    heads: list[int]
    columns: dict[str, list[str]]
    phrases: dict[tuple[int, int], str] | None  # a unary chain is one label, such as "S+VP"
    meaning: Semantics | None = None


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


def _with_meaning(examples: list[Example], documents: list[GumDocument]) -> list[Example]:
    meanings: list[Semantics] = []
    for document in documents:
        own = [Semantics() for _ in range(document.units[-1][0] + 1)]
        for sentence, first, end in (place for chain in document.chains for place in chain):
            own[sentence].mentions[first, end] = ONTONOTES_ONLY
        # Of two mentions with one head, such as "cats" and "cats and toys", the shorter types it.
        for sentence, first, end in sorted(document.mentions, key=lambda p: p[1] - p[2]):
            heads = examples[len(meanings) + sentence].heads
            head = next(word for word in range(first, end) if not first < heads[word] <= end)
            own[sentence].mentions[first, end] = MENTION
            own[sentence].entity_types[head] = document.mentions[sentence, first, end]
        for sentence, first, _, _ in document.units:
            own[sentence].unit_starts.add(first)
        meanings += own
    return [replace(ex, meaning=meaning) for ex, meaning in zip(examples, meanings, strict=True)]


def read_examples(data: Path) -> list[Example]:
    gum = zip(read_sentences(data, "gum", "train"), read_gum_trees(data, "train"), strict=True)
    ewt = [make_example(sentence, None) for sentence in read_sentences(data, "ewt", "train")]
    return ewt + _with_meaning([make_example(*pair) for pair in gum], read_gum(data, "train"))


def collect_labels(examples: list[Example]) -> Labels:
    columns = {
        name: sorted({label for example in examples for label in example.columns[name]})
        for name in examples[0].columns
    }
    phrases = Counter(label for example in examples for label in (example.phrases or {}).values())
    entities = {t for ex in examples if ex.meaning for t in ex.meaning.entity_types.values()}
    return Labels(
        **columns,
        phrases=["", *sorted(p for p, seen in phrases.items() if seen >= 3)],
        entities=sorted(entities),
    )
