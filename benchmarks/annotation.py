"""Times the bundled annotator beside Stanza's default-size models, on the same texts in turn.

Stanza's official weights are not needed: its own trainers make models of the default sizes. They
are trained long enough to give tree-like scores, since its decoder is slow on random ones.
"""

import argparse
import contextlib
import logging
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import numpy as np
import stanza
from stanza.models import parser, tagger
from stanza.utils.pretrain.convert_pretrain import convert_pretrain

from benchmarks.texts import fresh_text
from graphnlp_core import Layer, annotate
from graphnlp_core.annotation.pipeline import BUNDLED_FOLDER, bundled_annotator
from graphnlp_core.formats.conllu import write_conllu
from graphnlp_core.runtime.device import choose_device, describe_device

SYNTAX = (Layer.TAGS, Layer.LEMMAS, Layer.DEPENDENCIES)
RUNS = {"A sentence": (20, 201), "A page": (300, 21), "20,000 words": (20_000, 3)}
_TRAINING = (
    "--train_file peer.conllu --eval_file peer.conllu --lang en --shorthand en_peer --max_steps 300"
    " --wordvec_pretrain_file vectors.pt --eval_interval 300 --save_dir ."
)


def _train_peer(folder: Path) -> None:
    document = annotate(fresh_text(3000), layers=SYNTAX)
    forms = sorted({word.form for word in document.words})
    vectors = np.random.default_rng(0).normal(size=(len(forms), 100))
    rows = (" ".join([form, *map(str, row)]) for form, row in zip(forms, vectors, strict=True))
    (folder / "vectors.txt").write_text("\n".join(rows), encoding="utf-8")
    convert_pretrain(str(folder / "vectors.txt")).save(str(folder / "vectors.pt"))
    (folder / "peer.conllu").write_text(write_conllu(document), encoding="utf-8")
    with contextlib.chdir(folder), contextlib.redirect_stdout(sys.stderr):
        tagger.main(f"{_TRAINING} --batch_size 8 --save_name pos.pt".split())
        parser.main(
            f"{_TRAINING} --batch_size 150 --optim adam --lr 0.002 --save_name depparse.pt".split()
        )


def peer_pipeline(folder: Path) -> stanza.Pipeline:
    """The tokeniser and lemmatiser are the bundled ones, which are Stanza's at its default size."""
    if not (folder / "depparse.pt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        _train_peer(folder)
    homes = dict.fromkeys(("tokenize", "mwt", "lemma"), BUNDLED_FOLDER)
    homes |= dict.fromkeys(("pos", "depparse"), folder)
    return stanza.Pipeline(
        "en",
        dir=str(BUNDLED_FOLDER),
        processors=",".join(homes),
        package=None,
        allow_unknown_language=True,
        download_method=None,
        device=str(choose_device()),
        logging_level="ERROR",
        pos_pretrain_path=str(folder / "vectors.pt"),
        depparse_pretrain_path=str(folder / "vectors.pt"),
        pos_batch_size=250,  # the defaults, in place of the small ones they were trained with
        depparse_batch_size=5000,
        **{f"{name}_model_path": str(home / f"{name}.pt") for name, home in homes.items()},
    )


def _excerpts(text: str) -> Callable[[int], tuple[int, str]]:
    """Returns a function that counts and gives a text's next sentences, to about so many words."""
    document = annotate(text, layers=[])

    def sentences() -> Iterator[tuple[int, str]]:
        while True:
            done = 0
            for sentence in document.sentences:
                yield len(sentence.words), text[done : sentence.words[-1].end]
                done = sentence.words[-1].end

    source = sentences()

    def excerpt(words: int) -> tuple[int, str]:
        parts: list[str] = []
        count = 0
        while not parts or (words > RUNS["A sentence"][0] and count < words):
            length, part = next(source)
            count, parts = count + length, [*parts, part]
        return count, "".join(parts).strip()

    return excerpt


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("work", type=Path, help="folder for the peer's models")
    arguments.add_argument("--text", type=Path, help="a long text; default: the samples, shuffled")
    given = arguments.parse_args()
    logging.getLogger("stanza").setLevel(logging.ERROR)  # importing its trainers made it talk
    excerpt = _excerpts(
        given.text.read_text(encoding="utf-8") if given.text else fresh_text(45_000)
    )
    # An annotator each, since a lemmatiser remembers the words that it has seen.
    some, every = (bundled_annotator(BUNDLED_FOLDER, choose_device()) for _ in range(2))
    contenders: dict[str, Callable[[str], object]] = {
        "Stanza": peer_pipeline(given.work),
        "Bundled, the same layers": lambda text: some.annotate([text], set(SYNTAX)),
        "Bundled, every layer": lambda text: every.annotate([text], set(Layer)),
    }
    for run in contenders.values():
        run(fresh_text(300))
    print(
        f"| Words a second on {describe_device()} | {' | '.join(contenders)} |\n|---|---|---|---|"
    )
    for name, (size, repeats) in RUNS.items():
        speeds: list[list[float]] = [[] for _ in contenders]
        turns = deque(zip(speeds, contenders.values(), strict=True))
        for _ in range(repeats):
            turns.rotate()  # whoever goes first pays for kernels of a new shape
            words, text = excerpt(size)
            for speed, run in turns:
                started = time.perf_counter()
                run(text)
                speed.append(words / (time.perf_counter() - started))
        peer, *rest = np.array(speeds)
        cells = [f"{median(own):,.0f} ({median(own / peer):.1f}×)" for own in rest]
        print(f"| {name} | {median(peer):,.0f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
