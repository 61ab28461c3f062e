"""Recipe for assets/lexicon: the words of two or more characters in jieba's dictionary."""

import argparse
import hashlib
import lzma
import tarfile
from pathlib import Path

from graphnlp_core.algorithms.lexicon import DICTIONARY_FILE
from graphnlp_core.algorithms.word_matching import match_key

RELEASE = "jieba-0.42.1"
SHA256 = "055ca12f62674fafed09427f176506079bc135638a14e23e25be909131928db2"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help=f"{RELEASE}.tar.gz, from PyPI")
    path = parser.parse_args().archive
    if hashlib.sha256(path.read_bytes()).hexdigest() != SHA256:
        parser.error(f"{path} is not {RELEASE}.tar.gz as released.")
    with tarfile.open(path) as archive:
        source = archive.extractfile(f"{RELEASE}/jieba/dict.txt")
        assert source is not None
        lines = [line.split() for line in source.read().decode().splitlines()]
    entries = {match_key(word): (count, tag) for word, count, tag in lines if len(word) > 1}
    rows = [(word, *entries[word]) for word in sorted(entries)]
    # A column a line: it compresses better, and each is read by one call.
    table = "".join(f"{' '.join(column)}\n" for column in zip(*rows, strict=True))
    DICTIONARY_FILE.write_bytes(lzma.compress(table.encode()))
    print(f"{len(rows):,} words in {DICTIONARY_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
