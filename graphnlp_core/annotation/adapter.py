"""The one way from Stanza's objects to a `Document`."""

from collections.abc import Collection

import stanza
from stanza.models.common import doc
from stanza.models.constituency.parse_tree import Tree

from graphnlp_core.document import Document, Layer, Phrase, Sentence, Source, Word


def to_document(
    parsed: stanza.Document,
    text: str,
    language: str,
    sources: dict[Layer, Source],
    split: Collection[int],
) -> Document:
    """`split` holds the positions of sentences that are parts of a longer one."""
    sentences = tuple(
        Sentence(
            words=tuple(_word(word, text) for word in sentence.words),
            phrases=tree_phrases(sentence.constituency) if Layer.CONSTITUENTS in sources else (),
            multiword_tokens=tuple(
                (token.id[0] - 1, token.id[-1]) for token in sentence.tokens if len(token.words) > 1
            ),
            split=position in split,
        )
        for position, sentence in enumerate(parsed.sentences)
    )
    return Document(text, language, sentences, sources)


def _word(word: doc.Word, text: str) -> Word:
    # The parts of a token such as Spanish "del" are not in the text, and share the token's span.
    placed = word if word.start_char is not None else word.parent
    start, end = placed.start_char, placed.end_char
    # Stanza turns a very long token into "<UNK>", so the text has the last word.
    spelling = text[start:end] if placed is word else word.text
    return Word(
        text=spelling,
        start=start,
        end=end,
        lemma=spelling if word.lemma is not None and word.text == "<UNK>" else word.lemma,
        upos=word.upos,
        xpos=word.xpos,
        feats=word.feats,
        head=word.head,
        relation=word.deprel,
        confidence=getattr(word, "confidence", None),
    )


def tree_phrases(tree: Tree) -> tuple[Phrase, ...]:
    """Lists a tree's phrases, parents first, without part-of-speech nodes or a lone ROOT."""
    if len(tree.children) == 1 and not tree.children[0].is_preterminal():
        tree = tree.children[0]
    phrases: list[Phrase] = []
    words = 0
    # No recursion: a tree can be as deep as its sentence is long.
    pending: list[tuple[Tree | None, int | None]] = [(tree, None)]
    while pending:
        subtree, parent = pending.pop()
        if subtree is None:
            assert parent is not None
            phrases[parent] = phrases[parent]._replace(end=words)
        elif subtree.is_preterminal():
            words += 1
        else:
            pending += [(child, len(phrases)) for child in (None, *reversed(subtree.children))]
            phrases.append(Phrase(subtree.label, words, words, parent))
    return tuple(phrases)
