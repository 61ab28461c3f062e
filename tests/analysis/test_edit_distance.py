import itertools
import time
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from graphnlp_core import build
from graphnlp_core.algorithms import matching
from graphnlp_core.analysis.edit_distance import edit_distance
from graphnlp_core.errors import InputError
from tests.helpers import document, graph_of


def labelled_graph(random, size, edges):
    ends = random.integers(size, size=(edges, 2)).tolist()
    graph = graph_of(size, [(*e, str(random.integers(2)), 1, random.random() < 0.7) for e in ends])
    labels = tuple(random.choice(list("abc"), size).tolist())
    return replace(graph, nodes=replace(graph.nodes, labels=labels))


def edge_keys(graph, name):
    """Each edge as (its ends, its relation, its source if it has an arrow), with nodes renamed."""
    return [
        (frozenset({name[source], name[target]}), relation, name[source] if directed else None)
        for source, target, relation, _, directed in graph.edges.rows()
    ]


def brute_force(first, second):
    """Tries every way to keep, substitute or delete each node."""
    size, other = len(first.nodes), len(second.nodes)
    theirs = Counter(edge_keys(second, range(other)))
    costs = []
    for choice in itertools.product([None, *range(other)], repeat=size):
        kept = [(a, b) for a, b in enumerate(choice) if b is not None]
        if len({b for _, b in kept}) < len(kept):
            continue
        ours = Counter(edge_keys(first, [-1 - a if b is None else b for a, b in enumerate(choice)]))
        lost, gained = (Counter(k[0] for k in c.elements()) for c in (ours - theirs, theirs - ours))
        renamed = sum(first.nodes.labels[a] != second.nodes.labels[b] for a, b in kept)
        costs.append(size + other - 2 * len(kept) + renamed + (lost | gained).total())
    return min(costs)


def assert_edits_give_the_second_graph(first, second, result):
    name = {a: -1 - a for a in range(len(first.nodes))} | dict(result.pairs)
    for part, ours, theirs in [
        (
            "node",
            [(name[a], label) for a, label in enumerate(first.nodes.labels)],
            list(enumerate(second.nodes.labels)),
        ),
        ("edge", edge_keys(first, name), edge_keys(second, range(len(second.nodes)))),
    ]:
        edits = [edit for edit in result.edits if edit.part == part]
        gone = {edit.first for edit in edits}
        edited = [item for number, item in enumerate(ours) if number not in gone]
        edited += [theirs[edit.second] for edit in edits if edit.action != "delete"]
        assert Counter(edited) == Counter(theirs)


def test_the_edits_between_two_sentences():
    first = document("The/DET/2/det dog/NOUN/3/nsubj barks/VERB/0/root loudly/ADV/3/advmod")
    second = document("the/DET/2/det cat/NOUN/3/obj barks/VERB/0/root")
    result = edit_distance(build("dependency", first), build("dependency", second))
    assert result.edits == (
        ("substitute", "node", 1, 1, "dog ⇒ cat"),
        ("delete", "node", 3, None, "loudly"),
        ("substitute", "edge", 1, 1, "barks —nsubj→ dog ⇒ barks —obj→ cat"),
        ("delete", "edge", 2, None, "barks —advmod→ loudly"),
    )
    assert result[:4] == (4, 4, True, pytest.approx(1 - 4 / 12))


@pytest.mark.parametrize("restarts", [0, 40], ids=["programme alone", "with local search"])
@pytest.mark.parametrize("seed", range(30))
def test_small_graphs_agree_with_brute_force(seed, restarts, monkeypatch):
    monkeypatch.setattr(matching, "_RESTARTS", restarts)
    random = np.random.default_rng(seed)
    first, second = (labelled_graph(random, *random.integers([1, 0], [6, 10])) for _ in "12")
    result = edit_distance(first, second, seconds=60)
    assert (result.distance, result.exact) == (brute_force(first, second), True)
    assert_edits_give_the_second_graph(first, second, result)
    hurried = edit_distance(first, second, seconds=1e-9)
    assert hurried.lower_bound <= result.distance <= hurried.distance
    assert_edits_give_the_second_graph(first, second, hurried)


@pytest.mark.parametrize(("size", "edges"), [(30, 70), (600, 1200)])
def test_a_hard_pair_stops_in_time_and_is_marked_as_a_bound(size, edges):
    random = np.random.default_rng(0)
    first, second = (labelled_graph(random, size, edges) for _ in "12")
    started = time.process_time()
    result = edit_distance(first, second, seconds=0.6)
    assert time.process_time() - started < 1.5
    assert not result.exact
    assert result.lower_bound < result.distance
    assert_edits_give_the_second_graph(first, second, result)


def test_empty_and_oversized_graphs():
    empty, pair = build("cooccurrence", document("!")), graph_of(2, [(0, 1, "r", 1, True)])
    assert edit_distance(empty, empty)[:4] == (0, 0, True, 1)
    assert edit_distance(empty, pair)[:4] == edit_distance(pair, empty)[:4] == (3, 3, True, 0)
    with pytest.raises(InputError, match="601 nodes"):
        edit_distance(pair, graph_of(601, []))
