"""Cuts the subjects and objects of triples out of a parse."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from graphnlp_core.algorithms.triples.parse import Parse

RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})
_QUANTIFIERS = {"all", "any", "each", "every", "most", "only"}
_UNSPLITTABLE = {"between", "among", "amongst"}
_OF_THE_CLAUSE = {"nsubj", "csubj", "cop", "aux", "mark", "obl", "advcl", "advcl:relcl", "ccomp"}
_OF_THE_CLAUSE |= {"xcomp", "expl", "dislocated"}


class Argument(NamedTuple):
    """A phrase: its head, and its words in order, which need not be consecutive."""

    head: int
    words: tuple[int, ...]


def argument(parse: Parse, head: int, words: Iterable[int]) -> Argument:
    return Argument(head, tuple(sorted({head, *parse.tidy(words)})))


def prepositions(parse: Parse, noun: int) -> list[int]:
    cases = [case for case in parse.children(noun, "case") if case < noun]
    return list(parse.tidy(parse.below(cases)))


def needs_its_clause(parse: Parse, noun: int) -> bool:
    """Whether a relative clause is part of the noun's meaning: "those who", "no dog that"."""
    is_quantified = parse.has(noun, _QUANTIFIERS, "det", "amod", "advmod")
    return is_quantified or parse.is_negative(noun) or parse.tags[noun] == "PRON"


def clausal(parse: Parse, head: int) -> list[int]:
    """The dependents of a predicate noun or adjective that belong to its clause, not its phrase."""
    copula = parse.child(head, "cop")
    if copula is None:
        return []
    return [
        child
        for child in parse.children(head)
        if parse.relations[child] in _OF_THE_CLAUSE
        or child < copula < head
        or (parse.relations[child] == "advmod" and parse.is_negative(child))
        or (parse.relations[child] == "conj" and parse.is_predicate(child))
    ]


def phrase(
    parse: Parse, head: int, without: Collection[int] = (), *, exact: bool = False
) -> Argument:
    """The words under `head`, less its preposition and what gives a triple of its own.

    An `exact` phrase keeps its restrictive clauses: "did not read the books that I sent" does not
    say that no books were read.
    """
    dropped = {*without, *clausal(parse, head), *parse.children(head, "cc")}
    dropped |= {c for c in parse.children(head, "case") if c < head or parse.tags[c] == "PART"}
    words = [head]
    for word in words:
        words += [
            child
            for child in parse.children(word)
            if child not in dropped and not _stands_alone(parse, word, child, exact)
        ]
    return argument(parse, head, words)


def _stands_alone(parse: Parse, noun: int, child: int, exact: bool) -> bool:
    relation = parse.relations[child]
    if relation in ("parataxis", "discourse", "vocative", "reparandum"):
        return True
    if relation not in ("appos", "acl", "acl:relcl"):
        return False
    if parse.is_set_off(child):
        return True
    if relation == "appos" or exact or needs_its_clause(parse, noun):
        return False
    return relation == "acl:relcl" or not parse.children(child, "mark", "nsubj")


def antecedent(parse: Parse, noun: int) -> Argument:
    """A noun as its own modifiers see it, without the phrases that it is coordinated with."""
    return phrase(parse, noun, parse.children(noun, "conj", "cc:preconj"))


def conjuncts(parse: Parse, head: int, *, exact: bool = False) -> list[Argument]:
    """Splits "A and B" in two. "A or B", "A but not B" and "between A and B" stay whole."""
    others = [other for other in parse.children(head, "conj") if not parse.is_predicate(other)]
    links = {parse.forms[link] for other in others for link in parse.children(other, "cc")}
    if (
        exact
        or not links
        or not links <= {"and", "&", "as"}
        or any(parse.is_negative(word) for word in [head, *others])
        or parse.has(head, _UNSPLITTABLE, "case")
        or any(parse.children(other, "case", "orphan") for other in others)
    ):
        return [phrase(parse, head, exact=exact)]
    return [antecedent(parse, head), *(phrase(parse, other) for other in others)]
