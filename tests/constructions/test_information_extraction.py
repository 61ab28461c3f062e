import pickle
import random
from dataclasses import replace
from pathlib import Path

import pytest

from graphnlp_core import Corpus, Layer, annotate, build
from graphnlp_core.document import Mention
from graphnlp_core.errors import InputError
from tests.helpers import SOURCE, document

NAME = "information-extraction"
TOM = "Tom/PROPN/{}/nsubj"


def triples(source, **options):
    graph = build(NAME, source, **options)
    labels = graph.nodes.labels
    return [f"{labels[s]} | {relation} | {labels[t]}" for s, t, relation, *_ in graph.edges.rows()]


def with_chains(text, *chains):
    chains = tuple(tuple(Mention(*mention) for mention in chain) for chain in chains)
    return replace(text, chains=chains, sources={**text.sources, Layer.COREFERENCE: SOURCE})


CASES = {
    "passive": (
        "The/DET/2/det cat/NOUN/4/nsubj:pass was/AUX/4/aux:pass chased/VERB/0/root"
        " by/ADP/6/case dogs/NOUN/4/obl:agent ./PUNCT/4/punct",
        ["cat | was chased by | dogs"],
    ),
    "copula": (
        "Whales/NOUN/4/nsubj are/AUX/4/cop not/PART/4/advmod fish/NOUN/0/root",
        ["Whales | are not | fish"],
    ),
    "apposition": (
        "Ann/PROPN/8/nsubj ,/PUNCT/4/punct the/DET/4/det mayor/NOUN/1/appos of/ADP/6/case"
        " Hull/PROPN/4/nmod ,/PUNCT/4/punct keeps/VERB/0/root bees/NOUN/8/obj",
        ["Ann | is the mayor of | Hull", "Ann | keeps | bees"],
    ),
    "relative subject": (
        f"{TOM.format(2)} owns/VERB/0/root dogs/NOUN/2/obj that/PRON/5/nsubj"
        " herd/VERB/3/acl:relcl sheep/NOUN/5/obj",
        ["Tom | owns | dogs", "dogs | herd | sheep"],
    ),
    "relative with no pronoun": (
        "Books/NOUN/4/nsubj Ann/PROPN/3/nsubj wrote/VERB/1/acl:relcl won/VERB/0/root"
        " prizes/NOUN/4/obj",
        ["Ann | wrote | Books", "Books | won | prizes"],
    ),
    "relative under negation": (
        f"{TOM.format(2)} owns/VERB/0/root no/DET/4/det dogs/NOUN/2/obj that/PRON/6/nsubj"
        " herd/VERB/4/acl:relcl sheep/NOUN/6/obj",
        ["Tom | owns | no dogs that herd sheep"],
    ),
    "and": (
        f"{TOM.format(4)} and/CCONJ/3/cc Ann/PROPN/1/conj sell/VERB/0/root tea/NOUN/4/obj"
        " and/CCONJ/7/cc jam/NOUN/5/conj",
        ["Tom | sell | tea", "Tom | sell | jam", "Ann | sell | tea", "Ann | sell | jam"],
    ),
    "or": (
        f"{TOM.format(2)} sells/VERB/0/root tea/NOUN/2/obj or/CCONJ/5/cc jam/NOUN/3/conj",
        ["Tom | sells | tea or jam"],
    ),
    "shared negation": (
        f"{TOM.format(4)} will/AUX/4/aux not/PART/4/advmod buy/VERB/0/root tea/NOUN/4/obj"
        " or/CCONJ/7/cc sell/VERB/4/conj jam/NOUN/7/obj",
        ["Tom | will not buy | tea", "Tom | will not sell | jam"],
    ),
    "negation ends at but": (
        f"{TOM.format(4)} did/AUX/4/aux not/PART/4/advmod buy/VERB/0/root tea/NOUN/4/obj"
        " but/CCONJ/7/cc sold/VERB/4/conj jam/NOUN/7/obj",
        ["Tom | did not buy | tea", "Tom | sold | jam"],
    ),
    "further phrase": (
        f"{TOM.format(2)} met/VERB/0/root Ann/PROPN/2/obj in/ADP/5/case Hull/PROPN/2/obl",
        ["Tom | met | Ann", "Tom | met Ann in | Hull"],
    ),
    "further phrase under negation": (
        f"{TOM.format(3)} never/ADV/3/advmod met/VERB/0/root Ann/PROPN/3/obj in/ADP/6/case"
        " Hull/PROPN/3/obl",
        ["Tom | never met … in Hull | Ann"],
    ),
    "time": (
        f"In/ADP/2/case 1990/NUM/4/obl {TOM.format(4)} met/VERB/0/root Ann/PROPN/4/obj",
        ["Tom | met … in 1990 | Ann"],
    ),
    "subject control": (
        f"{TOM.format(2)} refused/VERB/0/root to/PART/4/mark sell/VERB/2/xcomp jam/NOUN/4/obj",
        ["Tom | refused to sell | jam"],
    ),
    "object control": (
        f"{TOM.format(2)} asked/VERB/0/root Ann/PROPN/2/obj to/PART/5/mark sell/VERB/2/xcomp"
        " jam/NOUN/5/obj",
        ["Tom | asked … to sell jam | Ann"],
    ),
    "condition": (
        "If/SCONJ/3/mark Ann/PROPN/3/nsubj buys/VERB/7/advcl tea/NOUN/3/obj"
        f" {TOM.format(7)} may/AUX/7/aux sell/VERB/0/root jam/NOUN/7/obj",
        ["Tom | may sell … if Ann buys tea | jam"],
    ),
    "denial": (
        f"{TOM.format(2)} denied/VERB/0/root Ann/PROPN/4/nsubj sold/VERB/2/ccomp jam/NOUN/4/obj",
        ["Tom | denied | Ann sold jam"],
    ),
    "report": (
        f"{TOM.format(2)} said/VERB/0/root Ann/PROPN/4/nsubj sold/VERB/2/ccomp jam/NOUN/4/obj",
        ["Tom | said | Ann sold jam", "Ann | sold … (Tom said) | jam"],
    ),
    "question": (
        f"Did/AUX/3/aux {TOM.format(3)} sell/VERB/0/root jam/NOUN/3/obj ?/PUNCT/3/punct",
        [],
    ),
}


@pytest.mark.parametrize(("sentence", "expected"), CASES.values(), ids=CASES)
def test_rules(sentence, expected):
    assert triples(document(sentence)) == expected


def test_the_longer_of_two_overlapping_triples_is_kept_unless_it_denies_the_shorter():
    sells = f"{TOM.format(2)} sells/VERB/0/root"
    plain, longer = f"{sells} jam/NOUN/2/obj", f"{sells} plum/NOUN/4/compound jam/NOUN/2/obj"
    assert triples(document(plain, longer)) == ["Tom | sells | plum jam"]
    assert "overlaps: 1" in build(NAME, document(plain, longer)).origin
    assert len(triples(document(plain, f"{sells} no/DET/4/det jam/NOUN/2/obj"))) == 2
    assert len(triples(document(plain, f"{sells} jam/NOUN/4/compound jars/NOUN/2/obj"))) == 2


def test_a_repeated_triple_is_one_heavier_edge_even_across_documents():
    first = document("A/DET/2/det dog/NOUN/3/nsubj ate/VERB/0/root jam/NOUN/3/obj")
    second = document("The/DET/2/det Dog/NOUN/3/nsubj ate/VERB/0/root jam/NOUN/3/obj")
    graph = pickle.loads(pickle.dumps(build(NAME, Corpus((first, second)))))
    assert graph.nodes.ids == ("phrase:dog", "phrase:jam")
    assert graph.edges.weights.tolist() == [2]
    assert graph.to_dict()["nodes"][0]["spans"] == [[0, 0, 5], [1, 0, 7]]
    assert "Document 2, sentence 1: “The Dog ate jam”" in graph.explain(0)


def test_a_chain_is_one_node_under_its_name():
    text = document(
        "She/PRON/2/nsubj met/VERB/0/root Tom/PROPN/2/obj and/CCONJ/5/cc Bob/PROPN/3/conj",
        "Ann/PROPN/3/nsubj Lee/PROPN/1/flat paid/VERB/0/root them/PRON/3/obj",
        "She/PRON/2/nsubj keeps/VERB/0/root bees/NOUN/2/obj",
    )
    linked = with_chains(text, [(0, 0, 1), (1, 0, 2), (2, 0, 1)], [(0, 2, 5), (1, 3, 4)])
    assert triples(linked) == [
        "Ann Lee | met | Tom",
        "Ann Lee | met | Bob",
        "Ann Lee | paid | Tom and Bob",
        "Ann Lee | keeps | bees",
    ]
    assert build(NAME, linked).nodes.notes[0] == "Also: She"
    apart = build(NAME, linked, merge=False)
    assert apart.nodes.labels.count("She") == 2
    without_layer = build(NAME, text)
    assert without_layer.to_dict() == apart.to_dict()
    assert "no coreference layer" in without_layer.origin


def test_an_apposition_in_its_own_chain_is_not_a_loop():
    text = document("Ann/PROPN/0/root ,/PUNCT/4/punct a/DET/4/det nurse/NOUN/1/appos")
    assert triples(with_chains(text, [(0, 0, 1), (0, 2, 4)])) == ["Ann | is | nurse"]


def test_other_languages_are_refused():
    with pytest.raises(InputError, match=r"for English.*'de'"):
        build(NAME, replace(document(CASES["copula"][0]), language="de"))


def test_the_sample():
    text = annotate(Path("sample_texts/curie.txt").read_text(encoding="utf-8"))
    assert {"Marie Curie | discovered | radium", "radium | emits | radiation"} < {*triples(text)}


def test_any_tree_gives_a_sound_graph_that_never_quotes_a_hidden_word():
    generator = random.Random(0)
    vocabulary = [item.split("/") for sentence, _ in CASES.values() for item in sentence.split()]
    relations = [row[3] for row in vocabulary if row[3] != "root"] + ["acl", "parataxis", "csubj"]
    edges = 0
    for _ in range(1500):
        order = generator.sample(range(1, 11), 10)
        heads = {own: generator.choice(order[:n] or [0]) for n, own in enumerate(order)}
        items = [
            "/".join([*generator.choice(vocabulary)[:2], str(head), generator.choice(relations)])
            for _, head in sorted(heads.items())
        ]
        secret = generator.randrange(10)
        items[secret] = "secret/" + items[secret].partition("/")[2]
        text = with_chains(document(" ".join(items)), [(0, 0, 2), (0, 4, 5), (0, 6, 10)])
        graph = build(NAME, Corpus.of(text).hiding([secret]))
        said = [
            *graph.nodes.labels,
            *graph.nodes.notes,
            *map(graph.explain, range(len(graph.edges))),
        ]
        assert "secret" not in " ".join(said)
        assert len(set(graph.nodes.ids)) == len(graph.nodes)
        assert {*graph.edges.sources, *graph.edges.targets} == {*range(len(graph.nodes))}
        assert all(graph.edges.relations)
        edges += len(graph.edges)
    assert edges > 100
