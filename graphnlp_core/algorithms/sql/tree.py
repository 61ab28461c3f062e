"""Turns a statement into a tree of labelled parts, in reading order, each with its characters.

sqlglot records where names, literals and functions were typed, but not keywords or operators.
Each of those is looked for among the tokens between its neighbours.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from sqlglot import Dialect, exp

from graphnlp_core.algorithms.sql import labels
from graphnlp_core.algorithms.sql.names import Name, Names
from graphnlp_core.algorithms.sql.parsing import Statement

_VALUES = exp.Literal | exp.Null | exp.Boolean | exp.Placeholder | exp.Parameter | exp.Var
_CLAUSES = "with_ distinct this expressions from_ joins where group having qualify order limit"
_CLAUSE_ORDER = {key: place for place, key in enumerate(_CLAUSES.split())}
_LABEL_WORD = re.compile(r"'[^']*'|\w+|[()\[\],]|[^\w\s]+")


@dataclass(eq=False)
class Part:
    """`start` and `end` are those of its own word, and `start` is `None` if that is only implied.

    `key` is equal for parts that name the same table, column or alias.
    """

    label: str
    kind: str
    role: str = ""
    key: str | None = None
    start: int | None = None
    end: int = 0
    infix: bool = False
    children: "list[Part]" = field(default_factory=list)


def _extent(nodes: list[exp.Expr]) -> tuple[int | None, int]:
    placed = [node.meta for node in nodes if node.meta.get("start") is not None]
    return (placed[0]["start"], placed[-1]["end"] + 1) if placed else (None, 0)


def _named(name: Name, nodes: list[exp.Expr]) -> Part:
    return Part(name.label, name.kind, "", name.key, *_extent(nodes))


def _identifier(node: exp.Identifier, names: Names) -> Part:
    holder = node.parent
    if isinstance(holder, exp.Alias) and node.arg_key == "alias":
        return _named(names.local(node, "alias"), [node])
    if isinstance(holder, exp.TableAlias):
        kind = "table" if node.arg_key == "this" else "alias"
        return _named(names.local(node, kind), [node])
    lists_columns = exp.Schema | exp.ColumnDef | exp.Join | exp.PrimaryKey | exp.ForeignKey
    if isinstance(holder, lists_columns):
        return _named(names.column(node), [node])
    return Part(node.name, "alias", "", None, *_extent([node]))


def _part(node: exp.Expr, names: Names, dialect: Dialect, text: str) -> tuple[Part, list[exp.Expr]]:
    """Returns a node's part, and those of its children that are still to be made parts."""
    children = list(node.iter_expressions())
    if isinstance(node, exp.Column):
        return _named(names.column(node), [*node.parts]), []
    if isinstance(node, exp.Table) and (table := names.table(node)):
        rest = [c for c in children if c.arg_key not in ("this", "db", "catalog", "alias")]
        whole = _named(table, [*node.parts])
        if not rest:
            return whole, []
        whole.role = "table"
        return Part("( )", "keyword", children=[whole]), rest
    if isinstance(node, exp.Identifier):
        return _identifier(node, names), []
    start, end = _extent([node])
    if isinstance(node, _VALUES | exp.DataType | exp.WindowSpec) or (
        start is not None and not children
    ):
        is_typed = start is not None and not isinstance(node, exp.Func)
        kind = "column" if node.is_star else "function" if isinstance(node, exp.Func) else "value"
        label = text[start:end] if is_typed else node.sql(dialect, comments=False)
        label = label.upper() if isinstance(node, exp.WindowSpec) else label
        return Part(label, kind, "", None, start, end), []
    is_function = isinstance(node, exp.Func) and not isinstance(
        node, exp.Binary | exp.Case | exp.If
    )
    label = text[start:end].upper() if is_function and start is not None else labels.keyword(node)
    is_operator = isinstance(node, exp.Binary | exp.Unary | exp.Predicate)
    kind = "function" if is_function else "operator" if is_operator else "keyword"
    return Part(label, kind, "", None, start, end, labels.is_infix(node)), children


def _put_in_reading_order(parts: list[Part]) -> None:
    """A child with no known place stays after the one before it in sqlglot's clause order."""
    first: dict[Part, int | None] = {}
    for part in reversed(parts):
        places, place = {}, -1
        for child in part.children:
            place = places[child] = place if (known := first[child]) is None else known
        part.children.sort(key=places.__getitem__)
        starts = [part.start, *(first[child] for child in part.children)]
        first[part] = min((start for start in starts if start is not None), default=None)


class _Placer:
    """Walks parts and tokens together, from left to right."""

    def __init__(self, statement: Statement, parts: list[Part], text: str) -> None:
        self._tokens, self._cursor = statement.tokens, 0
        self._starts = [token.start for token in self._tokens]
        self._words = [text[t.start : t.end + 1].upper().split() or [""] for t in self._tokens]
        self._taken = {self._token_at(part.start) for part in parts if part.start is not None}

    def _token_at(self, offset: int) -> int:
        return bisect_left(self._starts, offset)

    def _claim(self, part: Part, first: int, end: int | None = None) -> None:
        """Takes the first free tokens that spell the label. With no `end`, stops at a taken one."""
        spelled = _LABEL_WORD.findall(part.label.upper())
        openings = {*spelled[:1], *labels.SPELLINGS.get(part.label, ())}
        for number in range(first, len(self._tokens) if end is None else end):
            if number in self._taken:
                if end is None:
                    return
            elif openings & {self._words[number][0], self._tokens[number].token_type.name}:
                part.start, rest = self._starts[number], spelled
                while True:
                    self._taken.add(number)
                    part.end, rest = self._tokens[number].end + 1, rest[len(self._words[number]) :]
                    number += 1
                    if number == len(self._tokens) or self._words[number][:1] != rest[:1]:
                        return

    def place(self, top: Part) -> None:
        waiting = [(top, 0, 0)]
        while waiting:
            part, done, entry = waiting.pop()
            if part.start is None and (done or not part.infix):
                self._claim(part, self._cursor)
            if part.start is not None:
                self._cursor = max(self._cursor, self._token_at(part.end))
            if done < len(part.children):
                waiting += [(part, done + 1, entry), (part.children[done], 0, self._cursor)]
                continue
            if part.start is None and part.label == "NOT":  # of IS NOT NULL, or NOT IN
                self._claim(part, entry, self._cursor)


def parts_of(statement: Statement, dialect: Dialect, text: str, place: str) -> list[Part]:
    """Lists a statement's parts, each before its children. `place` is unique to the text."""
    names, holder = Names(statement.tree, dialect, place), Part("", "")
    parts, waiting = [holder], [(statement.tree, holder, "")]
    while waiting:
        node, parent, role = waiting.pop()
        if labels.is_transparent(node) and not (isinstance(node, exp.Table) and names.table(node)):
            waiting += [(child, parent, role) for child in node.iter_expressions(reverse=True)]
            continue
        part, children = _part(node, names, dialect, text)
        part.role = role
        parent.children.append(part)
        parts += [part, *part.children]
        if isinstance(node, exp.Query):
            children.sort(key=lambda c: _CLAUSE_ORDER.get(c.arg_key or "", len(_CLAUSE_ORDER)))
        waiting += [(c, part, labels.role(node, c.arg_key or "")) for c in reversed(children)]
    _put_in_reading_order(parts)
    _Placer(statement, parts, text).place(holder)
    ordered, waiting_parts = [], holder.children[::-1]
    while waiting_parts:
        ordered.append(waiting_parts.pop())
        waiting_parts += ordered[-1].children[::-1]
    return ordered
