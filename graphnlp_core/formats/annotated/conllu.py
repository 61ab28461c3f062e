"""Reads CoNLL-U. Empty nodes are not words of the text, so they are checked and left out."""

from dataclasses import replace

from graphnlp_core.document import Document, Layer, Phrase, Sentence, Source, Word
from graphnlp_core.errors import InputError
from graphnlp_core.formats.annotated.discourse import read_units
from graphnlp_core.formats.annotated.mentions import read_mentions, tagged_entities
from graphnlp_core.formats.annotated.placing import TextBuilder
from graphnlp_core.formats.annotated.rows import Block, Row, blocks
from graphnlp_core.formats.trees import tree_phrases


def read(lines: list[str]) -> list[Document]:
    groups: list[list[Block]] = []
    for block in blocks(lines):
        if not groups or "newdoc" in block.comments:
            groups.append([])
        groups[-1].append(block)
    documents, header = [], None
    for group in groups:
        header = group[0].comment("global.Entity") or header  # often given only once
        documents.append(_document(group, header))
    # A layer that one document has is there, if empty, in the others.
    sources = {layer: source for each in documents for layer, source in each.sources.items()}
    return [replace(document, sources=dict(sources)) for document in documents]


def _document(group: list[Block], entity_fields: str | None) -> Document:
    builder, sentences, gap = TextBuilder(), [], ""
    for block in group:
        tokens = [(row, block.words[first:end]) for first, end, row in block.surface()]
        joined = [row.misc.get("SpaceAfter") == "No" for row, _ in tokens]
        gap = "\n\n" if "newpar" in block.comments else gap
        spans = builder.add([_form(row) for row, _ in tokens], gap, block.comment("text"), joined)
        words = (
            w for token, span in zip(tokens, spans, strict=True) for w in _words(*token, *span)
        )
        ranges = tuple((first, end) for first, (end, _) in block.tokens.items())
        sentences.append(Sentence(tuple(words), _phrases(block), ranges, "split" in block.comments))
        gap = "" if joined[-1] else " "

    entities, chains = read_mentions(group, sentences, entity_fields)
    entities, units = entities or tagged_entities(group), read_units(group)
    rows = [row for block in group for row in block.words]
    declared = group[0].comments
    present = {
        Layer.WORDS: True,
        Layer.TAGS: any(row["UPOS"] for row in rows),
        Layer.LEMMAS: any(row["LEMMA"] for row in rows),
        Layer.DEPENDENCIES: any(row["HEAD"] for row in rows),
        Layer.CONSTITUENTS: any(sentence.phrases for sentence in sentences),
        Layer.ENTITIES: entities or "source_entities" in declared,
        Layer.COREFERENCE: chains or "source_coreference" in declared,
        Layer.DISCOURSE: units,
    }
    sources = {layer: Source("imported", "CoNLL-U") for layer, found in present.items() if found}
    return Document(builder.text, "", tuple(sentences), sources, entities, chains, units)


def _form(row: Row) -> str:
    return row.cells["FORM"]


def _words(token: Row, rows: list[Row], start: int, end: int) -> list[Word]:
    """Words that do not spell their token, as "de el" does not spell "del", share its span."""
    spelled = "".join(map(_form, rows)) == _form(token)
    words = []
    for row in rows:
        stop = start + len(_form(row)) if spelled else end
        head = None if row["HEAD"] is None else int(row.cells["HEAD"])
        tags = row["LEMMA"], row["UPOS"], row["XPOS"], row["FEATS"]
        words.append(Word(_form(row), start, stop, *tags, head, row["DEPREL"], _confidence(row)))
        start = stop if spelled else start
    return words


def _confidence(row: Row) -> float | None:
    """Other tools use the name for other things, such as "high"."""
    value = row.misc.get("Confidence", "")
    return float(value) if value.replace(".", "", 1).isdecimal() and float(value) <= 1 else None


def _phrases(block: Block) -> tuple[Phrase, ...]:
    if "constituency" not in block.comments:
        return ()
    from graphnlp_core.formats.annotated.brackets import read_trees  # Stanza is slow to import

    line, brackets = block.comments["constituency"]
    trees = read_trees([brackets], line)
    if [len(tree.leaf_labels()) for tree in trees] != [len(block.words)]:
        raise InputError(f"Line {line} does not have one tree of {len(block.words)} words.")
    return tree_phrases(trees[0])
