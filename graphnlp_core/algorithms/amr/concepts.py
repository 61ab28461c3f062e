"""Gives each word its concept: a frame, a name, a number, or the concept of its antecedent."""

from collections.abc import Sequence

from graphnlp_core.algorithms.amr import frames, lexicon, names, quantities
from graphnlp_core.algorithms.amr.draft import Concept, concept, constant
from graphnlp_core.algorithms.amr.tokens import Token, heads_first
from graphnlp_core.document import Entity

_FUNCTION_RELATIONS = lexicon.words("aux case cc cop expl fixed goeswith mark punct reparandum")


def _verb(token: Token) -> Concept:
    for particle in token.children:
        phrasal = f"{token.lemma}-{particle.lemma}"
        if particle.subtype == "prt" or (particle.upos == "ADV" and phrasal in frames.VERBS):
            return concept(frames.VERBS.get(phrasal, f"{phrasal}-01"), token, particle)
    if token.all("xcomp", "ccomp") and token.lemma in frames.VERBS_WITH_COMPLEMENT:
        return concept(frames.VERBS_WITH_COMPLEMENT[token.lemma], token)
    return concept(frames.VERBS.get(token.lemma, f"{token.lemma}-01"), token)


def _quality(token: Token) -> Concept:
    """An adjective, or an adverb as its adjective. "Unhappy" is happy-01, negated."""
    word = token.lemma
    if token.upos == "ADV" and word.endswith("ly") and len(word) > 5:
        if lexicon.ADVERB_ROLES.get(word) == "time":
            return concept(word, token)
        word = word[:-2]
        for ending, restored in (("i", "y"), ("ab", "able"), ("ib", "ible"), ("mp", "mple")):
            if word.endswith(ending):
                word = word.removesuffix(ending) + restored
    if word[:2] in ("un", "im") and word[2:] in frames.ADJECTIVES:
        return concept(frames.ADJECTIVES[word[2:]], token).add("polarity", constant("-", token))
    return concept(frames.ADJECTIVES.get(word) or lexicon.SYNONYMS.get(token.form, word), token)


def _noun(token: Token) -> Concept:
    if token.lemma in frames.DOERS:
        person = concept("person", token)
        concept(frames.DOERS[token.lemma], token).add("ARG0", person)
        return person
    label = "person" if token.lemma == "people" else frames.NOUNS.get(token.lemma, token.lemma)
    return quantities.measure(token) or concept(lexicon.SYNONYMS.get(token.form, label), token)


def _own_concept(token: Token, entities: Sequence[Entity]) -> Concept:
    if token.upos == "PUNCT":
        return concept("amr-empty", token)
    if token.lemma == "ago":
        return concept("before", token).add("op1", concept("now", token))
    if date := quantities.date(token):
        return date
    if token.upos == "NUM":
        is_pronoun = token.form == "one" and token.relation not in ("nummod", "compound")
        return concept("one", token) if is_pronoun else quantities.number(token)
    if token.upos == "ADJ" and (place := quantities.ordinal(token)):
        return concept("ordinal-entity", token).add("value", constant(str(place), token))
    if names.is_name(token):
        return names.named_entity(token, entities)
    if token.lemma in lexicon.SEMI_MODALS and any(c.marker == "to" for c in token.all("xcomp")):
        modal = concept(lexicon.SEMI_MODALS[token.lemma], token)
        return modal.add("polarity", constant("-", token)) if token.lemma == "unable" else modal
    if token.upos in ("VERB", "AUX"):
        return _verb(token)
    if token.lemma in lexicon.INTERJECTIONS:
        return concept(token.lemma, token).add("mode", constant("expressive", token))
    return _quality(token) if token.upos in ("ADJ", "ADV") else _noun(token)


def _described_noun(token: Token) -> Token | None:
    """The noun that a relative pronoun stands for."""
    if token.form not in lexicon.RELATIVES or token.relation == "det":
        return None
    clause = token
    while clause.parent and clause.subtype != "relcl":
        if clause is not token and clause.relation in ("advcl", "parataxis"):
            return None
        clause = clause.parent
    is_fronted = token.position <= clause.position
    is_demonstrative = token.form == "that" and "PronType=Dem" in token.feats
    return clause.parent if is_fronted and not is_demonstrative else None


def _question_word(token: Token, is_question: bool) -> Concept:
    if is_question and not any(child.subtype == "relcl" for child in token.children):
        return concept("amr-unknown", token)
    labels = {"who": "person", "where": "location", "how": "so"}
    return concept(labels.get(token.lemma, "thing"), token)


def concepts_of(
    tokens: list[Token], entities: Sequence[Entity], antecedents: dict[int, int]
) -> dict[Token, Concept]:
    """Function words have no concept, nor do the lesser words of a name, number or date.

    Args:
        tokens: One sentence.
        entities: Those of this sentence.
        antecedents: Maps a word's position to that of an earlier word for the same thing.
    """
    found: dict[Token, Concept] = {}
    pronouns: list[Token] = []
    absorbed: set[int] = set()
    is_question = any("?" in token.form and token.upos == "PUNCT" for token in tokens)
    for token in heads_first(tokens):
        is_function = token.relation in _FUNCTION_RELATIONS or token.upos == "PUNCT"
        is_article = token.relation == "det" and token.form in lexicon.ARTICLES
        if token.position in absorbed or (token.parent and (is_function or is_article)):
            continue
        if (noun := _described_noun(token)) and noun in found:
            found[token] = found[noun]
            found[token].words.append(token.position)
        elif token.form in lexicon.QUESTION_WORDS:
            found[token] = _question_word(token, is_question)
        elif token.form in lexicon.PRONOUNS and token.upos in ("PRON", "DET", "X"):
            pronouns.append(token)
        else:
            own = _own_concept(token, entities)
            absorbed.update(own.words)
            head = found.get(token.parent) if token.parent else None
            found[token] = names.merged_apposition(token, own, head) if head else own

    referents: dict[str, Concept] = {}
    for token in sorted(pronouns, key=lambda token: token.position):
        person = lexicon.PRONOUNS[token.form]
        earlier = antecedents.get(token.position)
        noun = None if earlier is None else tokens[earlier]
        if noun and noun in found and person not in ("i", "you", "we") and not found[noun].constant:
            referents[person] = found[noun]
        found[token] = referents.setdefault(person, concept(person))
        found[token].words.append(token.position)
    return found
