import pickle
import random
from dataclasses import replace

import networkx
import penman
import pytest
from penman.models.amr import model

from graphnlp_core import Corpus, Layer, annotate, build
from graphnlp_core.constructions import layers_needed
from graphnlp_core.document import Entity, Mention, Sentence, Word
from graphnlp_core.errors import InputError, MissingLayerError
from tests.helpers import SOURCE, document

IMPORTED = """\
# ::snt The boy didn't want Rome's "cat".
(w / want-01 :polarity -
   :ARG0 (b / boy :ARG0-of (s / sleep-01 :polarity -))
   :ARG1 (c / cat :poss (c2 / city :name (n / name :op1 "Rome")) :consist-of b))

# ::snt Nothing matches here
(x / xylophone)
"""


def edges(graph):
    labels = graph.nodes.labels
    return sorted(f"{labels[s]} {role} {labels[t]}" for s, t, role, _, _ in graph.edges.rows())


def covered(graph):
    text = graph.corpus.documents[0].text
    return [(n["label"], [text[a:b] for _, a, b in n["spans"]]) for n in graph.to_dict()["nodes"]]


def test_the_boy_who_wants_to_leave_is_one_boy():
    graph = build("amr", annotate("The boy wants to leave.", language="en"))
    assert covered(graph) == [("want-01", ["wants"]), ("boy", ["boy"]), ("leave-11", ["leave"])]
    assert graph.to_penman() == (
        "# ::snt The boy wants to leave.\n"
        "(w / want-01\n    :ARG0 (b / boy)\n    :ARG1 (l / leave-11\n        :ARG0 b))\n"
    )
    assert "approximation" in graph.origin
    assert pickle.loads(pickle.dumps(graph)).explain(0).endswith("From: The boy wants to leave.")


# The words are lemmas, since these documents have none of their own.
@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        (
            "cake/NOUN/3/nsubj:pass be/AUX/3/aux:pass eat/VERB/0/root by/ADP/5/case"
            " dog/NOUN/3/obl:agent",
            "eat-01 ARG0 dog, eat-01 ARG1 cake",
        ),
        (
            "I/PRON/4/nsubj can/AUX/4/aux not/PART/4/advmod swim/VERB/0/root",
            "possible-01 ARG1 swim-01, possible-01 polarity -, swim-01 ARG0 i",
        ),
        (
            "I/PRON/4/nsubj must/AUX/4/aux not/PART/4/advmod swim/VERB/0/root",
            "obligate-01 ARG2 swim-01, swim-01 polarity -, swim-01 ARG0 i",
        ),
        (
            "dog/NOUN/2/nsubj eat/VERB/0/root but/CCONJ/4/cc bark/VERB/2/conj",
            "contrast-01 ARG1 eat-01, contrast-01 ARG2 bark-01, eat-01 ARG0 dog, bark-01 ARG0 dog",
        ),
        (
            "cat/NOUN/0/root that/PRON/4/obj dog/NOUN/4/nsubj chase/VERB/1/acl:relcl",
            "chase-01 ARG0 dog, chase-01 ARG1 cat",
        ),
        (
            "cat/NOUN/0/root that/SCONJ/4/mark dog/NOUN/4/nsubj chase/VERB/1/acl:relcl",
            "chase-01 ARG0 dog, chase-01 ARG1 cat",
        ),
        (
            "she/PRON/2/nsubj tell/VERB/0/root him/PRON/2/iobj to/PART/5/mark swim/VERB/2/xcomp",
            "tell-01 ARG0 she, tell-01 ARG2 he, tell-01 ARG1 swim-01, swim-01 ARG0 he",
        ),
        (
            "rain/VERB/0/root for/ADP/5/case two/NUM/4/compound hundred/NUM/5/nummod"
            " day/NOUN/1/obl",
            "rain-01 duration temporal-quantity, temporal-quantity quant 200,"
            " temporal-quantity unit day",
        ),
        (
            "rain/VERB/0/root on/ADP/3/case 4/NUM/1/obl July/PROPN/3/nmod 1776/NUM/3/nmod",
            "rain-01 time date-entity, date-entity day 4, date-entity month 7,"
            " date-entity year 1776",
        ),
        (
            "dog/NOUN/4/nsubj be/AUX/4/cop more/ADV/4/advmod loyal/ADJ/0/root than/ADP/6/case"
            " cat/NOUN/4/obl",
            "have-degree-91 ARG1 dog, have-degree-91 ARG2 loyal, have-degree-91 ARG3 more,"
            " have-degree-91 ARG4 cat",
        ),
    ],
)
def test_rules(parse, expected):
    assert edges(build("amr", document(parse))) == sorted(expected.split(", "))


def test_entities_type_a_name_and_chains_resolve_a_pronoun():
    plain = document(
        "Marie/PROPN/3/nsubj Curie/PROPN/1/flat love/VERB/0/root her/PRON/5/nmod:poss"
        " lab/NOUN/3/obj"
    )
    rich = replace(
        plain,
        entities=(Entity(0, 0, 2, "person"),),
        chains=((Mention(0, 0, 2), Mention(0, 3, 4)),),
        sources={**plain.sources, Layer.ENTITIES: SOURCE, Layer.COREFERENCE: SOURCE},
    )
    assert {"love-01 ARG0 thing", "lab poss she"} < set(edges(build("amr", plain)))
    graph = build("amr", rich)
    assert edges(graph) == [
        "lab poss person",
        "love-01 ARG0 person",
        "love-01 ARG1 lab",
        'name op1 "Marie"',
        'name op2 "Curie"',
        "person name name",
    ]
    assert ("person", ["Marie Curie", "her"]) in covered(graph)
    assert {Layer.ENTITIES, Layer.COREFERENCE} < set(layers_needed("amr"))
    assert "Marie" not in build("amr", Corpus.of(rich).hiding([0])).to_penman()


def test_imported_penman_is_drawn_exactly_and_written_back():
    graph = build("amr", annotate(IMPORTED))
    assert edges(graph) == [
        "cat consist-of boy",
        "cat poss city",
        "city name name",
        'name op1 "Rome"',
        "sleep-01 ARG0 boy",
        "sleep-01 polarity -",
        "want-01 ARG0 boy",
        "want-01 ARG1 cat",
        "want-01 polarity -",
    ]
    assert len(graph.nodes) == 7 + 3
    spans = covered(graph)
    assert spans[:3] == [("want-01", ["want"]), ("boy", ["boy"]), ("sleep-01", [])]
    assert ("-", ["didn't"]) in spans
    assert spans[-1] == ("xylophone", ["Nothing matches here"])
    assert graph.origin == "Amr imported from PENMAN."
    written, given = (list(penman.iterparse(text)) for text in (graph.to_penman(), IMPORTED))
    assert [(t.node, t.metadata) for t in written] == [(t.node, t.metadata) for t in given]
    turned = set(edges(build("amr", annotate(IMPORTED), inverse_roles=True)))
    assert turned ^ set(edges(graph)) == {"boy ARG0-of sleep-01", "sleep-01 ARG0 boy"}


@pytest.mark.parametrize(
    "aligned",
    [
        "(w / want-01~e.1 :ARG0 (b / boy~e.0) :ARG1 b :polarity -~e.2)",
        "# ::alignments 1-2|0 0-1|0.0 2-3|0.1 ::annotator JAMR\n"
        "(w / want-01 :ARG0 (b / boy) :ARG1 b :polarity -)",
        "# ::alignments 1-1 0-1.1 0-1.1.r 2-1.3\n(w / want-01 :ARG0 (b / boy) :ARG1 b :polarity -)",
    ],
)
def test_alignments_are_used_and_kept(aligned):
    graph = build("amr", annotate(f"# ::snt Junge, will nicht\n{aligned}", language="de"))
    expected = [("want-01", ["will"]), ("boy", ["Junge,"]), ("-", ["nicht"])]
    assert covered(graph) == expected
    assert covered(build("amr", annotate(graph.to_penman()))) == expected


def test_refusals():
    with pytest.raises(InputError, match=r"Line 2 .* token 7"):
        annotate("# ::snt a b\n(b / boy~e.7)")
    with pytest.raises(InputError, match="English only"):
        build("amr", replace(document("Hund/NOUN/0/root"), language="de"))
    with pytest.raises(MissingLayerError, match="dependencies"):
        build("amr", document("no parse"))


def test_a_long_chain_is_written_and_a_far_longer_one_refused():
    def chain(length):
        return document(" ".join(f"try/VERB/{n}/{'xcomp' if n else 'root'}" for n in range(length)))

    assert len(build("amr", chain(250)).edges) == 249
    with pytest.raises(InputError, match="nested too deeply"):
        build("amr", chain(3000))


FORMS = [
    *[
        "be",
        "not",
        "can",
        "that",
        "who",
        "he",
        "his",
        "and",
        "but",
        "going",
        "to",
        "sister",
        "July",
        "4",
        "two",
        "say",
        "more",
        "ago",
        "$",
        "day",
        "?",
    ],
    *['a"b', "x/y", "(", ":)", "a::b", "#", "~e.1", "\\", "שלום", "😀", "i", "-", "New York"],
]
TAGS = ["NOUN", "VERB", "ADJ", "ADV", "PRON", "PROPN", "NUM", "AUX", "PUNCT", None]
RELATIONS = (
    "nsubj obj iobj xcomp ccomp conj cc cop aux case mark advmod advcl acl acl:relcl amod appos"
    " nmod nmod:poss nummod compound flat obl det parataxis punct"
)


@pytest.mark.parametrize("seed", range(8))
def test_any_parse_gives_connected_penman_that_reads_back_as_the_same_graph(seed):
    pick = random.Random(seed)
    for _ in range(150):
        text, words = "", []
        order = pick.sample(range(1, 10), 9)
        heads = {word: pick.choice(order[:n] or [0]) for n, word in enumerate(order)}
        for number in range(1, 10):
            form = pick.choice(FORMS)
            relation = pick.choice(RELATIONS.split()) if heads[number] else "root"
            tags = {"upos": pick.choice(TAGS), "head": heads[number], "relation": relation}
            words.append(Word(form, len(text), len(text) + len(form), **tags))
            text += f"{form} "
        parsed = replace(document("a/X/0/root"), text=text, sentences=(Sentence(tuple(words)),))
        graph = build("amr", Corpus.of(parsed).hiding(pick.sample(range(9), pick.randrange(2))))
        assert networkx.is_connected(graph.to_networkx().to_undirected())
        assert graph.to_dict()["nodes"][0]["spans"]
        read = penman.decode(graph.to_penman(), model)
        concepts = {variable: label for variable, _, label in read.instances()}
        triples = read.edges() + read.attributes()
        assert edges(graph) == sorted(
            f"{concepts[s]} {role[1:]} {concepts.get(t, t)}" for s, role, t in triples
        )
        assert list(read.metadata) == ["snt"]


@pytest.mark.parametrize(
    "graph",
    [
        '(n / name :op1 “New York” :op2 "a #1 “b”")',
        '\u00a0(n / name\n\u00a0\u00a0:op1\u00a0"New York" :op2 "a #1 “b”")',
        '(n / name # the top :)\n  # its parts\n  :op1 "New York" :op2 "a #1 “b”") # done',
    ],
)
def test_penman_copied_from_slides_or_with_remarks(graph):
    document = annotate(f"# ::snt “New York” #1\n{graph}")
    assert document.text == "“New York” #1"
    assert build("amr", document).nodes.labels == ("name", '"New York"', '"a #1 “b”"')
