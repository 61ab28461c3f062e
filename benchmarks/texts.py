"""Texts for timing, each different, so that no cache can answer."""

import itertools
import random
import re

from graphnlp_core.algorithms.lexicon import load_dictionary
from graphnlp_core.formats.samples import sample_corpus, samples

_SEEDS = itertools.count()


def fresh_text(words: int) -> str:
    """Shuffles the samples' sentences into paragraphs of about this many words in all."""
    pool = list(sample_corpus("topics").texts)
    for sample in samples("texts").values():
        sentences = re.split(r"(?<=\.)\s+", sample.content.texts[0].strip())
        pool += [sentence for sentence in sentences if sentence.endswith(".")]  # English prose
    chance, parts, count = random.Random(next(_SEEDS)), [], 0
    while count < words:
        sentence = chance.choice(pool)
        parts += [sentence, "\n\n" if chance.random() < 0.15 else " "]
        count += len(sentence.split())
    return "".join(parts).strip()


def fresh_queries(words: int) -> str:
    query = samples("texts")["query"].typed
    copies = max(1, words // len(query.split()))
    return "\n".join(query.replace("loans", f"loans{next(_SEEDS)}") for _ in range(copies))


def fresh_chinese(words: int) -> str:
    """Sentences of ten words, drawn from the dictionary by their frequency."""
    listed, counts, _ = load_dictionary()
    drawn = random.Random(next(_SEEDS)).choices(listed, counts.tolist(), k=words)
    return "".join(word + "。" * (number % 10 == 9) for number, word in enumerate(drawn))
