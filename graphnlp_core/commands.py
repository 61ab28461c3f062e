"""What each command does. Each returns its output, and imports only what it runs."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Mapping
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
from graphnlp_core.learning.settings import EmbeddingSettings, LearningSettings, default_start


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


def learn(arguments: Namespace) -> str:
    """Learn a graph with IDGL, and print the scores as JSON."""
    if (not arguments.files) == (arguments.dataset is None):
        raise InputError("Give either FILE or --dataset NAME.")
    settings = LearningSettings.parse({"seed": arguments.seed, **dict(arguments.setting)})
    texts = read_texts(*arguments.files) if arguments.files else sample_corpus(arguments.dataset)
    name, options = _start(texts, arguments, settings.degree)
    corpus = _annotated(texts, arguments, constructions.layers_needed(name, **options))

    from graphnlp_core.learning import graph_learning
    from graphnlp_core.learning.frames import Checkpoint, Setup

    started = time.perf_counter()
    for record in graph_learning.learn(corpus, name, options, settings):
        if isinstance(record, Setup):
            setup = record
            _report(setup.statement)
        elif isinstance(record, Checkpoint):
            last = record
            _report(f"epoch {last.epoch}: training loss {last.training_loss:.4f}")
    result = {
        "accuracy": last.accuracy,
        "seconds": round(time.perf_counter() - started, 3),
        "iterations": len(last.frames),
        "epochs": last.epoch,
        "training_loss": last.training_loss,
        "held_out_loss": last.held_out_loss,
        "nodes": len(setup.graph.nodes),
        "device": setup.device,
    }
    return json.dumps({key: value for key, value in result.items() if value is not None}) + "\n"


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
