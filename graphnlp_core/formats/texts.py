"""Reads a text file, or a corpus table with a `text` column."""

import csv
import io
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from graphnlp_core import limits
from graphnlp_core.errors import InputError
from graphnlp_core.formats.annotated import SUFFIXES, Format

_DELIMITERS = {".csv": ",;\t", ".tsv": "\t"}
_SPLITS = {"train": "train", "dev": "dev", "val": "dev", "validation": "dev", "test": "test"}


@dataclass(frozen=True)
class Texts:
    """Texts not yet annotated, with their labels and splits if they have any.

    `form` is set when the file's name says that its one text is in an annotated format.
    """

    texts: tuple[str, ...]
    labels: tuple[str | None, ...] | None = None
    splits: tuple[str | None, ...] | None = None
    form: Format | None = None


def read_texts(path: Path) -> Texts:
    """Reads UTF-8. A .csv or .tsv file is a corpus, and any other file is one text."""
    try:
        size = path.stat().st_size
        limits.check_size(size, limits.FILE_BYTES, "The file has {} bytes", "Use a part of it.")
        content = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    suffix = path.suffix.lower()
    if suffix in _DELIMITERS:
        return _read_table(content, _DELIMITERS[suffix])
    return Texts((content,), form=SUFFIXES.get(suffix))


def decode(data: bytes, name: str) -> str:
    try:
        content = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8 and try again.") from None
    if "\0" in content:
        raise InputError(f"{name} holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8.")
    return content


def _read_table(content: str, delimiters: str) -> Texts:
    lines = io.StringIO(content, newline="").readlines()
    start, delimiter, header = _find_header(lines, delimiters)
    rows = []
    spellings: dict[str, str] = {}
    for line, cells in _records(lines, start + 1, delimiter):
        if any(cells[len(header) :]):
            raise InputError(
                f"Line {line} has more cells than the header. Put quotes around a text"
                f" that contains {delimiter!r}."
            )
        row = dict(zip(header, cells, strict=False))
        if not row.get("text"):
            raise InputError(f"Line {line} has no text.")
        if split := row.get("split"):
            if split.lower() not in _SPLITS:
                raise InputError(f"Line {line} has the split {split!r}. Use train, dev or test.")
            row["split"] = _SPLITS[split.lower()]
        if label := row.get("label"):
            plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            if (earlier := spellings.setdefault(plain, label)) != label:
                raise InputError(
                    f"Line {line} has the label {label!r}, and an earlier line {earlier!r}."
                    " Spell a label the same way throughout."
                )
        rows.append(row)
    if not rows:
        raise InputError("The table has a header but no rows.")

    def column(name: str) -> tuple[str | None, ...] | None:
        values = tuple(row.get(name) or None for row in rows)
        return values if any(values) else None

    return Texts(tuple(row["text"] for row in rows), column("label"), column("split"))


def _find_header(lines: list[str], delimiters: str) -> tuple[int, str, list[str]]:
    """The header is the first line with a `text` cell; a title may stand above it."""
    for number, line in enumerate(lines[:20]):
        for delimiter in delimiters:
            names = [cell.strip().lower() for cell in next(csv.reader([line], delimiter=delimiter))]
            if "text" not in names:
                continue
            for name in ("text", "label", "split"):
                if names.count(name) > 1:
                    raise InputError(f"The header names the column {name!r} twice.")
            return number, delimiter, names
    raise InputError("The table needs a header with a column named text.")


def _records(
    lines: list[str], start: int, delimiter: str, quoted: bool = True
) -> list[tuple[int, list[str]]]:
    """Returns the line number and cells of each row, but for blanks and a Markdown fence."""
    csv.field_size_limit(limits.FILE_BYTES)
    reader = csv.reader(
        lines[start:],
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
        quotechar='"' if quoted else None,
    )
    records, line = [], start + 1
    try:
        for cells in reader:
            if "".join(cells).strip() not in ("", "```"):
                records.append((line, [cell.strip() for cell in cells]))
            line = start + reader.line_num + 1
    except csv.Error:
        if delimiter == "\t" and quoted:  # spreadsheets quote TSV cells, and most programs do not
            return _records(lines, start, delimiter, quoted=False)
        raise InputError(
            f'Line {line} has a stray quote. Put the cell in quotes, and write " as "".'
        ) from None
    return records
