"""Finds each clause's subject and auxiliaries, and whether the sentence stands behind it."""

from typing import NamedTuple

from graphnlp_core.algorithms.triples.parse import Parse
from graphnlp_core.algorithms.triples.phrases import RELATIVE_PRONOUNS, needs_its_clause

_MODALS = {"can", "ca", "could", "may", "might", "must", "shall", "should"}
_MODALS |= {"will", "wo", "'ll", "would", "'d"}
_FACTUAL = {"after", "although", "as", "because", "since", "though", "whereas", "while", "whilst"}
_FACTUAL_IF_MAIN_IS = {"when", "where", "whereby", "by", "upon"}
_CONDITIONS = {"if", "unless", "whether", "provided", "providing", "assuming", "except", "until"}
_CONDITIONS |= {"when", "whenever", "once", "long", "case"}
_REPORTING = frozenset(
    """say says said saying tell tells told add adds added note notes noted report reports reported
    state states stated write writes wrote announce announces announced explain explains explained
    argue argues argued claim claims claimed believe believes believed think thinks thought
    know knows knew find finds found show shows showed shown suggest suggests suggested
    estimate estimates estimated conclude concludes concluded""".split()  # noqa: SIM905
)


class Clause(NamedTuple):
    """A predicate that the sentence asserts or reports.

    Attributes:
        subject: The head of its own subject, or of the one that it borrows.
        helpers: Auxiliaries and negation borrowed from the verb that it is coordinated with.
        conditions: The heads of the clauses that it depends on, such as "if it rains".
        source: For reported speech, the words that say whose it is.
        antecedent: The noun that a relative clause or a participle describes.
    """

    head: int
    subject: int | None
    rule: str
    helpers: tuple[int, ...] = ()
    conditions: tuple[int, ...] = ()
    source: tuple[int, ...] = ()
    antecedent: int | None = None


def is_denied(parse: Parse, clause: Clause) -> bool:
    parts = [clause.head, *clause.helpers, *parse.children(clause.head, "obj", "obl")]
    parts += [] if clause.subject is None else [clause.subject]
    return any(parse.is_negative(part) for part in parts)


def openers(parse: Parse, head: int) -> set[str]:
    """The words that introduce a subordinate clause."""
    marks = parse.below(parse.children(head, "mark"))
    adverbs = [own for own in parse.children(head, "advmod") if parse.forms[own].startswith("wh")]
    return {parse.forms[word] for word in marks + adverbs}


def alternatives(parse: Parse, head: int) -> list[int]:
    """The clauses that "or" offers in place of this one."""
    return [
        other
        for other in parse.children(head, "conj")
        if parse.has(other, {"or"}, "cc") and parse.is_predicate(other)
    ]


def find_clauses(parse: Parse) -> list[Clause]:
    """Leaves out questions, conditions, purposes, and what is denied, hoped or doubted."""
    if "?" in "".join(parse.forms[-2:]) or parse.forms[0] in ("suppose", "imagine", "assume"):
        return []
    found: list[Clause] = []
    # The clause that each word lies in. Words under a clause that is not asserted have none.
    around: dict[int, Clause] = {}
    for word in parse.top_down():
        head = parse.heads[word]
        if head is None:
            clause: Clause | None = _main(parse, word)
        elif head not in around:
            continue
        elif _opens_clause(parse, word, around[head]):
            clause = _subordinate(parse, word, head, around[head])
        else:
            around[word] = around[head]
            continue
        if clause is not None:
            own = [c for c in parse.children(word, "advcl") if _is_condition(parse, c)]
            found.append(clause._replace(conditions=(*clause.conditions, *own)))
            around[word] = found[-1]
    return found


def _opens_clause(parse: Parse, word: int, around: Clause) -> bool:
    if parse.relations[word] == "conj":
        return parse.heads[word] == around.head and parse.is_predicate(word)
    return parse.relations[word].startswith(("acl", "advcl", "ccomp", "csubj", "parataxis"))


def _is_condition(parse: Parse, head: int) -> bool:
    opened = openers(parse, head)
    if opened & {"when", "until", "once"} and not opened & {"if"}:
        verb = parse.words[min([head, *parse.children(head, "aux", "cop")])]
        return verb.xpos != "VBD" and "Tense=Past" not in (verb.feats or "")
    subject, helper = parse.child(head, "nsubj"), parse.child(head, "aux", "cop")
    inverted = subject is not None and helper is not None and helper < subject  # "had she known"
    return inverted or bool(opened & _CONDITIONS)


def _main(parse: Parse, word: int) -> Clause:
    clause = Clause(word, parse.child(word, "nsubj", "csubj"), "clause")
    for aside in parse.children(word, "parataxis"):  # "Prices, she said, will rise."
        if parse.tags[aside] == "VERB" and not parse.children(aside, "obj", "ccomp", "xcomp"):
            speaker = parse.child(aside, "nsubj")
            if speaker is not None and parse.forms[aside] in _REPORTING:
                return clause._replace(source=_source(parse, aside, speaker))
    return clause


def _source(parse: Parse, verb: int, speaker: int | None) -> tuple[int, ...]:
    words = [verb, *parse.children(verb, "aux", "advmod")]
    if speaker is not None:
        words += [speaker, *parse.children(speaker, "flat", "compound", "det")]
    return tuple(sorted(words))


def _subordinate(parse: Parse, word: int, head: int, outer: Clause) -> Clause | None:
    relation, opened = parse.relations[word], openers(parse, word)
    subject = parse.child(word, "nsubj", "csubj")
    clause = Clause(word, subject, "clause", source=outer.source)
    if relation == "conj":
        return _coordinated(parse, clause, outer)
    if relation == "parataxis":
        return None if parse.forms[head] in _REPORTING else clause
    if relation in ("acl", "acl:relcl"):
        return _modifying(parse, clause, head, is_denied(parse, outer))
    if relation == "ccomp":
        reports = parse.forms[head] in _REPORTING and head == outer.head and opened <= {"that"}
        if reports and not is_denied(parse, outer) and not outer.conditions:
            return clause._replace(source=outer.source + _source(parse, head, outer.subject))
    if relation == "advcl" and head == outer.head and not _is_condition(parse, word):
        if any(parse.forms[mark - 1] == "not" for mark in parse.children(word, "mark")):
            return None  # "not because she was ill"
        happened = not (
            is_denied(parse, outer) or outer.conditions or parse.has(head, _MODALS, "aux")
        )
        if subject is not None and opened and opened <= _FACTUAL and not outer.conditions:
            return clause
        if happened and subject is not None and opened and opened <= _FACTUAL_IF_MAIN_IS:
            return clause
        if happened and subject is None and opened <= _FACTUAL | {"by", "upon", "when"}:
            return clause._replace(subject=outer.subject, rule="participle")
    return None


def _modifying(parse: Parse, clause: Clause, noun: int, denied: bool) -> Clause | None:
    """A relative clause, or a participle after a noun."""
    if (denied or needs_its_clause(parse, noun)) and not parse.is_set_off(clause.head):
        return None
    # After "A and B" it is true of B, whether or not it is meant of A as well.
    noun = max(
        own for own in [noun, *parse.children(noun, "conj")] if own == noun or own < clause.head
    )
    if parse.relations[clause.head] == "acl":
        if parse.children(clause.head, "mark", "nsubj"):  # "the rumour that", "a plan to"
            return None
        return clause._replace(subject=noun, rule="participle", antecedent=noun)
    if clause.subject is not None and parse.forms[clause.subject] in RELATIVE_PRONOUNS:
        clause = clause._replace(subject=noun)
    return clause._replace(rule="relative clause", antecedent=noun)


def _coordinated(parse: Parse, clause: Clause, first: Clause) -> Clause | None:
    word = clause.head
    is_alternative = alternatives(parse, first.head) and not is_denied(parse, first)
    if is_alternative or (parse.children(word, "mark") and not parse.children(first.head, "mark")):
        return None
    clause = clause._replace(conditions=tuple(c for c in first.conditions if c < first.head))
    if clause.subject is not None:
        return clause
    helpers = parse.children(first.head, "aux", "cop")
    is_finite = parse.words[word].xpos in ("VBZ", "VBP", "VBD")
    if is_finite or parse.children(word, "aux", "cop"):
        helpers = []
    if not parse.has(word, {"but", "yet"}, "cc") and (helpers or parse.has(word, {"or"}, "cc")):
        helpers += [own for own in parse.children(first.head, "advmod") if parse.is_negative(own)]
    elif parse.is_negative(first.head):
        helpers = [own for own in helpers if parse.forms[own] not in ("do", "does", "did")]
    noun = first.antecedent if first.antecedent == first.subject else None
    return clause._replace(
        subject=first.subject, rule="coordination", helpers=tuple(helpers), antecedent=noun
    )
