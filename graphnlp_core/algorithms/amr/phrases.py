"""What the rules know about a phrase, and the rules that wrap a whole phrase in a concept."""

from dataclasses import dataclass, field

from graphnlp_core.algorithms.amr import frames, lexicon, roles
from graphnlp_core.algorithms.amr.draft import Concept, concept, constant
from graphnlp_core.algorithms.amr.tokens import Token


@dataclass
class Phrase:
    """A word with everything under it.

    Attributes:
        top: What the phrase's head attaches to, such as the `and` over two verbs.
        event: What the phrase says about its subject, under any modals.
        gaps: The (concept, role) pairs that still lack their subject.
    """

    top: Concept
    event: Concept
    gaps: list[tuple[Concept, str]] = field(default_factory=list)
    subject: Concept | None = None

    def fill(self, subject: Concept) -> None:
        for node, role in self.gaps:
            node.add(role, subject)
        self.gaps, self.subject = [], self.subject or subject

    def describe(self, noun: Concept) -> None:
        """Makes the phrase a modifier of a noun."""
        if self.gaps and all(role != "domain" for _, role in self.gaps):
            self.fill(noun)
        else:
            noun.add("ord" if self.top.label == "ordinal-entity" else "mod", self.top)


def is_operator(token: Token) -> bool:
    """Whether a dependent is handled by `apply_operators`."""
    if token.relation not in ("aux", "advmod", "det", "cc"):
        return False
    return token.lemma in lexicon.NEGATIONS or token.lemma in lexicon.MODALS


def apply_operators(token: Token, phrase: Phrase) -> None:
    """Adds modals and negation. "Cannot go" negates the modal, but "must not go" the going."""
    operators = [child for child in token.children if is_operator(child)]
    negated = phrase.event
    for modal in operators:
        if frame := lexicon.MODALS.get(modal.lemma):
            phrase.top = concept(frame, modal).add(roles.complement_role(token, frame), phrase.top)
            if modal.lemma in ("can", "could"):
                negated = phrase.top
    for negation in operators:
        if negation.lemma in lexicon.NEGATIONS and not negated.constant:
            if not negated.get("polarity"):
                negated.add("polarity", constant("-", negation))
            if negation.lemma == "never":
                negated.add("time", concept("ever", negation))


def _joined(label: str, words: list[Token], members: list[Concept]) -> Concept:
    whole = concept(label, *words)
    if frames.is_frame(label):
        *earlier, last = members
        if earlier:
            first = earlier[0] if len(earlier) == 1 else _joined("and", [], earlier)
            whole.add("ARG0" if label == "cause-01" and not _is_for(words) else "ARG1", first)
        if label == "cause-01":
            return whole.add("ARG0" if _is_for(words) else "ARG1", last)
        return whole.add("ARG2", last)
    for place, member in enumerate(members, start=1 if len(members) > 1 else 2):
        whole.add(f"op{place}", member)
    return whole


def _is_for(words: list[Token]) -> bool:
    """Unlike "so", "for" puts the cause second."""
    return any(word.lemma == "for" for word in words)


def coordinate(phrase: Phrase, others: list[tuple[Token, Phrase]]) -> None:
    """Joins conjuncts under `and`, `or` or contrast-01. Those with no subject share the first's."""
    words = [word for token, _ in others for word in token.all("cc")]
    label = lexicon.CONJUNCTIONS.get(words[-1].lemma, "and") if words else "and"
    for _, other in others:
        if phrase.subject:
            other.fill(phrase.subject)
        else:
            phrase.gaps += other.gaps
    phrase.top = _joined(label, words, [phrase.top, *(other.top for _, other in others)])


def is_connective(token: Token) -> bool:
    """Whether a word such as "But" links a whole sentence to the one before."""
    if token.parent is None or token.parent.relation not in ("root", "ccomp"):
        return False
    is_adverb = token.relation == "advmod" and token.lemma in lexicon.CONJUNCTIONS
    return token.relation == "cc" or (is_adverb and (token.lemma != "so" or token.position == 0))


def connect(token: Token, phrase: Phrase) -> None:
    for word in filter(is_connective, token.children):
        phrase.top = _joined(lexicon.CONJUNCTIONS.get(word.lemma, "and"), [word], [phrase.top])
