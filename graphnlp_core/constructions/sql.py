"""The parse tree of a SQL query, in which each table and column is one node."""

from functools import partial
from typing import Literal

import numpy as np

from graphnlp_core.constructions import parts
from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Layer
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Edges, Layout, Node, Nodes, TextGraph
from graphnlp_core.registry import Options, option

DialectName = Literal[
    "generic",
    "bigquery",
    "duckdb",
    "mysql",
    "oracle",
    "postgres",
    "snowflake",
    "spark",
    "sqlite",
    "tsql",
]
Span = tuple[int, int, int]
_CONTEXT_CHARACTERS = 30


class SqlOptions(Options):
    share: bool = option(
        True, "Share names", "One node for each table, column and alias, however often it is named."
    )
    dialect: DialectName = option(
        "generic", "Dialect", "Whose syntax to read. `Backticks` need mysql, and [brackets] tsql."
    )


def _text_behind(spans: list[Span | None], graph: TextGraph, edge: int) -> str:
    if (span := spans[edge]) is None:
        return "Implied by the statement, not typed."
    document, start, end = span
    text = graph.corpus.documents[document].text
    before, after = (
        text[max(0, start - _CONTEXT_CHARACTERS) : start],
        text[end:][:_CONTEXT_CHARACTERS],
    )
    line = text.count("\n", 0, start) + 1
    return f"Line {line}: {' '.join(f'{before}«{text[start:end]}»{after}'.split())}"


def _hidden_words(corpus: Corpus, spans: list[Span]) -> dict[Span, str]:
    """Finds the spans that touch a hidden word. Like that word, they lose their label and head."""
    touched = corpus.words_at(np.array(spans, dtype=np.int64).reshape(-1, 3)).tolist()
    return {
        span: word.text
        for span, (first, end) in zip(spans, touched, strict=True)
        for word in corpus.words[first:end]
        if word.hidden
    }


def _build(corpus: Corpus, options: SqlOptions) -> TextGraph:
    from sqlglot import Dialect

    from graphnlp_core.algorithms.sql.parsing import parse_statements
    from graphnlp_core.algorithms.sql.tree import Part, parts_of

    dialect = Dialect.get_or_raise("" if options.dialect == "generic" else options.dialect)
    found: list[tuple[int, Part]] = []
    for number, document in enumerate(corpus.documents):
        try:
            statements = parse_statements(document.text, dialect)
        except InputError as error:
            where = f"Text {number + 1}: " if len(corpus.documents) > 1 else ""
            raise InputError(f"{where}{error}") from None
        for statement in statements:
            found += [(number, p) for p in parts_of(statement, dialect, document.text, str(number))]

    span_of = {p: (document, p.start, p.end) for document, p in found if p.start is not None}
    texts = _hidden_words(corpus, list(span_of.values()))
    hidden = {part: texts[span] for part, span in span_of.items() if span in texts}
    nodes: dict[str, tuple[Node, list[Span]]] = {}
    id_of: dict[Part, str] = {}
    counts = [0] * len(corpus.documents)
    for number, part in found:
        is_shared = options.share and part.key and part not in hidden
        name = f"sql-{part.kind}:{part.key}" if is_shared else f"sql:{number}:{counts[number]}"
        counts[number] += 1
        label, kind = (hidden[part], "word") if part in hidden else (part.label, part.kind)
        _, spans = nodes.setdefault(name, (Node(name, parts.excerpt(label), kind, []), []))
        spans += [span_of[part]] if part in span_of else []
        id_of[part] = name

    position = {name: place for place, name in enumerate(nodes)}
    links = [(part, child) for _, part in found for child in part.children if child not in hidden]
    return TextGraph(
        corpus=corpus,
        nodes=Nodes.of(corpus, parts.with_characters(corpus, list(nodes.values()))),
        edges=Edges.of(
            [position[id_of[parent]] for parent, _ in links],
            [position[id_of[child]] for _, child in links],
            [child.role for _, child in links],
            directed=True,
        ),
        layout=Layout.LAYERS,
        origin=f"Parsed by sqlglot as {options.dialect} SQL.",
        why_empty="The statement has no parts to link.",
        evidence=partial(_text_behind, [span_of.get(child) for _, child in links]),
        arrows="clause or operator → its parts",
    )


DECLARATION = Construction(
    name="sql",
    title="SQL query",
    explanation="An application can bring its own graph. A query is parsed into clauses, operators"
    " and names. Every mention of one table or column is then the same node, whatever alias it"
    " goes by, so clauses that read the same column are two steps apart.",
    formula=r"G = T / {\sim} \qquad u \sim v \iff u, v \text{ name the same table or column}",
    citation="Xu, Wu, Wang, Feng and Sheinin (2018), SQL-to-Text Generation with Graph-to-Sequence"
    " Model",
    options=SqlOptions,
    needs=lambda _: [Layer.WORDS],
    build=_build,
    sample="query",
)
