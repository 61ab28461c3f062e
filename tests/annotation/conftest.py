"""Tiny models from Stanza's own trainers, and a hub that serves them."""

import contextlib
import dataclasses
import json
import shutil

import pytest
import torch
from stanza.models import ner_tagger, parser, tagger
from stanza.resources import common
from stanza.utils.pretrain.convert_pretrain import convert_pretrain
from transformers import BertConfig, BertModel

from graphnlp_core import encoder
from graphnlp_core.annotation.pipeline import BUNDLED_FOLDER
from graphnlp_core.runtime.cache import Cache
from tests import hub as stand_in

TREEBANK = """\
1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_
2\tchase\tchase\tVERB\tVBP\tTense=Pres\t0\troot\t_\t_
3\tcats\tcat\tNOUN\tNNS\tNumber=Plur\t2\tobj\t_\t_

"""
NAMES = [{"text": w, "ner": t} for w, t in (("Dogs", "O"), ("chase", "O"), ("cats", "S-PREY"))]
TINY = (
    "--shorthand en_tiny --no_char --hidden_dim 16 --max_steps 60 --eval_interval 60 --lr 0.02"
    " --dropout 0 --word_dropout 0 --num_layers 1 --save_dir . --cpu"
)
SYNTAX = (
    f"{TINY} --train_file tiny.conllu --eval_file tiny.conllu --lang en --no_pretrain"
    " --deep_biaff_hidden_dim 16"
)


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("transformer")
    torch.manual_seed(0)
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 8}
    BertModel(BertConfig(**sizes)).save_pretrained(folder)
    shutil.copy(encoder.FOLDER / "tokenizer.json", folder)
    return folder


def save_coreference_model(transformer, path):
    """Untrained, with a LoRA adapter as the official one has, and biased to link every word."""
    from stanza.models.coref.config import Config
    from stanza.models.coref.model import CorefModel

    defaults = {str: "", int: 4, float: 0.1, bool: False}
    settings = {field.name: defaults.get(field.type) for field in dataclasses.fields(Config)}
    settings |= {"device": "cpu", "bert_model": str(transformer), "bert_window_size": 64}
    settings |= {"lora": True, "lora_target_modules": ["query"], "lora_modules_to_save": []}
    settings |= {"tokenizer_kwargs": {}, "n_hidden_layers": 1, "sp_embedding_size": 64}
    model = CorefModel(config=Config(**settings), build_optimizers=False)
    torch.nn.init.constant_(model.a_scorer.out.bias, 100)
    model.save_weights(str(path), save_optimizers=False)


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory, tiny_transformer):
    """The file of each processor."""
    folder = tmp_path_factory.mktemp("stanza")
    (folder / "tiny.conllu").write_text(TREEBANK * 10)
    (folder / "tiny.json").write_text(json.dumps([NAMES] * 10))
    (folder / "vectors.txt").write_text("dogs 1 0 0\nchase 0 1 0\ncats 0 0 1\n")
    with contextlib.chdir(folder):
        convert_pretrain("vectors.txt").save("pretrain.pt")
        tagger.main(f"{SYNTAX} --save_name pos.pt".split())
        parser.main(f"{SYNTAX} --save_name depparse.pt --optim adam".split())
        files = "--train_file tiny.json --eval_file tiny.json --wordvec_pretrain_file pretrain.pt"
        ner_tagger.main(f"{TINY} {files} --word_emb_dim 3 --optim adam --save_name ner.pt".split())
    save_coreference_model(tiny_transformer, folder / "coref.pt")
    bundled = {name: BUNDLED_FOLDER / f"{name}.pt" for name in ("tokenize", "mwt", "lemma")}
    trained = "pos", "depparse", "ner", "pretrain", "coref"
    return bundled | {name: folder / f"{name}.pt" for name in trained}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Points every download at the stand-in, and every model folder into `tmp_path`."""
    with stand_in.hub() as server:
        monkeypatch.setattr(common, "DEFAULT_RESOURCES_URL", server.address)
        pattern = server.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", pattern)
        monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "stanza"))
        monkeypatch.setenv("GRAPHNLP_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("graphnlp_core.runtime.cache.CACHE", Cache(10**7))
        yield server
