import pytest
import torch

from graphnlp_core.layers.prepare import SELF, UNKNOWN, prepare, prepare_adjacency
from tests.helpers import graph_of

GRAPH = graph_of(
    4, [(0, 1, "a", 1, True), (0, 1, "b", 2, False), (1, 2, "a", -5, True), (2, 2, "b", 4, False)]
)


def test_reverse_parallel_negative_and_self_edges():
    prepared = prepare(GRAPH)
    assert prepared.vocabulary == (UNKNOWN, SELF, "<reverse> a", "a", "b")
    expected = [[1, 3, 0, 0], [3, 1, 0, 0], [0, 0, 4, 0], [0, 0, 0, 1]]
    assert prepared.dense(prepared.with_loops).tolist() == expected
    assert prepared.neighbours.ends.tolist() == [[0, 1], [1, 0]]
    assert prepared.dense(prepared.normalised)[0].tolist() == pytest.approx([0.25, 0.75, 0, 0])


def test_without_reverse_edges_messages_go_from_source_to_target():
    prepared = prepare(GRAPH, reverse=False)
    matrix = prepared.dense(prepared.merged)
    assert (matrix[1, 0], matrix[0, 1]) == (3, 2)


def test_a_relation_unseen_in_training_is_unknown():
    prepared = prepare(GRAPH, reverse=False, vocabulary=(UNKNOWN, SELF, "a"))
    assert prepared.relations.tolist() == [2, 0, 0, 0]


def test_gradients_reach_a_learned_adjacency():
    adjacency = torch.tensor([[0.0, 3.0], [3.0, 0.0]], requires_grad=True)
    prepared = prepare_adjacency(adjacency)
    prepared.dense(prepared.normalised)[0, 0].backward()  # 1 / (1 + A_01)
    assert adjacency.grad[0, 1] == pytest.approx(-1 / 16)
