"""Sorts the words of a clause into its predicate and the phrases that go with it."""

from typing import NamedTuple

from graphnlp_core.algorithms.triples.clauses import Clause, is_denied
from graphnlp_core.algorithms.triples.parse import Parse
from graphnlp_core.algorithms.triples.phrases import clausal

# In the order in which they are preferred as the object.
_COMPLEMENTS = ("iobj", "obj", "ccomp", "xcomp", "obl", "advcl", "advmod")
_CONNECTIVES = {"also", "however", "then", "thus", "therefore", "so", "moreover", "meanwhile"}
_CONNECTIVES |= {"when", "where", "whereby", "why", "how", "nevertheless", "furthermore"}
_LIMITING = {
    "except",
    "according",
    "until",
    "unlike",
    "without",
    "during",
    "since",
    "after",
    "before",
}
_TIMES = frozenset(
    """time moment minute hour day week month year decade century morning noon afternoon evening
    night midnight dawn dusk spring summer autumn winter season period monday tuesday wednesday
    thursday friday saturday sunday january february march april may june july august september
    october november december""".split()  # noqa: SIM905
)


class Predicate(NamedTuple):
    """Verbs with their auxiliaries, particles, negation and the adverbs before them.

    Attributes:
        last: The verb that takes the object, or the noun or adjective after a copula.
        complements: The heads of the phrases that could be its object, the best first.
    """

    words: list[int]
    last: int
    complements: list[int]
    is_copular: bool
    is_denied: bool


def _verbs(parse: Parse, head: int) -> list[int]:
    """Follows control from "refused" to "sell" in "refused to sell", which is one predicate."""
    verbs = [head]
    for verb in verbs:
        inner = parse.child(verb, "xcomp")
        has_object = parse.children(verb, "obj", "iobj")
        if inner is not None and parse.is_predicate(inner) and not has_object:
            verbs += [] if parse.children(verb, "cop") and parse.tags[verb] != "ADJ" else [inner]
    return verbs


def predicate_of(parse: Parse, clause: Clause) -> Predicate:
    verbs = _verbs(parse, clause.head)
    last = verbs[-1]
    is_copular = bool(parse.children(last, "cop")) or parse.tags[last] not in ("VERB", "AUX")
    words = [*clause.helpers, *(verbs[:-1] if is_copular else verbs)]
    complements = []
    for verb in verbs:
        for child in clausal(parse, verb) if is_copular and verb == last else parse.children(verb):
            relation = parse.relations[child]
            if child in verbs or child in clause.conditions or parse.forms[child] in _CONNECTIVES:
                continue
            if _is_part(parse, verb, child) or (relation == "mark" and verb != clause.head):
                words += parse.whole(child)
            elif relation in _COMPLEMENTS:
                complements.append(child)
    complements.sort(
        key=lambda own: (
            _COMPLEMENTS.index(parse.relations[own]),
            is_circumstance(parse, own),
            own < last,
        )
    )
    # "Refused to sell it to Ann" no more says "refused to sell it" than "did not sell" would.
    denied = is_denied(parse, clause) or any(
        parse.is_negative(verb) or parse.forms[verb].startswith(("refus", "fail", "declin", "unab"))
        for verb in verbs
    )
    return Predicate(sorted(words), last, complements, is_copular, denied)


def is_circumstance(parse: Parse, head: int) -> bool:
    """Whether a complement says when, how or within what limits, and so is no thing to link to."""
    if parse.relations[head] != "obl":
        return parse.relations[head] != "obj"
    is_time = parse.tags[head] in ("NUM", "ADV", "ADJ") or parse.forms[head].rstrip("s") in _TIMES
    return is_time or not parse.children(head, "case") or parse.has(head, _LIMITING, "case")


def _is_part(parse: Parse, verb: int, child: int) -> bool:
    relation = parse.relations[child]
    if relation in ("advmod", "cc", "cc:preconj") and parse.is_negative(child):
        return True
    if relation == "advmod":
        return child < verb or (child == verb + 1 and bool(parse.children(verb, "obj", "obl")))
    return relation in ("aux", "cop", "compound:prt")
