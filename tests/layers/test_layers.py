"""Each layer against its equation, written out with dense matrices."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core.layers import LAYERS
from graphnlp_core.layers.prepare import prepare
from tests.helpers import graph_of, random_graph

EDGES = [(0, 1, "r", 2, True), (1, 2, "r", 0.5, False), (0, 2, "r", 1, True)]
A = torch.tensor([[0, 2, 1, 0], [2, 0, 0.5, 0], [1, 0.5, 0, 0], [0, 0, 0, 0]])
LOOPED = A + torch.eye(4)


def gcn(layer, x):
    scale = LOOPED.sum(dim=1).rsqrt().diag()
    return scale @ LOOPED @ scale @ x @ layer.lin.weight.T + layer.bias


def gat(layer, x):
    heads = []
    for head, h in enumerate((x @ layer.lin.weight.T).chunk(2, dim=1)):
        scores = (h @ layer.att_dst[0, head]).unsqueeze(1) + h @ layer.att_src[0, head]
        scores = torch.nn.functional.leaky_relu(scores, 0.2).masked_fill(LOOPED == 0, -torch.inf)
        heads.append(scores.softmax(dim=1) @ h)
    return sum(heads) / 2 + layer.bias


def graphsage(layer, x):
    linked = (A > 0).float()
    return layer.lin_r(x) + layer.lin_l(linked @ x / linked.sum(dim=1, keepdim=True).clamp_min(1))


def ggnn(layer, x):
    return layer.rnn(A @ x @ layer.weight[0], x)


@pytest.mark.parametrize("equation", [gcn, gat, graphsage, ggnn])
def test_a_layer_follows_its_equation(equation):
    torch.manual_seed(0)
    layer, x = LAYERS[equation.__name__].make(5), torch.randn(4, 5)
    torch.testing.assert_close(
        layer(x, prepare(graph_of(4, EDGES))), equation(layer.convolution, x)
    )


@pytest.mark.parametrize("name", LAYERS)
def test_a_layer_reads_what_it_declares(name):
    torch.manual_seed(0)
    layer, x = LAYERS[name].make(5), torch.randn(4, 5)

    def output(relation, weight):
        return layer(x, prepare(graph_of(4, [(0, 1, relation, weight, True), *EDGES[1:]])))

    assert (not torch.allclose(output("r", 2), output("r", 7))) == LAYERS[name].reads_weights
    assert (not torch.allclose(output("r", 2), output("s", 2))) == LAYERS[name].reads_relations


@pytest.mark.parametrize("name", LAYERS)
@given(st.integers(0, 1000), st.integers(1, 6), st.integers(0, 12))
def test_any_graph_gives_finite_states(name, seed, size, edges):
    states = LAYERS[name].make(4)(torch.ones(size, 4), prepare(random_graph(seed, size, edges)))
    assert states.shape == (size, 4)
    assert states.isfinite().all()
