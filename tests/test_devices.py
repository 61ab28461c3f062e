"""Compares the networks on a GPU and on the CPU. Needs neither Stanza nor a download."""

import pytest
import torch

from graphnlp_core import Corpus, Layer, build
from graphnlp_core.annotation.document_layers import discourse_tree, named_entities
from graphnlp_core.annotation.document_network import DocumentNetwork
from graphnlp_core.annotation.mention_pairs import mention_pairs
from graphnlp_core.annotation.network import EnglishNetwork
from graphnlp_core.annotation.parsing import parse_sentences
from graphnlp_core.annotation.reading import Reading
from graphnlp_core.layers import LAYERS
from graphnlp_core.learning.embedding import embed
from graphnlp_core.learning.frames import Run
from graphnlp_core.learning.graph_learning import learn
from graphnlp_core.learning.settings import EmbeddingSettings, LearningSettings
from graphnlp_core.runtime.device import available_devices, choose_device, use_device
from graphnlp_core.runtime.folders import ASSETS
from tests.helpers import HARBOUR, document

BEST = available_devices()[0]
SENTENCES = HARBOUR.split(".")[:8]
TEXT = document(*SENTENCES)


def parser_scores():
    network = EnglishNetwork.load(ASSETS / "english", choose_device())
    states = network([["Dogs", "chase", "cats"], ["Go"]])
    arcs = network.dependencies.arcs(states, torch.tensor([3, 1], device=states.device))
    spans = network.constituents(states, [3, 1])
    return [scores.softmax(dim=-1).cpu() for scores in (arcs[0, 1:4], spans)]


def document_scores():
    device = choose_device()
    below = EnglishNetwork.load(ASSETS / "english", device)
    network = DocumentNetwork.load(ASSETS / "english", below, device)
    sentences = [
        ["Ann", "saw", "the", "dog", "."],
        ["She", "fed", "it", "because", "it", "barked", "."],
    ]
    reading = Reading.of(below, parse_sentences(below, sentences, Layer), [0, 0], [0, 0])
    antecedents = network.coreference(reading, mention_pairs(reading))
    links = [link[0] or 0 for link in discourse_tree(network.discourse, reading)]
    entities = [entity[:2] for entity in named_entities(below, reading)]
    return [antecedents.sigmoid().cpu(), torch.tensor(links), torch.tensor(entities)]


def learning_losses():
    settings = LearningSettings(epochs=1, dropout=0, iterations=1)
    labelled = Corpus(tuple(map(document, SENTENCES)), ("a", "b") * 4)
    other = {"anchors": 6, "metric": "global-attention", "start_use": "hybrid", "learning_rate": 0}
    runs = (
        learn(TEXT, "cooccurrence", {}, settings),
        learn(labelled, settings=settings),
        learn(labelled, settings=settings.model_copy(update=other | {"learner_rate": 0})),
    )
    return [torch.tensor([point.training_loss for point in Run.of(run).scores]) for run in runs]


def layer_states():
    graph, states = build("cooccurrence", TEXT), []
    for layer in LAYERS:
        assert list(embed(graph, layer, EmbeddingSettings(epochs=1)))[-1].trained
        states.append(list(embed(graph, layer, EmbeddingSettings(epochs=0)))[-1].layers[-1])
    return states


COMPUTATIONS = pytest.mark.parametrize(
    "compute", [parser_scores, document_scores, learning_losses, layer_states]
)


@pytest.mark.gpu
@pytest.mark.skipif(BEST == "cpu", reason="needs a GPU")
@COMPUTATIONS
def test_the_gpu_agrees_with_the_cpu(compute):
    with use_device("cpu"):
        expected = compute()
    with use_device(BEST):
        torch.testing.assert_close(compute(), expected, atol=1e-2, rtol=1e-2)


def test_the_parsers_heads_make_their_tensors_on_the_models_device():
    """The meta device, like a GPU, refuses to be mixed with CPU tensors."""
    network = EnglishNetwork.load(ASSETS / "english", torch.device("cpu"))
    parser, phrases = network.dependencies.to("meta"), network.constituents.to("meta")
    states = torch.empty(2, 5, 384, device="meta")
    assert parser.arcs(states, torch.tensor([3, 1], device="meta")).shape == (2, 5, 5)
    assert len(phrases(states, [3, 1])) == 6 + 1


@COMPUTATIONS
def test_the_comparisons_themselves_repeat_on_the_cpu(compute):
    with use_device("cpu"):
        torch.testing.assert_close(compute(), compute())
