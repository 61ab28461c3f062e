"""Joins the concepts of a sentence into one AMR, from the leaves of its parse upwards."""

from collections.abc import Sequence

from graphnlp_core.algorithms.amr import frames, lexicon, phrases, predicates, roles
from graphnlp_core.algorithms.amr.concepts import concepts_of
from graphnlp_core.algorithms.amr.draft import Concept, concept, meaning_of
from graphnlp_core.algorithms.amr.phrases import Phrase
from graphnlp_core.algorithms.amr.tokens import Token, heads_first, tokens_of
from graphnlp_core.document import Entity, Meaning, Sentence

_NOUN_RELATIONS = lexicon.words("acl amod appos compound det flat nmod nummod")
_Dependents = list[tuple[Token, Phrase]]


class _Conversion:
    def __init__(self, tokens: list[Token], concepts: dict[Token, Concept]) -> None:
        self._concepts = concepts
        self._phrases: dict[Token, Phrase] = {}
        self._addressee = next((c for c in concepts.values() if c.label == "you"), concept("you"))
        for token in reversed(heads_first(tokens)):
            if token in concepts:
                self._phrases[token] = self._phrase(token)
        self.tops = [self._phrases[token].top for token in tokens if token.parent is None]

    def _dependents(self, token: Token) -> _Dependents:
        """Lists the phrases under a word, reaching through words that have no concept."""
        found, waiting, degree = [], list(token.children), predicates.degree_word(token)
        for child in waiting:
            if child not in self._phrases or child is degree:
                waiting += child.children
            elif not (phrases.is_operator(child) or phrases.is_connective(child)):
                found.append((child, self._phrases[child]))
        return found

    def _phrase(self, token: Token) -> Phrase:
        own, dependents = self._concepts[token], self._dependents(token)
        subject = next((p for t, p in dependents if t.relation in ("nsubj", "csubj")), None)
        if token.lemma == "be" and subject and not subject.top.constant:  # "there is a cat"
            phrase = Phrase(subject.top, subject.top)
        elif future := next((p for t, p in dependents if self._is_future(t)), None):
            dependents = [(t, p) for t, p in dependents if p is not future]
            phrase = future
        else:
            phrase = predicates.predicate(token, own)
        social_role = predicates.add_social_role(token, own)
        others: _Dependents = []
        speech = None
        for child, below in dependents:
            if below is subject:
                continue
            if child.relation == "parataxis" and self._only_reports(child):
                speech = below
            elif child.relation in ("conj", "parataxis", "list"):
                others.append((child, below))
            elif social_role and (child.subtype == "poss" or child.marker == "of"):
                social_role.add("ARG1", below.top)
            elif own.constant and phrase.event is own:
                phrase.top = self._around_number(phrase.top, child, below)
            elif child.relation in _NOUN_RELATIONS and not own.constant:
                self._modify_noun(token, own, child, below)
            else:
                self._modify_event(token, phrase, child, below)
        if subject:
            phrase.fill(subject.top)
        phrases.apply_operators(token, phrase)
        predicates.add_mood(token, phrase, self._addressee)
        if others:
            phrases.coordinate(phrase, others)
        phrases.connect(token, phrase)
        if speech:
            speech.event.add(roles.complement_role(token, speech.event.label), phrase.top)
            phrase.top = speech.top
        return phrase

    @staticmethod
    def _is_future(token: Token) -> bool:
        """Whether this is the verb after "going to", which like any tense has no concept."""
        is_infinitive = token.relation == "xcomp" and token.marker == "to" and token.upos == "VERB"
        return is_infinitive and token.parent is not None and token.parent.form == "going"

    @staticmethod
    def _only_reports(token: Token) -> bool:
        """Whether this is the "she said" of a quotation that the parse put above it."""
        return token.lemma in frames.SPEECH and not token.all("ccomp", "xcomp")

    @staticmethod
    def _around_number(number: Concept, child: Token, below: Phrase) -> Concept:
        """A constant takes no roles, so "about 5" and "two of them" turn upside down."""
        if below.top.constant:
            return concept("and").add("op1", number).add("op2", below.top)
        return below.top.add("quant" if child.relation == "nmod" else "op1", number)

    def _modify_noun(self, token: Token, noun: Concept, child: Token, below: Phrase) -> None:
        if child.subtype == "relcl":
            self._relative_clause(token, noun, child, below)
        elif child.relation == "nummod" or (child.lemma in lexicon.QUANTIFIERS - {"little"}):
            noun.add("value" if noun.label == "percentage-entity" else "quant", below.top)
        elif child.relation == "nmod" or (child.relation == "acl" and child.marker):
            roles.attach_modifier(token, noun, child, below.top)
        elif child.relation in ("amod", "acl") and not below.subject:
            below.describe(noun)
        else:
            is_argument = child.relation == "compound" and frames.is_frame(noun.label)
            noun.add("ARG1" if is_argument else "mod", below.top)

    def _relative_clause(self, token: Token, noun: Concept, clause: Token, below: Phrase) -> None:
        """A relative pronoun is the noun already. With none, the noun fills the first gap."""
        inside = [clause]
        for word in inside:
            inside += [child for child in word.children if child.subtype != "relcl"]
        if any(
            word.form in lexicon.RELATIVES and self._concepts.get(word) is noun for word in inside
        ):
            return
        if not below.subject:
            below.describe(noun)
            return
        event = below.event
        if clause.all("xcomp") and (inner := event.get("ARG1")) and not inner.constant:
            event = inner
        circumstance = {"time": "time", "day": "time", "way": "manner", "place": "location"}
        event.add(circumstance.get(token.lemma, "mod" if event.get("ARG1") else "ARG1"), noun)

    def _modify_event(self, token: Token, phrase: Phrase, child: Token, below: Phrase) -> None:
        event, relation = phrase.event, child.relation
        if relation in ("obj", "xcomp", "ccomp"):
            if relation == "xcomp":
                self._control(token, phrase, below)
            elif relation == "obj" and token.lemma in ("make", "let") and token.all("xcomp"):
                return
            event.add(roles.complement_role(token, event.label, child), below.top)
        elif relation == "iobj":
            event.add("ARG2", below.top)
        elif event.label == predicates.DEGREE_FRAME and child.marker in ("than", "as", "to"):
            event.add("ARG6" if child.marker == "to" else "ARG4", below.top)
        elif relation in ("obl", "advmod", "advcl"):
            if relation == "advcl":
                phrase.gaps += below.gaps
            is_subordinator = child.lemma in ("when", "whenever") and token.relation == "advcl"
            if not is_subordinator:
                roles.attach_modifier(token, event, child, below.top)
        else:
            event.add("mod", below.top)

    def _control(self, token: Token, phrase: Phrase, complement: Phrase) -> None:
        """Gives "to leave" its subject: the object in "told her to leave", else the subject."""
        controller = token.first("obj", "iobj")
        if controller and controller in self._phrases and token.lemma != "promise":
            complement.fill(self._phrases[controller].top)
            return
        if frames.stem(phrase.event.label) in (*frames.RAISING, "possible"):
            phrase.gaps = [gap for gap in phrase.gaps if gap[0] is not phrase.event]
        phrase.gaps += complement.gaps


def convert(sentence: Sentence, entities: Sequence[Entity], antecedents: dict[int, int]) -> Meaning:
    """See `concepts_of`. A parse in several pieces gives a multi-sentence."""
    tokens = tokens_of(sentence)
    top, *others = _Conversion(tokens, concepts_of(tokens, entities, antecedents)).tops
    if others:
        pieces, top = [top, *others], concept("multi-sentence")
        for place, piece in enumerate(pieces, start=1):
            top.add(f"snt{place}", piece)
    return meaning_of(top)
