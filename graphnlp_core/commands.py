"""What each command does. Each returns its output, and imports only what it runs."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from graphnlp_core import constructions, serving
from graphnlp_core.annotation import annotate_texts
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Layer
from graphnlp_core.errors import InputError
from graphnlp_core.exports import export
from graphnlp_core.formats.conllu import write_conllu
from graphnlp_core.formats.samples import sample_corpus
from graphnlp_core.formats.tables import write_csv
from graphnlp_core.formats.texts import Texts, read_file, read_texts
from graphnlp_core.learning.archive import run_arrays
from graphnlp_core.learning.frames import Run, Scores, Setup
from graphnlp_core.learning.settings import EmbeddingSettings, LearningSettings, default_start
from graphnlp_core.learning.tables import TABLES, table_settings


def _report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _annotated(texts: Texts, arguments: Namespace, layers: Iterable[Layer]) -> Corpus:
    return annotate_texts(texts, arguments.language, arguments.annotator, layers)


def _options(name: str, arguments: Namespace) -> dict[str, object]:
    """An option that holds a file's contents is given here by its path."""

    def holds_a_file(key: str) -> bool:
        member, _, own = key.rpartition(".")  # a hybrid's options name their construction
        return "suffixes" in constructions.CONSTRUCTIONS[member or name].options.fields().get(
            own, {}
        )

    def contents(path: str) -> str:
        if not (content := read_file(Path(path))).strip():
            raise InputError(f"{path} is empty.")  # or it would pass for no file at all
        return content

    return {k: contents(v) if holds_a_file(k) else v for k, v in arguments.option}


def _start(texts: Texts, arguments: Namespace, degree: int) -> tuple[str, Mapping[str, object]]:
    """The construction that was named, or else the usual one for this input."""
    if arguments.construction:
        return arguments.construction, _options(arguments.construction, arguments)
    name, options = default_start(texts.labels is not None, len(texts.texts), degree)
    return name, options | _options(name, arguments)


def serve(arguments: Namespace) -> str:
    """Start the app."""
    serving.serve(arguments.host, arguments.port, arguments.shared)
    return ""


def fetch(arguments: Namespace) -> str:
    """Download models, or compile UMAP ahead of its first use."""
    for name in arguments.names or ["umap"]:
        if name == "umap":
            from graphnlp_core.analysis.projection import warm_up

            _report("Compiling UMAP. The first time, this takes a minute or two.")
            warm_up()
        else:
            _download(name)
    return ""


def _download(name: str) -> None:
    from tqdm import tqdm

    from graphnlp_core import fetching

    download = fetching.plan(name)
    size = download.size()
    _report(
        f"{download.title}: {f'{size / 1e6:,.1f} MB' if size is not None else 'size not reported'}"
    )
    with tqdm(total=size, unit="B", unit_scale=True, disable=None, leave=False) as bar:
        for received in fetching.fetch(download):
            bar.update(received - bar.n)
    _report(f"Saved in {download.folder}.")


def annotate(arguments: Namespace) -> str:
    """Print a text's annotation as CoNLL-U."""
    return write_conllu(_annotated(read_texts(*arguments.files), arguments, Layer))


def build(arguments: Namespace) -> str:
    """Print a text's graph."""
    name, options = arguments.construction, _options(arguments.construction, arguments)
    layers = constructions.layers_needed(name, **options)
    corpus = _annotated(read_texts(*arguments.files), arguments, layers)
    graph = constructions.build(name, corpus, **options)
    if not len(graph.edges):
        _report(f"The graph has no edges. {graph.why_empty}")
    return export(graph, arguments.format)


def _learning(arguments: Namespace) -> Iterator[object]:
    changes = {"seed": arguments.seed, **dict(arguments.setting)}
    if (not arguments.files) == (arguments.dataset is None):
        raise InputError("Give either FILE or --dataset NAME.")
    if arguments.dataset in TABLES:
        if arguments.construction or arguments.option:
            raise InputError("A table starts from its nearest neighbours, so it takes no -c or -o.")
        settings = table_settings(arguments.dataset, **changes)

        from graphnlp_core.learning.graph_learning import learn_table

        return learn_table(arguments.dataset, settings)
    settings = LearningSettings.parse(changes)
    texts = read_texts(*arguments.files) if arguments.files else sample_corpus(arguments.dataset)
    name, options = _start(texts, arguments, settings.degree)
    corpus = _annotated(texts, arguments, constructions.layers_needed(name, **options))

    from graphnlp_core.learning import graph_learning

    return graph_learning.learn(corpus, name, options, settings)


def _save(path: Path, contents: bytes) -> None:
    try:
        path.write_bytes(contents)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def learn(arguments: Namespace) -> str:
    """Learn a graph, and print the scores as JSON."""
    for path in filter(None, (arguments.arrays, arguments.animation)):
        if path.is_dir() or not path.parent.is_dir():  # found out now, and not after training
            raise InputError(f"Cannot write {path}: give a file in a folder that exists.")
    records = []
    for record in _learning(arguments):
        records.append(record)
        if isinstance(record, Setup):
            _report(record.statement)
        elif isinstance(record, Scores):
            _report(f"epoch {record.epoch}: training loss {record.training_loss:.4f}")
    run = Run.of(records)
    if arguments.arrays:
        _save(arguments.arrays, run_arrays(run))
    if arguments.animation:
        from graphnlp_core.drawing.animation import animation_html

        _save(arguments.animation, animation_html([run]).encode())
    assert run.result is not None
    assert run.control is not None
    scores, control = run.result.scores, run.control.final
    found = {
        "accuracy": scores.accuracy,
        "seconds": round(run.result.seconds, 3),
        "iterations": len(run.result.checkpoint.frames),
        "epochs": run.result.epochs,
        "training_loss": scores.training_loss,
        "held_out_loss": scores.held_out_loss,
        "control_accuracy": control.accuracy,
        "control_held_out_loss": control.held_out_loss,
        "nodes": len(run.setup.names),
        "anchors": run.setup.anchors,
        "device": run.setup.device,
    }
    return json.dumps({key: value for key, value in found.items() if value is not None}) + "\n"


def embed(arguments: Namespace) -> str:
    """Train a GNN, and print the UMAP of its last layer as CSV."""
    settings = EmbeddingSettings.parse({"seed": arguments.seed, **dict(arguments.setting)})
    texts = read_texts(*arguments.files)
    name, options = _start(texts, arguments, LearningSettings().degree)
    corpus = _annotated(texts, arguments, constructions.layers_needed(name, **options))
    graph = constructions.build(name, corpus, **options)

    from graphnlp_core.analysis.projection import project_layers
    from graphnlp_core.learning import embedding

    *_, result = embedding.embed(graph, arguments.layer, settings)
    assert isinstance(result, embedding.Embedding)
    _report(result.summary)
    _report("Projecting. UMAP's first run on a machine compiles for a minute or two.")
    *_, projection = project_layers(result.layers, settings.seed)
    if projection.note:
        _report(projection.note)
    rows = zip(graph.nodes.ids, graph.nodes.labels, *projection.points.T, strict=True)
    return write_csv(["node", "label", "x", "y"], rows)
