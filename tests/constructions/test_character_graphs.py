import pickle
from dataclasses import replace

import pytest
import rjieba
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core import Corpus, build, limits
from graphnlp_core.algorithms.lexicon import load_dictionary
from graphnlp_core.document import Sentence, Word
from graphnlp_core.errors import InputError
from graphnlp_core.runtime.folders import APP
from tests.helpers import document

NAMES = "lgn", "cgn-containing", "cgn-transition", "cgn-lattice", "gazetteer"
BRIDGE = document("南京市长江大桥")
CHAIN = "1-2 2-3 3-4 4-5 5-6 6-7"


def one_word(text):
    return replace(document("x"), text=text, sentences=(Sentence((Word(text, 0, len(text)),)),))


def edges(graph):
    """Rows of (source, target, relation), with a character as its position from 1."""
    nodes = enumerate(zip(graph.nodes.kinds, graph.nodes.labels, strict=True), start=1)
    names = [str(number) if kind == "character" else label for number, (kind, label) in nodes]
    return sorted((names[s], names[t], relation) for s, t, relation, _, _ in graph.edges.rows())


def matched(source, **options):
    nodes = build("cgn-containing", source, **options).to_dict()["nodes"]
    return [node["label"] for node in nodes if node["kind"] == "match"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "cgn-containing",
            "南京-1 南京-2 南京市-1 南京市-2 南京市-3 市长-3 市长-4 长江-4 长江-5"
            " 长江大桥-4 长江大桥-5 长江大桥-6 长江大桥-7 大桥-6 大桥-7",
        ),
        (
            "cgn-transition",
            f"{CHAIN} 南京-3 南京市-4 市长-2 市长-5 长江-3 长江-6 长江大桥-3 大桥-5"
            " 南京-市长 南京市-长江 南京市-长江大桥 长江-大桥",
        ),
        (
            "cgn-lattice",
            f"{CHAIN} 南京-1 南京-2 南京市-1 南京市-3 市长-3 市长-4 长江-4 长江-5"
            " 长江大桥-4 长江大桥-7 大桥-6 大桥-7",
        ),
    ],
)
def test_cgn_on_the_bridge_with_the_default_lexicon(name, expected):
    graph = build(name, BRIDGE)
    assert sorted(f"{s}-{t}" for s, t, _ in edges(graph)) == sorted(expected.split())
    assert not graph.edges.directed.any()
    assert graph.nodes.kinds == ("character",) * 7 + ("match",) * 6


def test_lgn_has_words_as_edges_and_a_relay():
    words = [tuple(edge.split()) for edge in ("1 2 南京", "1 3 南京市", "3 4 市长", "4 5 长江")]
    words += [("4", "7", "长江大桥"), ("6", "7", "大桥")]
    graph = build("lgn", BRIDGE)
    assert edges(graph) == words + [("relay", str(n), "relay") for n in range(1, 8)]
    assert graph.edges.directed.tolist() == [True] * 6 + [False] * 7
    assert "characters (7), and in the model also to its word edges (6)" in graph.nodes.notes[7]
    assert "南京【市长】江大桥: in jieba's dictionary (frequency 8,782" in graph.explain(2)
    backwards = build("lgn", BRIDGE, relay=False, reverse=True)
    assert edges(backwards) == sorted((t, s, word) for s, t, word in words)


def test_gazetteer_paths_merge_within_a_label_and_stay_parallel_across_labels():
    lists = "张三,PER\n北京,LOC1\n人民公园,LOC2\n北京人民公园,loc2"
    graph = build("gazetteer", document("张三在北京人民公园"), lexicon=lists, default_lexicon=False)
    paths = {
        "c": "1>2 2>3 3>4 4>5 5>6 6>7 7>8 8>9",
        "PER": "start>1 1>2 2>end",
        "LOC1": "start>4 4>5 5>end",
        "LOC2": "start>4 start>6 4>5 5>6 6>7 7>8 8>9 9>end",
    }
    assert edges(graph) == sorted(
        (*(end if end.isdigit() else f"{label} {end}" for end in edge.split(">")), label)
        for label, path in paths.items()
        for edge in path.split()
    )
    assert (len(graph.nodes), len(graph.edges)) == (15, 22)
    assert graph.edges.directed.all()
    shared = list(graph.edges.rows()).index((6, 7, "LOC2", 1, True))
    assert "【北京人民公园】" in graph.explain(shared)
    assert "北京【人民公园】" in graph.explain(shared)


def test_default_gazetteers_disagree_on_the_sample_and_can_be_retyped():
    text = document((APP / "sample_texts/university.txt").read_text(encoding="utf-8"))

    def labels(**options):
        rows = edges(build("gazetteer", text, **options))
        return {pair: {r for *ends, r in rows if "".join(ends) == pair} for pair in ("12", "45")}

    assert labels() == {"12": {"c", "PER"}, "45": {"c", "LOC", "ORG"}}
    changed = labels(lexicon="北京,GPE\n鲁迅\n鲁迅 9 c", remove="北京,LOC\n鲁迅,ORG")
    assert changed == {"12": {"c", "PER", "USER", "c list"}, "45": {"c", "GPE", "ORG"}}


def test_the_lexicon_can_be_edited_or_replaced():
    edited = matched(BRIDGE, lexicon="江大桥\n南京\n桥", remove="长江\n长江大桥,LOC\n南京市")
    assert edited == ["南京", "市长", "江大桥", "大桥"]
    assert matched(BRIDGE, lexicon="江大桥", default_lexicon=False) == ["江大桥"]
    assert "京市" in matched(BRIDGE, min_frequency=2)
    assert matched(BRIDGE, min_frequency=8000) == ["市长", "长江"]
    with pytest.raises(InputError, match="Line 1 of the words to remove"):
        matched(BRIDGE, remove="南京,长江,大桥")


def test_the_table_is_sorted_and_is_the_segmenters_dictionary():
    words = load_dictionary().words
    assert words == sorted(set(words))
    assert all(rjieba.has_word(word) for word in words[200::50])


def test_offsets_are_exact_and_a_match_crosses_only_a_line_wrap():
    text = "e\u0301👩\u200d🔬长\r\n 江 大\u200b桥ｔ恤7"
    nodes = build("cgn-lattice", one_word(text)).to_dict()["nodes"]
    typed = [text[start:end] for node in nodes for _, start, end in node["spans"]]
    assert typed[:9] == ["e\u0301", "👩\u200d🔬", *"长江大桥ｔ恤7"]
    assert typed[9:] == ["长\r\n 江", "大\u200b桥", "ｔ恤"]
    assert [node["label"] for node in nodes] == [*typed[:9], "长江", "大桥", "ｔ恤"]


@pytest.mark.parametrize("name", NAMES)
def test_nothing_joins_sentences_or_documents(name):
    corpus = Corpus((document("南京市", "长江", "\u200b"), document("大桥")))
    graph = pickle.loads(pickle.dumps(build(name, corpus)))
    parts = [build(name, document(text)) for text in ("南京市", "长江", "大桥")]
    assert sorted(map(graph.explain, range(len(graph.edges)))) == sorted(
        part.explain(edge) for part in parts for edge in range(len(part.edges))
    )
    assert len(set(graph.nodes.ids)) == sum(len(part.nodes) for part in parts)


def test_other_scripts_match_whole_words_of_the_users_list():
    assert "this text has none" in build("lgn", document("A party")).origin
    text = one_word("Art party in NEW\nYork, iPhone6 or 12306")
    assert matched(text, lexicon="art\nNew York\niphone\n1230") == ["Art", "NEW York", "iPhone"]


@pytest.mark.parametrize("name", NAMES)
def test_a_hidden_word_gives_nothing_away(name):
    graphs = [
        build(name, Corpus.of(document(f"南京市 {word} 大桥")).hiding([1]))
        for word in ("长江", "黄河")
    ]
    assert graphs[0].nodes.labels[:6] == (*"南京市", "[hidden 1]", *"大桥")
    first, second = ([g.to_dict(), *map(g.explain, range(len(g.edges)))] for g in graphs)
    assert first == second


def test_too_many_matches_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "GRAPH_EDGES", 14)
    with pytest.raises(InputError, match="The matches cover 15 characters"):
        build("cgn-containing", BRIDGE)


@given(st.text("甲乙丙", min_size=1, max_size=12), st.sets(st.text("甲乙丙", max_size=4)))
def test_every_occurrence_is_matched_once(text, words):
    slices = (text[i:j] for i in range(len(text)) for j in range(i + 2, len(text) + 1))
    found = matched(document(text), lexicon="\n".join(sorted(words)), default_lexicon=False)
    assert found == [piece for piece in slices if piece in words]
