"""Importing CoNLL-U, bracketed trees and PENMAN."""

from contextlib import suppress

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core import GraphNLPError, Layer, annotate, annotate_corpus, build
from graphnlp_core.constructions import CONSTRUCTIONS
from graphnlp_core.errors import InputError, MissingLayerError
from graphnlp_core.formats.annotated import detect_format, read_annotated
from graphnlp_core.formats.conllu import write_conllu
from graphnlp_core.formats.texts import texts_of_files
from tests.helpers import CONLLU, CURIE, HARBOUR, MARKUP, weights_by_label

TREES = """\
( (S (NP-SBJ (DT The) (NN dog))
     (VP (VBD tried) (S (NP (-NONE- *)) (VP (TO to) (VB run))))))
(NP (-LRB- -LRB-) (NN sic) (-RRB- -RRB-))
"""
PENMAN = """\
# ::id 1
# ::snt The boy wants to leave (now).
(w / want-01
   :ARG0 (b / boy :name "B :) (x")
   :ARG1 (l / leave-11 :ARG0 b :polarity -))

(c / cat :ARG0-of (p / purr-01))
"""


def test_conllu_keeps_tokens_layers_and_spacing():
    document = annotate(CONLLU, language="es")
    assert document.text == "Ana vino del mar.\n\nElla también"
    first, second = document.sentences
    assert [word[:3] for word in first.words] == [
        ("Ana", 0, 3),
        ("vino", 4, 8),
        ("de", 9, 12),
        ("el", 9, 12),
        ("mar", 13, 16),
        (".", 16, 17),
    ]
    assert first.words[1][3:9] == ("venir", "VERB", None, "Tense=Past", 0, "root")
    assert first.multiword_tokens == ((2, 4),)
    assert [word.text for word in second.words] == ["Ella", "también"]
    assert document.entities == ((0, 0, 1, "person"),)
    assert document.chains == (((0, 0, 1), (1, 0, 1)),)
    assert {source.kind for source in document.sources.values()} == {"imported"}
    assert Layer.CONSTITUENTS not in document.sources
    assert ("mar", "de") in weights_by_label(build("dependency", document))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "   "),
        lambda text: text.replace("\n", "\t\t\n"),
        lambda text: "\n\n" + text.replace("\n\n", "\n \n\n").rstrip(),
        lambda text: f"```conllu\n{text}```\n",
    ],
)
def test_conllu_as_people_save_it(resave):
    assert annotate(resave(CONLLU)) == annotate(CONLLU)


def test_missing_columns_are_missing_layers():
    bare = annotate("1\tDogs\n2\tbark\n", annotator="imported")
    assert (bare.text, set(bare.sources)) == ("Dogs bark", {Layer.WORDS})
    with pytest.raises(MissingLayerError, match="Import a file that has this layer"):
        build("dependency", bare)
    named = annotate("# global.columns = ID FORM HEAD DEPREL\n1 Dogs 2 nsubj\n2 bark 0 root\n")
    assert set(named.sources) == {Layer.WORDS, Layer.DEPENDENCIES}
    assert weights_by_label(build("dependency", named)) == {("bark", "Dogs"): 1}


def test_each_newdoc_is_a_document():
    two = f"{CONLLU}\n{CONLLU}"
    assert annotate_corpus([two]).documents == (annotate(CONLLU),) * 2
    with pytest.raises(InputError, match="2 documents"):
        annotate(two)


def test_stanzas_entity_tags_are_read():
    tags = ["B-PER", "E-PER", "S-PER", "O", "S-LOC"]
    rows = (f"{n}\tw" + "\t_" * 7 + f"\tner={tag}" for n, tag in enumerate(tags, start=1))
    assert annotate("\n".join(rows)).entities == (
        (0, 0, 2, "PER"),
        (0, 2, 3, "PER"),
        (0, 4, 5, "LOC"),
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2\tvino\tvenir", "2\tvino", "Line 5 has 9 columns, and line 4 has 10"),
        ("2\tvino", "7\tvino", "Line 5 has the number 7 where 2 should come"),
        ("2\tvino", "x\tvino", "Line 5 does not start with"),
        ("\t0\troot\t_\t_\n3-4", "\t5\troot\t_\t_\n3-4", "Line 5 is in a cycle"),
        ("\t5\tcase", "\t9\tcase", "Line 7 has the head '9', not a number from 0 to 6"),
        ("\t5\tcase", "\t_\tcase", "Line 7 has the head '_'"),
        ("3-4", "3-9", "Line 6 has the range 3-9"),
        ("\n\n# newpar", "\n# newpar", "Line 12 has the number 1 where 7 .* blank line"),
        ("Entity=e2)", "Entity=e9)", "Line 9 closes a mention of e9"),
        ("Entity=e2)|", "", "Line 8 opens a mention of e2"),
        ("1.1\tv", "4.1\tv", "Line 14 has the empty node 4.1"),
        ("# text = Ana vino del mar.", "# constituency = (S (X a))", "Line 3 .* one tree of 6"),
        ("# text = Ana vino del mar.", "# constituency = (S (X a)", "Line 3 .* never closed"),
        ("Entity=(e1-person-1)", "Discourse=x", "Line 4 has a Discourse note"),
        ("Entity=(e1-person-1)", "Discourse=x:1->1", "Line 4 is in a cycle"),
    ],
)
def test_malformed_conllu_names_its_line(old, new, message):
    assert old in CONLLU
    with pytest.raises(InputError, match=message):
        annotate(CONLLU.replace(old, new, 1))


def test_columns_left_out_of_the_middle_are_not_misread():
    with pytest.raises(InputError, match=r"Line 1 .*global\.columns"):
        annotate("1\tDogs\tNOUN\t2\tnsubj\n2\tbark\tVERB\t0\troot\n")


def test_what_we_write_reads_back_whole_and_udapi_agrees():
    ours = annotate(f"{CURIE}\n\nWe can't (ever) go. {HARBOUR}".strip())
    written = write_conllu(ours)
    read = annotate(written)
    assert (read.text, set(read.sources)) == (ours.text, set(ours.sources))
    assert [word[:9] for word in read.words] == [word[:9] for word in ours.words]
    assert [s.phrases for s in read.sentences] == [s.phrases for s in ours.sentences]
    assert (read.entities, read.chains, read.units) == (ours.entities, ours.chains, ours.units)

    other = udapi.Document()
    other.from_conllu_string(written)
    chains = [
        tuple(
            (m.words[0].root.bundle.number - 1, m.words[0].ord - 1, m.words[-1].ord)
            for m in e.mentions
        )
        for e in other.coref_entities
    ]
    assert ours.chains
    assert {chain for chain in chains if len(chain) > 1} == set(ours.chains)


def test_bracketed_trees():
    document = annotate(TREES)
    assert document.text == "The dog tried to run ( sic )"
    assert document.sentences[0].phrases == (
        ("S", 0, 5, None),
        ("NP-SBJ", 0, 2, 0),
        ("VP", 2, 5, 0),
        ("S", 3, 5, 2),
        ("VP", 3, 5, 3),
    )
    assert [word.xpos for word in document.words[:2]] == ["DT", "NN"]
    assert len(build("constituency", document).edges) == 9 + 3


def test_penman():
    first, second = annotate(PENMAN).sentences
    assert " ".join(word.text for word in first.words) == "The boy wants to leave ( now ) ."
    assert first.meaning.top == "w"
    assert set(first.meaning.triples) == {
        ("w", ":instance", "want-01"),
        ("b", ":instance", "boy"),
        ("l", ":instance", "leave-11"),
        ("w", ":ARG0", "b"),
        ("w", ":ARG1", "l"),
        ("l", ":ARG0", "b"),
        ("l", ":polarity", "-"),
        ("b", ":name", '"B :) (x"'),
    }
    assert ("p", ":ARG0", "c") in second.meaning.triples
    assert [word.text for word in second.words] == ["cat", "purr-01"]
    assert annotate(PENMAN).sources[Layer.WORDS].kind == "rules"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TREES.replace("))))))", ")))))"), "Line 1 starts a tree that is never closed"),
        (TREES + ")", "Line 4 closes a bracket"),
        (TREES + "oops", "Line 4 has .* text outside a tree"),
        (TREES.replace("(VBD tried)", "tried"), "Line 2 has a word beside a phrase"),
        (TREES.replace("(NN sic)", "(NN)"), "Line 3 has an empty bracket"),
        ("(S " * 3000 + "(X a)" + ")" * 3000, "Line 1 .* too deeply"),
        (PENMAN.replace("-))", "-)"), "Line 3 starts a graph that is never closed"),
        (PENMAN.replace("-))", "-)))"), r"Line 5 has '\)' outside a graph"),
        (PENMAN.replace(":ARG1 (l", "(l"), "Line 5 is not PENMAN"),
        (PENMAN.replace("(l /", "(b /"), "Line 3 starts a graph that defines b twice"),
        (PENMAN.replace("/ purr-01", ""), "Line 7 starts a graph where p has no concept"),
    ],
    ids=lambda value: value[-25:],
)
def test_malformed_trees_and_graphs_name_their_line(text, message):
    with pytest.raises(InputError, match=message):
        annotate(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CONLLU, {"dependency", "amr", "coreference", "information-extraction", "entity-paths"}),
        (TREES, {"constituency"}),
        (PENMAN, {"amr"}),
    ],
    ids=["conllu", "trees", "penman"],
)
def test_imports_feed_every_construction_that_they_have_the_layers_for(text, expected):
    document, built = annotate(text, language="en"), set()
    for name in set(CONSTRUCTIONS) - {"sql"}:
        with suppress(MissingLayerError):
            assert len(build(name, document).nodes)
            built.add(name)
    assert built >= expected | {"cooccurrence", "similarity", "textgcn", "topic", "lgn"}


def test_a_sentence_with_no_tree_gets_no_phrase_edges():
    text = "1\ta\t_\t_\n\n# constituency = (NP (X b) (X c))\n1\tb\t_\t_\n2\tc\t_\t_\n"
    assert set(weights_by_label(build("constituency", annotate(text)))) == {
        ("NP", "b"),
        ("NP", "c"),
    }


@pytest.mark.parametrize(
    "text",
    [
        MARKUP,
        "# Notes\n\n1 cup of flour and 2 eggs go in the bowl now",
        "1\tPreheat the oven.\n2\tWait.",
        "(A) First (B) Second",
        "(WHO (World Health Organization)) spoke.",
        "(and/or) is ugly.",
        "((quietly)) Go away.",
        "#" * 100_000,
    ],
    ids=lambda text: text[:12],
)
def test_prose_is_not_taken_for_annotation(text):
    assert detect_format(text) is None


@given(st.sampled_from([CONLLU, TREES, PENMAN]), st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(text, data):
    form = detect_format(text)
    for _ in range(10):
        at = data.draw(st.integers(0, len(text)))
        piece = data.draw(
            st.sampled_from(["", "(", ")", "\t", "\n", "\n\n", "_", "0", "-", '"', "#"])
        )
        try:
            documents = read_annotated(
                text[:at] + piece + text[at + data.draw(st.integers(0, 3)) :], form
            )
        except GraphNLPError as error:
            assert str(error).startswith("Line ")  # noqa: PT017
        else:
            assert all(0 <= w.start < w.end <= len(d.text) for d in documents for w in d.words)


@pytest.mark.parametrize("opening", ["(s1s / sing-01", "(S / sing-01", "(s / sing-01 # a verb\n"])
def test_penman_is_recognised_whatever_its_variables(opening):
    assert build("amr", annotate(f"{opening} :ARG0 (b / boy))")).nodes.labels == ("sing-01", "boy")


def test_a_mistake_in_one_of_several_files_names_that_file_and_its_own_line():
    files = [("a.conllu", CONLLU), ("b.conllu", CONLLU.replace("2\tnsubj", "9\tnsubj"))]
    with pytest.raises(InputError, match=r"^b\.conllu: Line 4 "):
        texts_of_files(files)
