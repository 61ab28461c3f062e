"""Turns the clauses and appositions of a sentence into triples."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from graphnlp_core.algorithms.triples.clauses import Clause, alternatives, find_clauses, openers
from graphnlp_core.algorithms.triples.parse import Parse
from graphnlp_core.algorithms.triples.phrases import (
    RELATIVE_PRONOUNS,
    Argument,
    antecedent,
    argument,
    conjuncts,
    phrase,
    prepositions,
)
from graphnlp_core.algorithms.triples.predicates import Predicate, is_circumstance, predicate_of

_WORDS_IN_PREDICATE = 4  # of a phrase that is moved there, as "cars" is in "load cars onto"
_JOINT = {"together", "similar", "different", "alike", "same", "married", "met", "merged"}

Words = tuple[int, ...]


class Triple(NamedTuple):
    """Words are positions in the sentence.

    Attributes:
        predicate: An apposition's has no verb, and "is" is understood.
        qualifiers: Phrases without which the claim would be too strong, such as "if it rains".
        source: For reported speech, the words that say whose it is.
    """

    subject: Argument
    predicate: Words
    object: Argument
    rule: str
    qualifiers: tuple[Words, ...] = ()
    source: Words = ()


class _Ending(NamedTuple):
    """The words that lead from a predicate to its objects, and the objects."""

    link: Words
    objects: list[Argument]


def extract(parse: Parse) -> list[Triple]:
    clauses = {clause.head: clause for clause in sorted(find_clauses(parse), key=lambda c: c.head)}
    triples = [triple for own in clauses.values() for triple in _of_clause(parse, own, clauses)]
    return [*_appositions(parse), *triples]


def _appositions(parse: Parse) -> Iterator[Triple]:
    for word, noun in enumerate(parse.heads):
        if parse.relations[word] != "appos" or noun is None or not parse.is_set_off(word):
            continue
        tags = parse.tags[noun], parse.tags[word]
        is_address = tags == ("PROPN", "PROPN") and parse.forms[word - 1] == ","  # "Paris, Texas"
        if is_address or parse.is_negative(noun) or parse.is_negative(word):
            continue
        if tags == ("NOUN", "PROPN") and not parse.children(noun, "conj", "cop"):
            subject, ending = phrase(parse, word), _description(parse, noun, exact=False)
        else:
            subject, ending = antecedent(parse, noun), _description(parse, word, exact=False)
        for each in ending.objects:
            yield Triple(subject, ending.link, each, "apposition")


def _description(parse: Parse, head: int, *, exact: bool) -> _Ending:
    """What follows a copula. "The capital of Poland" leads on to Poland, and "fond of" to tea."""
    link = prepositions(parse, head) if parse.children(head, "cop") else []
    is_adjective = parse.tags[head] == "ADJ"
    further = [own for own in parse.children(head, "obl" if is_adjective else "nmod") if own > head]
    whole = conjuncts(parse, head, exact=exact)
    if len(whole) == 1 and further and (is_adjective or parse.tags[further[0]] == "PROPN"):
        before, after = phrase(parse, head, further[:1]).words, prepositions(parse, further[0])
        is_short = len(before) <= _WORDS_IN_PREDICATE and before[-1] == head
        if after and is_short and parse.tags[head] != "PROPN" and not link:
            return _Ending((*before, *after), conjuncts(parse, further[0], exact=exact))
    return _Ending(tuple(link), whole)


def _ending(parse: Parse, clause: Clause, head: int, *, exact: bool) -> _Ending:
    if clause.antecedent is not None and parse.forms[head] in RELATIVE_PRONOUNS:
        return _Ending(tuple(prepositions(parse, head)), [antecedent(parse, clause.antecedent)])
    if parse.relations[head] in ("ccomp", "advcl") or parse.is_predicate(head):
        marks = parse.tidy(parse.below(parse.children(head, "mark")))
        return _Ending(marks, [argument(parse, head, {*parse.below([head])} - {*marks})])
    return _Ending(tuple(prepositions(parse, head)), conjuncts(parse, head, exact=exact))


def _subjects(parse: Parse, clause: Clause, subject: int, exact: bool) -> list[Argument]:
    if subject == clause.antecedent:
        return [antecedent(parse, subject)]
    if parse.forms[clause.head] in _JOINT or parse.has(clause.head, _JOINT | {"other"}):
        return [phrase(parse, subject, exact=exact)]
    return conjuncts(parse, subject, exact=exact)


def _main_ending(parse: Parse, clause: Clause, predicate: Predicate) -> _Ending | None:
    """Takes what it uses out of the predicate's words and complements."""
    words, last, complements, is_copular, exact = predicate
    if is_copular:
        ending = _description(parse, last, exact=exact)
        complements[:] = [own for own in complements if own != ending.objects[0].head]
        return ending
    if clause.antecedent is not None and _lacks_object(parse, clause, predicate):
        return _Ending((), [antecedent(parse, clause.antecedent)])
    if complements:
        return _ending(parse, clause, complements.pop(0), exact=exact)
    # With no object, the verb is the object: army, was not, disbanded.
    has_helper = any(parse.tags[word] in ("AUX", "VERB") for word in words if word < last)
    if has_helper and not parse.children(last, "expl"):
        verb = tuple(word for word in words if word >= last)
        del words[-len(verb) :]
        return _Ending((), [Argument(last, verb)])
    return None


def _lacks_object(parse: Parse, clause: Clause, predicate: Predicate) -> bool:
    """Whether the object is a relative pronoun that was left out: "the book she wrote"."""
    return clause.subject != clause.antecedent and not (
        openers(parse, clause.head) - {"that"}
        or parse.children(predicate.last, "obj", "ccomp", "xcomp")
        or parse.has(predicate.last, RELATIVE_PRONOUNS, "obl")
        or (clause.subject is not None and parse.has(clause.subject, {"whose"}))
    )


def _of_clause(parse: Parse, clause: Clause, asserted: Collection[int]) -> Iterator[Triple]:
    predicate = predicate_of(parse, clause)
    if clause.subject is None or not predicate.words:
        return
    others, exact = predicate.complements, predicate.is_denied
    if not exact:
        others[:] = [own for own in others if not _is_aside(parse, own, predicate, asserted)]
    main = _main_ending(parse, clause, predicate)
    if main is None:
        return
    subjects, words = _subjects(parse, clause, clause.subject, exact), tuple(predicate.words)
    if clause.antecedent is not None and parse.has(clause.subject, {"whose"}):
        subjects, words = (
            [antecedent(parse, clause.antecedent)],
            parse.whole(clause.subject) + words,
        )

    # A further phrase gets its own triple, unless the claim would be wrong without it.
    is_whole = exact or any(parse.relations[own] in ("xcomp", "ccomp") for own in others)
    limits = [*clause.conditions, *([] if exact else alternatives(parse, clause.head))]
    endings, moved = [main], _moved(parse, main, predicate)
    for other in sorted(others):
        if is_whole or is_circumstance(parse, other):
            limits.append(other)
        else:
            link, objects = _ending(parse, clause, other, exact=False)
            endings.append(_Ending(moved + link, objects))
    qualifiers = tuple(_qualifier(parse, clause, own, exact) for own in sorted(limits))
    for subject, (link, objects) in product(subjects, endings):
        for each in objects:
            yield Triple(subject, words + link, each, clause.rule, qualifiers, clause.source)


def _qualifier(parse: Parse, clause: Clause, head: int, exact: bool) -> Words:
    if parse.relations[head] != "obl":
        return parse.whole(head)
    noun = clause.antecedent if parse.forms[head] in RELATIVE_PRONOUNS else None
    own = phrase(parse, head, exact=exact) if noun is None else antecedent(parse, noun)
    return (*prepositions(parse, head), *own.words)


def _is_aside(parse: Parse, head: int, predicate: Predicate, asserted: Collection[int]) -> bool:
    """Whether an adverbial clause can be left out: it has its own triples, or gives a purpose."""
    if parse.relations[head] != "advcl":
        return False
    is_purpose = "to" in openers(parse, head) and predicate.complements[0] != head
    return head in asserted or head < predicate.last or is_purpose


def _moved(parse: Parse, main: _Ending, predicate: Predicate) -> Words:
    """The direct object or description, as it is repeated in the predicate of a further triple."""
    first = main.objects[0]
    if main.link and not predicate.is_copular:
        return ()
    if len(main.objects) == 1 and len(first.words) <= _WORDS_IN_PREDICATE:
        return main.link + first.words
    core = parse.below(parse.children(first.head, "det", "compound", "flat", "nmod:poss", "nummod"))
    return main.link + parse.tidy([first.head, *core])
