"""Runs Stanza's own pipeline on tiny models from its own trainers, laid out as its hub has them."""

import contextlib
import json
import shutil
import socket

import pytest
import stanza
from stanza.models import parser, tagger

from graphnlp_core import Layer, annotate, build
from graphnlp_core.annotation import official
from graphnlp_core.annotation.adapter import to_document
from graphnlp_core.annotation.pipeline import BUNDLED_FOLDER
from graphnlp_core.errors import MissingLayerError, MissingModelError
from tests.helpers import SOURCE

TREEBANK = """\
1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_
2\tchase\tchase\tVERB\tVBP\tTense=Pres\t0\troot\t_\t_
3\tcats\tcat\tNOUN\tNNS\tNumber=Plur\t2\tobj\t_\t_

"""
TINY = (
    "--train_file tiny.conllu --eval_file tiny.conllu --lang en --shorthand en_tiny --no_pretrain"
    " --no_char --hidden_dim 16 --deep_biaff_hidden_dim 16 --num_layers 1 --max_steps 60"
    " --eval_interval 60 --lr 0.02 --dropout 0 --word_dropout 0 --save_name tiny.pt --cpu"
)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    (folder / "tiny.conllu").write_text(TREEBANK * 10)
    with contextlib.chdir(folder):
        tagger.main(f"{TINY} --save_dir en/pos".split())
        parser.main(f"{TINY} --save_dir en/depparse --optim adam".split())
    for name in ("tokenize", "mwt", "lemma"):
        (folder / "en" / name).mkdir()
        shutil.copy(BUNDLED_FOLDER / f"{name}.pt", folder / "en" / name / "tiny.pt")
    names = ["tokenize", "mwt", "pos", "lemma", "depparse"]
    english = {name: {"tiny": {}} for name in names}
    english |= {"lang_name": "English", "packages": {"default": dict.fromkeys(names, "tiny")}}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    return folder


def test_models_on_disk_annotate_with_no_network_call(models, monkeypatch):
    def refuse(*_):
        raise AssertionError("a connection was opened")

    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(models))
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    document = annotate("Dogs chase cats", annotator="stanza")
    assert [(w.lemma, w.upos, w.head, w.relation) for w in document.words] == [
        ("dog", "NOUN", 2, "nsubj"),
        ("chase", "VERB", 0, "root"),
        ("cat", "NOUN", 2, "obj"),
    ]
    assert build("dependency", document).origin.endswith("by Stanza's English models.")
    with pytest.raises(MissingLayerError, match="constituents"):
        build("constituency", document)
    assert official.installed_languages() == ["en"]


def test_a_failed_download_gives_a_message(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise ConnectionError

    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    monkeypatch.setattr(stanza.resources.common, "download_file", fail)
    with pytest.raises(MissingModelError, match="German models could not be downloaded"):
        official.download("de")
    assert official.installed_languages() == []


def test_words_that_are_not_in_the_text_share_their_tokens_span():
    rows = [
        {"id": (1, 2), "text": "del", "start_char": 0, "end_char": 3},
        {"id": 1, "text": "de"},
        {"id": 2, "text": "el"},
        {"id": 3, "text": "mar", "start_char": 4, "end_char": 7},
    ]
    parsed = stanza.Document([rows], "del mar")
    document = to_document(parsed, "del mar", "es", {Layer.WORDS: SOURCE}, ())
    assert [word[:3] for word in document.words] == [("de", 0, 3), ("el", 0, 3), ("mar", 4, 7)]
