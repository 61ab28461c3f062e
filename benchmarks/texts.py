"""Texts for timing, each different, so that no cache can answer."""

import itertools
import random
import re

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
