"""The AMR of every sentence of a document, aligned with its words."""

import re
from collections import defaultdict

from graphnlp_core.algorithms.amr import frames, lexicon
from graphnlp_core.algorithms.amr.rules import convert
from graphnlp_core.document import Document, Entity, Meaning, Mention, Sentence, spelling
from graphnlp_core.formats.penman import INSTANCE, aligned, split_alignment

_SHARED_LETTERS = 4


def _is_visible(document: Document, part: Entity | Mention) -> bool:
    words = document.sentences[part.sentence].words[part.first : part.end]
    return not any(word.hidden for word in words)


def converted(document: Document) -> list[Meaning]:
    """Entities give names their types, and chains give pronouns their antecedents."""
    entities = defaultdict(list)
    antecedents: dict[int, dict[int, int]] = defaultdict(dict)
    for entity in document.entities:
        if _is_visible(document, entity):
            entities[entity.sentence].append(entity)
    for chain in document.chains:
        firsts: dict[int, int] = {}
        for mention in chain:
            if _is_visible(document, mention):
                head = document.sentences[mention.sentence].head_of(mention.first, mention.end)
                if firsts.setdefault(mention.sentence, head) != head:
                    antecedents[mention.sentence][head] = firsts[mention.sentence]
    return [
        convert(sentence, entities[number], antecedents[number])
        for number, sentence in enumerate(document.sentences)
    ]


def _likeness(label: str, form: str) -> int:
    """2 for a word that is the concept or one of its known forms, 1 for one that starts alike."""
    listings = (lexicon.PRONOUNS, lexicon.MODALS, lexicon.CONJUNCTIONS, frames.ADJECTIVES)
    known = [listing.get(form) for listing in (*listings, frames.NOUNS, frames.DOERS)]
    word = spelling(frames.stem(label).strip('"'))
    if label == "-":
        return 2 * (form in lexicon.NEGATIONS or form.endswith("n't"))
    if form in (word, spelling(label)) or label in known:
        return 2
    inflected = re.fullmatch(rf"{re.escape(word.split('-')[0].rstrip('ey'))}.?(e?s|ed|ing)", form)
    starts_alike = len(word) >= _SHARED_LETTERS and form.startswith(word[:_SHARED_LETTERS])
    return int(bool(inflected) or starts_alike)


def matched_with_words(meaning: Meaning, sentence: Sentence) -> Meaning:
    """Aligns an AMR that came with no alignments, giving each word to one node at most."""
    if any(split_alignment(target)[1] for _, _, target in meaning.triples):
        return meaning
    variables = {source for source, _, _ in meaning.triples}
    free = {place: word.form for place, word in enumerate(sentence.words) if not word.hidden}
    triples = list(meaning.triples)
    for wanted in (2, 1):
        for number, (source, role, target) in enumerate(triples):
            if (role != INSTANCE and target in variables) or split_alignment(target)[1]:
                continue
            alike = (place for place, form in free.items() if _likeness(target, form) == wanted)
            if (place := next(alike, None)) is not None:
                triples[number] = source, role, aligned(target, [place])
                del free[place]
    return Meaning(meaning.top, tuple(triples))
