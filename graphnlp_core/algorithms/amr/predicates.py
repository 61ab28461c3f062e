"""Finds what a phrase says about its subject, which is not always its head word's concept."""

from graphnlp_core.algorithms.amr import lexicon, roles
from graphnlp_core.algorithms.amr.draft import Concept, concept, constant
from graphnlp_core.algorithms.amr.phrases import Phrase
from graphnlp_core.algorithms.amr.tokens import Token

_DEGREES = lexicon.table(
    more="more", most="most", less="less", least="least", too="too", enough="enough", equal="as"
)
_PLACES = lexicon.words("here there where")
DEGREE_FRAME = "have-degree-91"


def degree_word(token: Token) -> Token | None:
    if token.upos not in ("ADJ", "ADV"):
        return None
    return next((child for child in token.all("advmod") if child.lemma in _DEGREES), None)


def _degree(token: Token) -> Concept | None:
    if word := degree_word(token):
        return concept(_DEGREES[word.lemma], word)
    if token.upos != "ADJ" or token.form in _DEGREES:
        return None
    if token.xpos == "JJR" or "Degree=Cmp" in token.feats:
        return concept("more", token)
    return concept("most", token) if token.xpos == "JJS" or "Degree=Sup" in token.feats else None


def predicate(token: Token, own: Concept) -> Phrase:
    """Starts a phrase. "In Paris" after a copula is be-located-at-91, "older" have-degree-91."""
    copula = token.all("cop")
    event, role = own, roles.subject_role(token, own.label)
    preposition = token.first("case") if copula else None
    if degree := _degree(token):
        event, role = Concept(DEGREE_FRAME, list(degree.words)), "ARG1"
        event.add("ARG2", own).add("ARG3", degree)
    elif preposition and preposition.form in lexicon.MARKER_FRAMES:
        frame, role, own_role = lexicon.MARKER_FRAMES[preposition.form]
        event = concept(frame, preposition).add(own_role, own)
    elif preposition and preposition.form in lexicon.PREPOSITION_CONCEPTS:
        place = concept(preposition.form, preposition).add("op1", own)
        event, role = concept("be-located-at-91", *copula).add("ARG2", place), "ARG1"
    elif copula and (token.lemma in _PLACES or token.marker in ("in", "on", "at")):
        frame = "be-temporally-at-91" if own.label == "date-entity" else "be-located-at-91"
        event, role = concept(frame, *copula).add("ARG2", own), "ARG1"
    elif own.constant and (token.parent is None or token.all("cop", "nsubj")):
        event = Concept("thing", list(own.words)).add("quant", own)
    return Phrase(event, event, [] if event.constant else [(event, role)])


def add_social_role(token: Token, own: Concept) -> Concept | None:
    """Turns "sister" or "president" into a person with that role, and returns the role's frame."""
    is_relation = token.lemma in lexicon.RELATIONS
    if own.label != token.lemma or not (is_relation or token.lemma in lexicon.OFFICES):
        return None
    own.label = "person"
    frame = concept("have-rel-role-91" if is_relation else "have-org-role-91", token)
    return frame.add("ARG0", own).add("ARG2", concept(token.lemma, token))


def add_mood(token: Token, phrase: Phrase, addressee: Concept) -> None:
    """Marks a command, whose subject is "you", or a question that asks for yes or no."""
    if "Mood=Imp" in token.feats and token.upos == "VERB" and not phrase.subject:
        if token.relation in ("root", "ccomp", "parataxis"):
            phrase.event.add("mode", constant("imperative", token))
            phrase.fill(addressee)
        return
    subject, auxiliary = token.first("nsubj", "expl"), token.first("aux", "cop")
    marks = [child for child in token.all("punct") if "?" in child.form]
    if marks and subject and auxiliary and auxiliary.position < subject.position:
        fronted = [child for child in (token, *token.children) if child.position < subject.position]
        asks = lexicon.QUESTION_WORDS
        if not any(word.lemma in asks or word.has(*asks) for word in fronted):
            phrase.top.add("polarity", concept("amr-unknown", *marks))
