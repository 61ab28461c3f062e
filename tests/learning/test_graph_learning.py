from functools import partial

import numpy as np
import pytest
import torch

from graphnlp_core import Corpus, Layer, annotate, annotate_corpus, build
from graphnlp_core.constructions import CONSTRUCTIONS
from graphnlp_core.errors import InputError
from graphnlp_core.formats.samples import sample_corpus
from graphnlp_core.learning.frames import Progress, Run
from graphnlp_core.learning.graph_learning import learn
from graphnlp_core.learning.masked_words import hidden_view, masked_words_task
from graphnlp_core.learning.node_labels import split_labels
from graphnlp_core.learning.settings import LearningSettings
from tests.helpers import document

CPU = torch.device("cpu")
SENTENCE = "The old ferry carried the farmers and their sheep to the island."


def run(source, construction=None, **settings):
    setup, checkpoints = Run.of(learn(source, construction, None, LearningSettings(**settings)))
    return [setup, *checkpoints]


def links(frame):
    return {(i, j) for i, j in zip(*frame.learned.nonzero(), strict=True) if i < j}


def test_held_out_loss_beats_a_frozen_learner(page_of_text):
    def mean_loss(**settings):
        return np.mean([run(page_of_text, seed=s, **settings)[-1].held_out_loss for s in range(3)])

    assert mean_loss() < mean_loss(learner_rate=0) - 0.02


@pytest.mark.parametrize("name", ["cooccurrence", "similarity"])
def test_a_hidden_word_leaves_no_trace_in_the_input(name):
    views = []
    for word in ("dog", "elephants"):
        corpus = Corpus.of(document(f"the {word} barked at the dog", "a dog ran"))
        spellings = torch.ones(9, 4)
        spellings[1] = len(word)
        views.append(hidden_view(corpus, [1], partial(build, name), spellings))
    assert all(torch.equal(a, b) for a, b in zip(*views, strict=True))


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_hidden_words_have_no_starting_edges_and_held_out_ones_are_never_targets(
    name, page_of_text
):
    query = "; ".join(f"SELECT name, age FROM people WHERE id = {n}" for n in range(9))
    text = annotate(query) if name == "sql" else page_of_text
    task = masked_words_task(Corpus.of(text), partial(build, name), 0, CPU)
    held_out = task.held_out.scored
    assert not any(torch.isin(view.scored, held_out).any() for view in task.training)
    assert torch.equal(task.held_out.start[held_out], torch.eye(len(task.targets))[held_out])
    linked = abs(build(name, text).on_words())
    is_linked = (linked + linked.T).sum(axis=1)[held_out.numpy()] > 0
    assert ((task.shown.start[held_out].count_nonzero(dim=1) > 1).numpy() == is_linked).all()


@pytest.mark.parametrize("name", ["dependency", "similarity"])
def test_a_single_sentence_changes_visibly_and_stays_sparse(name):
    gained = []
    for seed in range(3):  # one run's count turns on rounding, so it differs between machines
        setup, first, *_, last = run(annotate(SENTENCE), name, seed=seed)
        before, after = links(first.frames[0]), links(last.frames[0])
        assert len(before) == len(after) == 13  # a mean degree of 2
        assert last.training_loss < first.training_loss / 2
        gained.append(len(after - before))
    assert np.mean(gained) >= 3
    assert last.held_out_loss is None
    assert "none are held out" in setup.statement


def test_every_epoch_is_reported_so_that_a_long_run_can_stop():
    records = learn(annotate(SENTENCE), settings=LearningSettings(epochs=40))
    assert [record.epoch for record in records if isinstance(record, Progress)] == list(range(41))


def test_a_seed_repeats_a_run():
    first, again, other = (run(annotate(SENTENCE), epochs=3, seed=s)[-1] for s in (1, 1, 2))
    assert first.training_loss == again.training_loss != other.training_loss


def test_the_learned_graph_is_the_last_matrix():
    setup, *_, last = run(annotate(SENTENCE), epochs=2)
    mixed = setup.mixed(last.frames[-1]).toarray()
    np.fill_diagonal(mixed, 0)
    np.testing.assert_allclose(
        Run(setup, [last]).learned_graph().adjacency().toarray(), (mixed + mixed.T) / 2
    )


def test_a_labelled_corpus_is_classified_from_a_few_labels():
    texts = sample_corpus("topics")
    setup, *_, last = run(annotate_corpus(texts.texts, texts.labels, layers=[Layer.WORDS]))
    assert "shown 24 labels, and 72 others are held out" in setup.statement
    assert last.accuracy > 0.8


def test_labels_that_shaped_a_learned_graph_are_never_held_out_on_it():
    corpus = Corpus(tuple(document(f"text {number}") for number in range(16)), ("a", "b") * 8)
    shown = split_labels(corpus, 1, CPU).training
    assert torch.isin(shown, split_labels(corpus, 2, CPU).held_out).any()
    graph = Run.of(learn(corpus, settings=LearningSettings(epochs=1, seed=1))).learned_graph()
    assert not torch.isin(shown, split_labels(graph.corpus, 2, CPU).held_out).any()


def test_given_splits_are_followed():
    labels, splits = ("a", "b", None, "a", "b"), ("train", "train", "test", "dev", "test")
    split = split_labels(Corpus((document("x"),) * 5, labels, splits), 0, CPU)
    assert (split.training.tolist(), split.held_out.tolist()) == ([0, 1], [4])


@pytest.mark.parametrize(
    ("text", "message"),
    [("a b", "at least 4"), ("a a a a a", "same"), ("a b " * 800, "limit is 1,500")],
    ids=len,
)
def test_unusable_texts_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        run(document(text), "cooccurrence")
