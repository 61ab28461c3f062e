"""Writes documents as CoNLL-U, with trees as `# constituency =` comments."""

from collections.abc import Iterator

from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document, Sentence


def write_conllu(source: Document | Corpus) -> str:
    corpus = Corpus.of(source)
    lines = []
    for sentence, number, position, words in corpus.sentences:
        document = corpus.documents[number]
        if position == 0:
            lines.append(f"# newdoc id = d{number + 1}")
            lines += [f"# source_{layer} = {origin}" for layer, origin in document.sources.items()]
        lines.append(f"# sent_id = d{number + 1}-s{position + 1}")
        lines.append(f"# text = {_one_line(corpus.text_of(words))}")
        if sentence.split:
            lines.append("# split = part of a longer sentence")
        if sentence.phrases:
            lines.append(f"# constituency = {bracketed(sentence)}")
        lines += [*_rows(sentence, document.text), ""]
    return "".join(f"{line}\n" for line in lines)


def bracketed(sentence: Sentence) -> str:
    """Returns the tree in Penn Treebank brackets."""
    leaves = [f"({word.xpos or word.upos or 'X'} {_leaf(word.text)})" for word in sentence.words]
    for phrase in reversed(sentence.phrases):
        leaves[phrase.first] = f"({phrase.label} {leaves[phrase.first]}"
        leaves[phrase.end - 1] += ")"
    tree = " ".join(leaves)
    return tree if sentence.phrases[0].label == "ROOT" else f"(ROOT {tree})"


def _leaf(text: str) -> str:
    return "_".join(text.split()).replace("(", "-LRB-").replace(")", "-RRB-")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _rows(sentence: Sentence, text: str) -> Iterator[str]:
    words = sentence.words
    token_ends = dict(sentence.multiword_tokens)
    end_of_token = 0
    for position, word in enumerate(words):
        notes = []
        if position >= end_of_token:
            end_of_token = token_ends.get(position, position + 1)
            end = words[end_of_token - 1].end
            notes = ["SpaceAfter=No"] if text[end : end + 1].strip() else []
            if position in token_ends:
                form = text[word.start : end]
                yield _row(f"{position + 1}-{end_of_token}", form, *[None] * 7, "|".join(notes))
                notes = []
        notes += [f"start_char={word.start}", f"end_char={word.end}"]
        if word.confidence is not None:
            notes.append(f"Confidence={word.confidence:.3f}")
        tags = word.lemma, word.upos, word.xpos, word.feats
        yield _row(position + 1, word.text, *tags, word.head, word.relation, None, "|".join(notes))


def _row(*cells: object) -> str:
    return "\t".join("_" if cell is None else _one_line(str(cell)) or "_" for cell in cells)
