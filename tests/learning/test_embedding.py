import numpy as np
import pytest
import torch

from graphnlp_core import build
from graphnlp_core.layers import LAYERS
from graphnlp_core.layers.prepare import prepare
from graphnlp_core.learning.embedding import embed
from graphnlp_core.learning.link_prediction import LinkPrediction
from graphnlp_core.learning.settings import EmbeddingSettings
from tests.helpers import graph_of, random_graph


def result(graph, layer="gcn", **settings):
    return list(embed(graph, layer, EmbeddingSettings(**settings)))[-1]


@pytest.mark.parametrize("layer", LAYERS)
def test_training_predicts_held_out_links(layer, page_of_text):
    graph = build("dependency", page_of_text)
    embedding = result(graph, layer)
    assert [rows.shape for rows in embedding.layers] == [
        (len(graph.nodes), w) for w in (384, 64, 64)
    ]
    assert embedding.trained
    assert embedding.scores["AUC"] > 0.65
    assert embedding.untrained_scores == result(graph, layer, epochs=0).scores != embedding.scores


def test_predicted_and_held_out_links_carry_no_message():
    torch.manual_seed(0)
    links, heard = LinkPrediction(prepare(random_graph(0, 40, 120))), []

    def model(features, graph):
        low, high = graph.edges.ends.sort(dim=0).values
        heard.append(set((low * 40 + high)[low != high].tolist()))
        return [features]

    links.held_out_auc(model, torch.randn(40, 3))
    links.loss(model, torch.randn(40, 3))
    in_testing, in_training = heard
    assert len(links.held_out) > 5
    assert in_testing.isdisjoint(links.held_out.tolist())
    assert in_training < in_testing


@pytest.mark.parametrize(("size", "edges"), [(1, []), (3, []), (2, [(0, 1, "r", 1, True)])])
def test_a_graph_with_nothing_to_predict_says_it_is_untrained(size, edges):
    embedding = result(graph_of(size, edges))
    assert not embedding.trained
    assert embedding.statement.startswith("Untrained")
    assert np.isfinite(embedding.layers[-1]).all()


def test_a_seed_repeats_a_run():
    graph = random_graph(0, 10, 12)
    first, again, other = (result(graph, epochs=3, seed=seed).layers[-1] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
