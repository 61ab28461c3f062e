"""The one way from Stanza's objects to a `Document`."""

from collections.abc import Collection
from typing import Any

import stanza
from stanza.models.common import doc

from graphnlp_core.annotation.respelling import Respelling
from graphnlp_core.document import (
    Document,
    Entity,
    Layer,
    Mention,
    Sentence,
    Source,
    Word,
    plain_spelling,
)
from graphnlp_core.formats.trees import tree_phrases


def to_document(
    parsed: stanza.Document,
    text: Respelling,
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
    found = getattr(parsed, "found", None)  # the bundled model's
    found = found or {"entities": _stanza_entities(parsed), "chains": _stanza_chains(parsed)}
    spans: dict[str, Any] = {name: tuple(items) for name, items in found.items()}
    return Document(text.typed, language, sentences, sources, **spans)


def _word(word: doc.Word, text: Respelling) -> Word:
    # The parts of a token such as Spanish "del" are not in the text, and share the token's span.
    placed = word if word.start_char is not None else word.parent
    start, end = text.typed_span(placed.start_char, placed.end_char)
    spelling = text.typed[start:end] if placed is word else word.text
    # The models read "<UNK>" for a very long token, and one code point for an emoji.
    stand_in = word.text == "<UNK>" or (
        len(word.text) == 1 and spelling[1:] and word.lemma == word.text
    )
    return Word(
        text=spelling,
        start=start,
        end=end,
        lemma=plain_spelling(spelling) if stand_in and word.lemma else word.lemma,
        upos=word.upos,
        xpos=word.xpos,
        feats=word.feats,
        head=word.head,
        relation=word.deprel,
        confidence=getattr(word, "confidence", None),
    )


def _stanza_entities(parsed: stanza.Document) -> list[Entity]:
    return [
        Entity(number, span.words[0].id - 1, span.words[-1].id, span.type)
        for number, sentence in enumerate(parsed.sentences)
        for span in sentence.ents
    ]


def _stanza_chains(parsed: stanza.Document) -> list[tuple[Mention, ...]]:
    chains = (
        {Mention(m.sentence, m.start_word, m.end_word) for m in chain.mentions}
        for chain in parsed.coref or ()
    )
    return sorted(tuple(sorted(chain)) for chain in chains if len(chain) > 1)
