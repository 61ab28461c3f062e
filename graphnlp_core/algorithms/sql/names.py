"""Works out which table or column each name in a statement means, with no schema to go by."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import Dialect, exp

_SCOPES = (
    *(exp.Select, exp.SetOperation, exp.Update, exp.Delete, exp.Merge, exp.Insert),
    *(exp.Create, exp.Alter, exp.Schema),
)
_READABLE = exp.Table | exp.Subquery | exp.UDTF
_SEE_ALIASES = ("order", "group", "having", "qualify")


class Name(NamedTuple):
    """Equal keys are one thing. `kind` is "table", "column" or "alias"."""

    kind: str
    key: str
    label: str


class _Source(NamedTuple):
    """What a scope reads: a stored table, or else a query with the names of its columns."""

    name: Name
    query: exp.Expr | None = None
    columns: tuple[Name, ...] = ()


def _is_assigned(column: exp.Expr) -> bool:
    """Whether a statement writes to this column, so that it is of the statement's first table."""
    holder = column.parent
    if isinstance(holder, exp.Tuple):
        return holder.arg_key == "this" and isinstance(holder.parent, exp.Insert)
    if not (isinstance(holder, exp.EQ) and isinstance(holder.parent, exp.Update)):
        return False
    target = holder.parent.this
    return column.arg_key == "this" and not (target and target.args.get("joins"))


def _first_select(query: exp.Expr) -> exp.Expr:
    while isinstance(query, exp.Subquery | exp.SetOperation):
        query = query.this
    return query


class Names:
    """Resolves the names of one statement. `place` makes the keys of its local names unique."""

    def __init__(self, tree: exp.Expr, dialect: Dialect, place: str) -> None:
        self._dialect, self._place = dialect, place
        self._recurses_unasked = not dialect.generator_class.CTE_RECURSIVE_KEYWORD_REQUIRED
        self._sources: dict[int, dict[str, _Source]] = {}
        # Each node's scopes, innermost first, with the clause of each that it lies in.
        self._scopes: dict[int, tuple[tuple[exp.Expr, str], ...]] = {id(tree): ()}
        # The definitions made by WITH that each node can see.
        self._definitions: dict[int, dict[str, exp.Expr]] = {id(tree): {}}
        self._outputs: dict[int, dict[str, exp.Expr]] = {}
        self._qualified: set[Name] = set()
        for node in tree.walk():
            self._hand_down(node)
        for node in tree.walk():
            if isinstance(node, _READABLE) and (found := self._source(node)):
                # The table of INSERT INTO t (a, b) serves that list, and the statement too.
                is_target = node.parent and isinstance(node.parent.parent, exp.Insert)
                depth = 2 if is_target and isinstance(node.parent, exp.Schema) else 1
                for scope, _ in self._scopes[id(node)][:depth]:
                    alias = node.args.get("alias")
                    called = self._spelling((alias and alias.this) or node.this)
                    self._sources.setdefault(id(scope), {})[called] = found
        self._qualified = {self.column(c) for c in tree.find_all(exp.Column) if c.table}

    def _hand_down(self, node: exp.Expr) -> None:
        """Tells a node's children which scopes and definitions they can see."""
        outer, before = self._scopes[id(node)], self._definitions[id(node)]
        is_scope, clause = isinstance(node, _SCOPES), node.args.get("with_")
        if is_scope and outer and isinstance(outer[0][0], exp.SetOperation):
            outer = outer[1:]  # it has no tables to offer, and chains of them are long
        after = before | self._defined(clause.expressions) if clause else before
        for child in node.iter_expressions():
            self._scopes[id(child)] = ((node, child.arg_key or ""), *outer) if is_scope else outer
            self._definitions[id(child)] = before if child is clause else after
            if isinstance(node, exp.With) and isinstance(child, exp.CTE):
                after = after | self._defined([child])
                # Unless it is recursive, a definition's own name still means the stored table.
                if node.recursive or (self._recurses_unasked and isinstance(child.this, exp.Union)):
                    self._definitions[id(child)] = after

    def _defined(self, definitions: list[exp.Expr]) -> dict[str, exp.Expr]:
        return {self._spelling(each.args["alias"].this): each for each in definitions}

    def _spelling(self, name: exp.Expr) -> str:
        """Letter case matters only in quotes, and only where the dialect says so."""
        keeps_case = name.args.get("quoted") and self._dialect.case_sensitive(name.name)
        return f'"{name.name}"' if keeps_case else name.name.lower()

    def local(self, name: exp.Expr, kind: str) -> Name:
        """A name that the statement itself gives, with AS."""
        return Name(kind, f"{self._place}:{name.meta.get('start')}", self._spelling(name))

    def _derived(self, definition: exp.Expr) -> _Source:
        alias = definition.args["alias"]
        columns = tuple(self.local(column, "alias") for column in alias.columns)
        query = definition.this if isinstance(definition, exp.CTE | exp.Subquery) else None
        return _Source(self.local(alias.this, "table"), query, columns)

    def _source(self, node: exp.Expr) -> _Source | None:
        if not isinstance(node, exp.Table) or not isinstance(node.this, exp.Identifier):
            return self._derived(node) if node.alias else None
        path = ".".join(map(self._spelling, node.parts))
        if definition := self._definitions[id(node)].get(path):
            return self._derived(definition)
        return _Source(Name("table", path, path))

    def table(self, node: exp.Table) -> Name | None:
        source = self._source(node) if isinstance(node.this, exp.Identifier) else None
        return source.name if source else None

    def _visible(self, node: exp.Expr) -> Iterator[dict[str, _Source]]:
        return filter(None, (self._sources.get(id(scope)) for scope, _ in self._scopes[id(node)]))

    def _output(self, query: exp.Expr, name: str) -> exp.Expr | None:
        """The item of a select list that has this name, or else its star."""
        if id(query) not in self._outputs:
            self._outputs[id(query)] = {
                "*" if item.is_star else self._spelling(item.args.get("alias") or item.this): item
                for item in reversed(_first_select(query).expressions)
                if isinstance(item, exp.Alias | exp.Column | exp.Star)
            }
        outputs = self._outputs[id(query)]
        return outputs.get(name) or outputs.get("*")

    def _alias(self, column: exp.Expr, name: str) -> exp.Expr | None:
        """The select item that a name in ORDER BY, GROUP BY or HAVING refers to."""
        for scope, clause in self._scopes[id(column)][:1]:
            item = self._output(scope, name) if clause in _SEE_ALIASES else None
            if isinstance(item, exp.Alias):
                shadows = any(self._spelling(c.this) == name for c in item.find_all(exp.Column))
                is_sort_key = clause == "order" and isinstance(column.parent, exp.Ordered)
                return item if is_sort_key or not shadows else None
            if isinstance(item, exp.Column) and not item.is_star and clause == "order":
                return item
        return None

    def _candidates(self, node: exp.Expr, name: str) -> list[_Source]:
        if qualifier := node.args.get("table"):
            called = self._spelling(qualifier)
            unknown = _Source(Name("table", called, called))
            return [next((own[called] for own in self._visible(node) if called in own), unknown)]
        for sources in self._visible(node):
            distinct = list({source.name: source for source in sources.values()}.values())
            if _is_assigned(node):
                return distinct[:1]
            possible = [s for s in distinct if self._may_have(s, name)]
            certain = [s for s in possible if self._has(s, name)]
            if possible:
                return certain if len(certain) == 1 else possible
        return []

    def _may_have(self, source: _Source, name: str) -> bool:
        if source.columns:
            return any(column.label == name for column in source.columns)
        return source.query is None or self._output(source.query, name) is not None

    def _has(self, source: _Source, name: str) -> bool:
        if source.columns or source.query is None:
            return bool(source.columns) or _column_of(source.name, name) in self._qualified
        item = self._output(source.query, name)
        return item is not None and not item.is_star

    def column(self, node: exp.Expr) -> Name:
        """Follows a column, or a bare name in a list of them, through subqueries to its table."""
        name = self._spelling(node.this if isinstance(node, exp.Column) else node)
        if not node.args.get("table") and (item := self._alias(node, name)):
            node = item
        followed: set[int] = set()
        while not isinstance(node, exp.Alias):
            sources = self._candidates(node, name)
            if len(sources) != 1:
                tables = "|".join(sorted(source.name.key for source in sources))
                return Name("column", f"{tables}.{name}", name)
            table, query, columns = sources[0]
            if columns:
                return next((c for c in columns if c.label == name), _column_of(table, name))
            is_plain = query and isinstance(query.unnest(), exp.Select)
            item = self._output(query, name) if query else None
            is_traceable = (is_plain or isinstance(item, exp.Alias)) and name != "*"
            if item is None or id(item) in followed or not is_traceable:
                return _column_of(table, name)
            followed.add(id(item))  # a recursive definition can lead back to itself
            node = item
        return self.local(node.args["alias"], "alias")


def _column_of(table: Name, name: str) -> Name:
    return Name("column", f"{table.key}.{name}", f"{table.label}.{name}")
