import pickle
import random
import re

import networkx
import pytest

from graphnlp_core import Corpus, Document, Layer, annotate, build
from graphnlp_core.annotation.language import detect_language
from graphnlp_core.document import Sentence, Word
from graphnlp_core.errors import InputError
from tests.helpers import SOURCE

QUERY = (
    "WITH late AS (SELECT id, due + 1 AS day FROM loans) SELECT b.title, COUNT(*) AS n FROM books b"
    " LEFT JOIN late ON late.id = b.id WHERE day IS NOT NULL AND b.year IN (1, 2) GROUP BY 1"
    " ORDER BY n DESC LIMIT 3; UPDATE books SET title = 'x'; INSERT INTO books (id) VALUES (1)"
)


def typed(text):
    words = tuple(Word(found[0], *found.span()) for found in re.finditer(r"\S+", text))
    return Document(text, "en", (Sentence(words),), {Layer.WORDS: SOURCE})


def covered(text, kind=None, **options):
    nodes = build("sql", typed(text), **options).to_dict()["nodes"]
    return [
        (node["label"], *(text[a:b] for _, a, b in node["spans"]))
        for node in nodes
        if kind in (None, node["kind"])
    ]


def test_exact_edges_with_and_without_sharing():
    query = typed("select u.Age from Users u where AGE>=18")
    graph = pickle.loads(pickle.dumps(build("sql", query)))
    labels = graph.nodes.labels
    assert labels == ("SELECT", "users.age", "FROM", "users", "WHERE", ">=", "18")
    assert [(labels[s], role, labels[t]) for s, t, role, _, _ in graph.edges.rows()] == [
        ("SELECT", "item", "users.age"),
        ("SELECT", "clause", "FROM"),
        ("SELECT", "clause", "WHERE"),
        ("FROM", "of", "users"),
        ("WHERE", "of", ">="),
        (">=", "left", "users.age"),
        (">=", "right", "18"),
    ]
    assert graph.explain(5).endswith("where «AGE»>=18")
    assert networkx.is_arborescence(build("sql", query, share=False).to_networkx())


def test_keywords_and_operators_have_their_own_characters():
    text = "\ufeff/* not */ select -1-2,null\r\n"
    text += "from t where '😀'!=a and b is not null order  by a desc"
    assert covered(text) == [
        *[("SELECT", "select"), ("-", "-"), ("-", "-"), ("1", "1"), ("2", "2"), ("NULL", "null")],
        *[("FROM", "from"), ("t", "t"), ("WHERE", "where"), ("AND", "and"), ("<>", "!=")],
        *[("'😀'", "'😀'"), ("t.a", "a", "a"), ("NOT", "not"), ("IS", "is"), ("t.b", "b")],
        *[("NULL", "null"), ("ORDER BY", "order  by"), ("DESC", "desc")],
    ]
    minus, sign = build("sql", typed("select -1-2")).nodes.span_offsets[1:3, 1]
    assert (minus, sign) == (9, 7)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("select a.id, b.id from a, b", [("a.id", "a.id"), ("b.id", "b.id")]),
        ("select e.pay, m.pay from staff e, staff m", [("staff.pay", "e.pay", "m.pay")]),
        ("select x.id, (select x.id from b x) from a x", [("a.id", "x.id"), ("b.id", "x.id")]),
        ("select id, (select x.id from b) from a x", [("a.id", "id", "x.id")]),
        ("select id from a union select id from b", [("a.id", "id"), ("b.id", "id")]),
        ("select s.id from (select id from a) s", [("a.id", "s.id", "id")]),
        ("with a as (select id from a) select A.ID from a", [("a.id", "id", "A.ID")]),
        ("select id, pay, b.pay from a, b", [("id", "id"), ("b.pay", "pay", "b.pay")]),
        ("select sum(x) as x from t having sum(x) > 1 order by x", [("t.x", "x", "x")]),
        ('select id, "id", "Id" from t', [("t.id", "id", '"id"'), ('t."Id"', '"Id"')]),
        ("insert into t (a) values (1); update T set A = 2", [("t.a", "a", "A")]),
        ("update t set a = s.a from s", [("t.a", "a"), ("s.a", "s.a")]),
    ],
)
def test_columns_are_resolved_in_their_scope(text, columns):
    assert covered(text, "column") == columns


def test_local_names_are_shared_only_in_their_statement():
    text = "with c as (select 1 as n) select n from c order by n; select 2 as n from c"
    assert covered(text, "alias") == [("n", "n", "n", "n"), ("n", "n")]
    assert covered(text, "table") == [("c", "c", "c"), ("c", "c")]


def test_dialects():
    assert covered("select top 1 [a b] from t", "column", dialect="tsql") == [("t.a b", "[a b]")]
    with pytest.raises(InputError, match="choose that dialect"):
        build("sql", typed("select `a b` from t"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello", "line 1, column 1: expected a statement"),
        ("The dog barks.", "line 1, column 1: expected a statement"),
        ("Begin", "no statement queries"),
        ("Select one", "no FROM"),
        ("Select items from the menu", "column 19: 'the' reads as prose"),
        ("Show me the money", "no grammar"),
        ("Update me", "no SET"),
        ("from here", "expected a statement"),
        ("select a\r\nfrom t where (a = 1", r"line 2, column 19: expected \)"),
        ("select 1;\n select 'a", "line 2, column 9: a quotation"),
        ("select a, from t", "column 9: nothing follows this comma"),
        ("select a from t group by a, order by a", "column 27: nothing follows this comma"),
        ("select a from t group by", "column 17: nothing follows GROUP BY"),
        ("select a from t join u on where a = 1", "column 24: nothing follows ON"),
        ("select a from t where b = ‘New York’", "column 27: ‘ is curly"),
        ("select [a] from [t]", "choose that dialect"),
        ("select * from t" + " join u" * 30, "JOINs with no ON"),
        ("select " + "date(" * 22 + "1" + ")" * 22, "too many nested calls"),
        ("select " + "(" * 500 + "1" + ")" * 500, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_sql_is_refused(text, message, caplog):
    with pytest.raises(InputError, match=message):
        build("sql", typed(text))
    assert not caplog.records


@pytest.mark.parametrize(
    "text",
    [
        "SELECT nombre, edad FROM personas WHERE ciudad = 'Madrid'",
        "-- Alle Kunden löschen\ndelete from kunden",
        "select * from 用户",
        "-- Alle Kunden aus der Stadt\nuse laden; begin; update kunden set stadt = 'Köln'",
        "(select a/b from t)",
    ],
)
def test_a_query_is_annotated_with_no_language_given(text):
    assert len(build("sql", annotate(text, layers=[Layer.WORDS])).edges)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Update für alle Kunden: Die Preise steigen nächste Woche.", "de"),
        ("Update für das Set der Kunden: Die Preise steigen nächste Woche.", "de"),
        ("Start der Veranstaltung ist um acht Uhr; danach gibt es etwas zu essen.", "de"),
        ("Use o cinto de segurança; é obrigatório para todos os passageiros.", "pt"),
        ("Select est un magazine de musique qui a été publié à Londres.", "fr"),
        ("SELECT 语句用于从数据库中选取数据。", "zh"),
    ],
)
def test_foreign_prose_that_opens_like_sql_is_still_foreign(text, language):
    assert detect_language([text]) == language


def test_long_joins_and_curly_quotes_inside_a_string_are_read():
    joins = "".join(f" join t{n} on t{n}.a = t.a" for n in range(40))
    commas = "".join(f", u{n}" for n in range(40))
    assert len(covered(f"select 1 from t{joins}{commas}", "table")) == 81
    assert covered("select 'it’s' -- “so”", "value") == [("'it’s'", "'it’s'")]


def test_a_hidden_word_loses_its_label_and_its_edge():
    graph = build("sql", Corpus.of(typed("select pay from t where pay > 1")).hiding([1]))
    assert graph.nodes.labels[:2] == ("SELECT", "[hidden 1]")
    assert 1 not in graph.edges.targets


def test_a_long_chain_of_conditions():
    assert len(covered("select a from t where " + " or ".join(["a = 1"] * 2000), "column")) == 1


def test_a_damaged_query_is_refused_or_sharing_only_merges_its_leaves():
    pick, pieces, built = random.Random(0), QUERY.split(), 0
    for _ in range(300):
        damaged, at = list(pieces), pick.randrange(len(pieces))
        damaged[at : at + pick.randrange(3)] = pick.choices(pieces, k=pick.randrange(2))
        query = typed(" ".join(damaged))
        try:
            shared, tree = build("sql", query), build("sql", query, share=False)
        except InputError as error:
            assert str(error).startswith("Not SQL at line 1")  # noqa: PT017
            continue
        built += 1
        assert networkx.is_branching(tree.to_networkx())
        assert networkx.is_directed_acyclic_graph(shared.to_networkx())
        assert list(shared.edges.relations) == list(tree.edges.relations)
        spans = [sorted(graph.nodes.span_offsets.tolist()) for graph in (shared, tree)]
        assert spans[0] == spans[1]
    assert built > 30
