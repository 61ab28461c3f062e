import io
from itertools import islice, product

import numpy as np
import pytest
import torch

from graphnlp_core import Corpus, Layer, annotate, annotate_corpus, build, limits
from graphnlp_core.constructions import CONSTRUCTIONS
from graphnlp_core.errors import InputError
from graphnlp_core.formats.samples import sample_corpus
from graphnlp_core.learning.archive import run_arrays
from graphnlp_core.learning.frames import Checkpoint, Progress, Run
from graphnlp_core.learning.graph_learning import learn, learn_table
from graphnlp_core.learning.masked_words import hidden_view, masked_words_task
from graphnlp_core.learning.node_labels import split_labels, with_splits
from graphnlp_core.learning.settings import LearningSettings
from graphnlp_core.learning.start import start_on_words
from graphnlp_core.learning.tables import TABLES, load_rows, table_settings
from tests.helpers import document

CPU = torch.device("cpu")
SENTENCE = "The old ferry carried the farmers and their sheep to the island."


def run(source, construction=None, **settings):
    return Run.of(learn(source, construction, None, LearningSettings(**settings)))


def starting(name):
    return lambda corpus: start_on_words(build(name, corpus), [])


@pytest.fixture(scope="module")
def topics():
    texts = sample_corpus("topics")
    return annotate_corpus(texts.texts, texts.labels, layers=[Layer.WORDS])


def links(frame):
    return {(i, j) for i, j in zip(*frame.learned.nonzero(), strict=True) if i < j}


def test_held_out_loss_beats_a_frozen_learner(page_of_text):
    def mean_loss(**settings):
        return np.mean(
            [run(page_of_text, seed=s, **settings).scores[-1].held_out_loss for s in range(3)]
        )

    assert mean_loss() < mean_loss(learner_rate=0) - 0.02


@pytest.mark.parametrize("name", ["cooccurrence", "similarity"])
def test_a_hidden_word_leaves_no_trace_in_the_input(name):
    views = []
    for word in ("dog", "elephants"):
        corpus = Corpus.of(document(f"the {word} barked at the dog", "a dog ran"))
        spellings = torch.ones(9, 4)
        spellings[1] = len(word)
        views.append(hidden_view(corpus, [1], starting(name), spellings))
    torch.testing.assert_close(*map(vars, views), atol=0, rtol=0)


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_hidden_words_have_no_starting_edges_and_held_out_ones_are_never_targets(
    name, page_of_text
):
    query = "; ".join(f"SELECT name, age FROM people WHERE id = {n}" for n in range(9))
    text = annotate(query) if name == "sql" else page_of_text
    task = masked_words_task(Corpus.of(text), starting(name), 0, CPU)
    held_out = task.held_out().scored
    assert not any(torch.isin(view().scored, held_out).any() for view in task.training)
    assert torch.equal(task.held_out().start[held_out], torch.eye(len(task.targets))[held_out])
    linked = abs(build(name, text).on_words())
    is_linked = (linked + linked.T).sum(axis=1)[held_out.numpy()] > 0
    assert ((task.shown.start[held_out].count_nonzero(dim=1) > 1).numpy() == is_linked).all()


@pytest.mark.parametrize("name", ["dependency", "similarity"])
def test_a_single_sentence_changes_visibly_and_stays_sparse(name):
    gained = []
    for seed in range(3):  # one run's count turns on rounding, so it differs between machines
        setup, (first, *_, last), scores, *_ = run(annotate(SENTENCE), name, seed=seed)
        before, after = links(first.frames[0]), links(last.frames[0])
        assert len(before) == len(after) == 13  # a mean degree of 2
        assert scores[-1].training_loss < scores[0].training_loss / 2
        gained.append(len(after - before))
    assert np.mean(gained) >= 3
    assert scores[-1].held_out_loss is None
    assert "none are held out" in setup.statement


def test_every_epoch_is_reported_so_that_a_long_run_can_stop():
    records = learn(annotate(SENTENCE), settings=LearningSettings(epochs=40))
    assert {record.epoch for record in records if isinstance(record, Progress)} == set(range(41))


def test_a_seed_repeats_a_run():
    first, again, other = (
        run(annotate(SENTENCE), epochs=3, seed=s).result.scores for s in (1, 1, 2)
    )
    assert first.training_loss == again.training_loss != other.training_loss


def test_the_learned_graph_is_the_last_matrix():
    done = run(annotate(SENTENCE), epochs=2)
    mixed = done.checkpoints[-1].frames[-1].mixed(done.setup.start).toarray()
    np.fill_diagonal(mixed, 0)
    np.testing.assert_allclose(
        done.learned_graph().adjacency().toarray(), (mixed + mixed.T) / 2, atol=1e-6
    )


def test_only_the_starting_graphs_edges_are_called_starting():
    relations = run(annotate(SENTENCE), epochs=2, delete_edges=1).learned_graph().edges.relations
    assert set(relations) == {"learned"}
    assert (
        run(annotate(SENTENCE), epochs=2).learned_graph().edges.relations.tolist().count("starting")
        == 12
    )


def test_a_labelled_corpus_is_classified_from_a_few_labels(topics):
    setup, *_, result, control = run(topics)
    assert "shown 24 labels, and 72 others are held out" in setup.statement
    assert result.scores.accuracy > max(0.8, control.final.accuracy)
    assert with_splits(topics, 0, most=2).splits.count("train") == 4 * 2


def test_labels_that_shaped_a_learned_graph_are_never_held_out_on_it():
    corpus = Corpus(tuple(document(f"text {number}") for number in range(16)), ("a", "b") * 8)
    shown = split_labels(corpus, 1, CPU).training
    assert torch.isin(shown, split_labels(corpus, 2, CPU).held_out).any()
    graph = Run.of(learn(corpus, settings=LearningSettings(epochs=1, seed=1))).learned_graph()
    assert not torch.isin(shown, split_labels(graph.corpus, 2, CPU).held_out).any()


def test_given_splits_are_followed():
    labels, splits = ("a", "b", None, "a", "b"), ("train", "train", "test", "dev", "test")
    split = split_labels(Corpus((document("x"),) * 5, labels, splits), 0, CPU)
    assert [own.tolist() for own in split[2:5]] == [[0, 1], [4], [3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [("a b", "at least 4"), ("a a a a a", "same"), ("a b " * 16_000, "limit is 30,000")],
    ids=len,
)
def test_unusable_texts_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        run(document(text), "cooccurrence")


def test_the_first_frame_comes_before_the_hidden_views_are_encoded():
    _, first = islice(learn(annotate(SENTENCE)), 2)
    assert isinstance(first, Checkpoint)
    assert first.epoch == 0


def choices(name):
    return LearningSettings.fields()[name]["enum"]


@pytest.mark.parametrize(
    ("metric", "paradigm"), list(product(choices("metric"), choices("paradigm")))
)
def test_the_parts_combine_freely(metric, paradigm):
    text = annotate(SENTENCE)
    others = product(choices("sparsifier"), choices("start_use"), [0, 5])
    for sparsifier, start_use, anchors in list(others)[choices("paradigm").index(paradigm) :: 3]:
        settings = {"sparsifier": sparsifier, "start_use": start_use, "anchors": anchors}
        done = run(text, metric=metric, paradigm=paradigm, epochs=1, add_edges=0.5, **settings)
        assert np.isfinite(done.result.scores.training_loss)
        for frame in done.checkpoints[-1].frames:
            assert frame.blend.sum(axis=1).max() < 1.001
            assert np.isfinite(frame.points).all()


def test_learning_repairs_noise_that_ruins_the_fixed_graph():
    def wine(**noise):
        settings = table_settings("wine", epochs=40, patience=0, start_share=0.2, **noise)
        return Run.of(learn_table("wine", settings))

    clean, noisy = wine(), wine(delete_edges=0.9, add_edges=3)
    assert noisy.control.final.same_class < 0.4 < 0.9 < clean.control.final.same_class
    assert noisy.result.scores.accuracy > noisy.control.final.accuracy + 0.2
    assert noisy.result.scores.restored > 2 * noisy.result.scores.copied


def test_the_share_within_classes_is_that_of_the_learned_weights(topics):
    done = run(topics, epochs=2, paradigm="joint")
    weights, labels = done.checkpoints[-1].frames[0].blend.toarray(), np.array(topics.labels)
    np.fill_diagonal(weights, 0)
    expected = weights[labels[:, None] == labels].sum() / weights.sum()
    assert done.result.scores.same_class == pytest.approx(expected, abs=1e-4)


def test_a_large_input_gets_anchors_and_no_square_matrix(topics, monkeypatch):
    monkeypatch.setattr(limits, "DENSE_NODES", 50)
    monkeypatch.setattr("graphnlp_core.learning.settings._ANCHORS", 40)
    with torch.profiler.profile(record_shapes=True) as profile:
        done = run(topics, epochs=2)
    summed = [event.input_shapes[0] for event in profile.events() if event.name == "aten::sum"]
    assert [96, 40] in summed
    assert [96, 96] not in summed
    assert len(set(done.result.learned.nonzero()[1])) <= done.setup.anchors == 40


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("wine", [10, 148, 20]), ("cancer", [10, 539, 20]), ("digits", [50, 1647, 100])],
)
def test_tables_have_the_papers_splits(name, sizes):
    rows = load_rows(TABLES[name])
    assert [len(split) for split in rows.splits] == sizes
    assert len(np.unique(np.concatenate(rows.splits))) == sum(sizes)
    assert (rows.nearest.sum(axis=0) == TABLES[name].neighbours).all()


def test_wine_is_learned_and_exported():
    done = Run.of(learn_table("wine", table_settings("wine", patience=30)))
    assert done.result.scores.accuracy > 0.9
    assert done.result.epochs == done.checkpoints[-1].epoch + 30
    arrays = np.load(io.BytesIO(run_arrays(done)), allow_pickle=False)
    last, whole = np.zeros((2, 178, 178))
    cells = arrays["mixed_cells"]
    own = cells[:, 0] == len(arrays["frames"]) - 1
    last[*cells[own, 1:].T] = arrays["mixed_weights"][own]
    whole[*arrays["final_mixed_cells"][:, 1:].T] = arrays["final_mixed_weights"]
    recorded = np.ix_(arrays["recorded"], arrays["recorded"])
    assert last[recorded] == pytest.approx(whole[recorded], abs=1e-6)
    assert whole.sum() == pytest.approx(178, rel=1e-4)
    assert arrays["score_accuracy"].tolist() == [own.accuracy for own in done.scores]


def test_an_empty_starting_graph_is_owned_up_to_and_patience_needs_labels():
    text = annotate("The violins met the trumpets today.")
    assert "so it is empty" in run(text, "knowledge", epochs=1).setup.origin
    with pytest.raises(InputError, match="validation labels"):
        run(text, patience=3)
