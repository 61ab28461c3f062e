"""Recipe for the English tokeniser, multi-word and lemma models, with Stanza's own trainers."""

import contextlib
import shutil
from collections import Counter, defaultdict
from pathlib import Path

from stanza.models import lemmatizer, mwt_expander, tokenizer
from stanza.models.common.doc import Sentence
from stanza.utils.datasets import prepare_tokenizer_data
from stanza.utils.datasets.contract_mwt import contract_mwt

from training.treebanks import as_conllu, raw_text, read_sentences, recipe_arguments


def lemma_table(sentences: list[Sentence]) -> str:
    """Lists each word and tag once, with its commonest lemma: unseen words are like rare ones."""
    lemmas: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word in (word for sentence in sentences for word in sentence.words):
        if word.lemma not in (None, "_") and "Typo=Yes" not in (word.feats or ""):
            lemmas[word.text, word.upos][word.lemma] += 1
    # Stanza's fallback for a known word under a new tag is the first entry it meets.
    by_frequency = sorted(lemmas.items(), key=lambda entry: -entry[1].total())
    return "".join(
        f"1\t{text}\t{seen.most_common(1)[0][0]}\t{tag}\t_\t_\t0\troot\t_\t_\n\n"
        for (text, tag), seen in by_frequency
    )


def write_split(split: str, sentences: list[Sentence]) -> None:
    Path(f"{split}.txt").write_text(raw_text(sentences), encoding="utf-8")
    Path(f"{split}.conllu").write_text(as_conllu(sentences), encoding="utf-8")
    Path(f"{split}.lemmas").write_text(lemma_table(sentences), encoding="utf-8")
    prepare_tokenizer_data.main(
        f"{split}.txt {split}.conllu -o ./{split}.labels -m {split}.mwt.json".split()
    )
    contract_mwt(f"{split}.conllu", f"{split}.tokens")


TRAINERS = {
    "tokenize": (
        tokenizer,
        "--txt_file train.txt --label_file train.labels --mwt_json_file train.mwt.json"
        " --dev_txt_file dev.txt --dev_label_file dev.labels --dev_conll_gold dev.conllu"
        " --conll_file dev.predicted --lang en --max_seqlen 200 --steps 5000 --eval_steps 500",
    ),
    "mwt": (
        mwt_expander,
        "--train_file train.conllu --eval_file dev.tokens --gold_file dev.conllu"
        " --output_file dev.predicted --lang en --hidden_dim 48 --num_epoch 8",
    ),
    "lemma": (
        lemmatizer,
        "--train_file train.lemmas --eval_file dev.lemmas --output_file dev.predicted"
        " --hidden_dim 128 --dropout 0.3 --emb_dropout 0.2 --pos_dropout 0.1 --lr 0.002"
        " --num_epoch 12 --decay_epoch 5 --lr_decay 0.6",
    ),
}


def main() -> None:
    parser = recipe_arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=list(TRAINERS), default=list(TRAINERS))
    arguments = parser.parse_args()
    data, output = arguments.data.resolve(), arguments.output.resolve()
    arguments.work.mkdir(parents=True, exist_ok=True)
    # Stanza saves its arguments inside each model, so every path it sees is relative.
    with contextlib.chdir(arguments.work):
        for split in ("train", "dev"):
            write_split(
                split, read_sentences(data, "ewt", split) + read_sentences(data, "gum", split)
            )
        for name in arguments.only:
            trainer, options = TRAINERS[name]
            trainer.main(
                f"{options} --shorthand en_bundled --save_dir . --save_name {name}.pt".split()
            )
            shutil.copyfile(f"{name}.pt", output / f"{name}.pt")


if __name__ == "__main__":
    main()
