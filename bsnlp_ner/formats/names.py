"""The user's name list, as a spreadsheet saves it: name, type, base form, ID."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from bsnlp_ner.document import ListedName, clean
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.files import other_kind
from bsnlp_ner.formats.text import NAME_THE_ENCODING, decode, read_bytes

_NEVER = re.compile(r"'?[-–—−]+|O|NO|NONE|NEVER|(NEVER|NOT)[ _-]A[ _-]NAME")
_TYPE = re.compile(r"[^\W\d][\w-]*")
_HEADINGS = {
    "type": r"(entity |ner )?(type|class|label|tag|category)|typ|tip|тип|druh|vrsta|kategor\w+"
    r"|категор\w+",
    "base": r".*(base|lem[ma]|canonic|normal|podstaw|z[áa]klad|osnov|лем|основ|базов|началь"
    r"|початков|нормал).*",
    "entity": r"(.* )?(id|ид|ід)( .*)?|entity|ident.*|[иі]дент.*|qid",
    "text": r"(.* )?names?|mention|form|text|nazwa|n[áa]z[eo]v|naziv|j?m[ée]no|ime|имя|име|ім.я"
    r"|назва(ние)?",
}
_ABOVE = 20  # rows of title and notes that may stand above the header

_Row = tuple[int, list[str]]


def read_names(
    path: Path, encoding: str = "utf-8", *, types: Collection[str] | None = None
) -> list[ListedName]:
    """Each name once, its type in upper case. Given `types`, any other type is refused."""
    data = read_bytes(path)
    if kind := other_kind(path.name, data):
        raise InputError(f"{path}: {kind}; save the list as CSV")
    known = None if types is None else {type.upper() for type in types}
    text = decode(data, str(path), encoding, NAME_THE_ENCODING)
    rows = _table(re.split(r"\r\n?|\n", text), known or ())
    columns, width, start = _layout(rows, known or ())
    names: dict[str, tuple[int, ListedName]] = {}
    for number, cells in rows[start:]:
        if start and cells == rows[start - 1][1]:
            continue  # two lists were joined, each with its header
        try:
            name = _name(cells, columns, width, known)
            first, earlier = names.get(name.text, (number, name))
            names[name.text] = first, _merged(earlier, name, first)
        except InputError as error:
            raise InputError(f"{path}: line {number}: {error}") from None
    return [name for _, name in names.values()]


def _table(lines: list[str], types: Collection[str]) -> list[_Row]:
    """The rows that hold something, split at the separator that gives the most of them a type."""
    if stated := re.fullmatch(r'(?i)"?sep=([^"])"?[\t;,]*', lines[0]):
        return list(_rows(["", *lines[1:]], stated[1], types))

    def fit(separator: str) -> tuple[int, int]:
        rows = [cells for _, cells in islice(_rows(lines, separator, types), 200)]
        sure = sum(_has_type(cells, types) for cells in rows)
        return sure, sum(any(map(_is_type, cells[1:])) for cells in rows)

    return list(_rows(lines, max("\t;,", key=fit), types))


def _rows(lines: list[str], separator: str, types: Collection[str]) -> Iterator[_Row]:
    at = 0
    while at < len(lines):
        rest = (f"{line}\n" for line in lines[at : at + 20])  # a cell may hold line breaks
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader), reader.line_num
            # An unclosed quotation mark can swallow rows up to the next one.
            if used > 1 and _has_type(lines[at].split(separator), types) and "\n" in cells[0]:
                cells = []
        except csv.Error:
            cells = []
        if not cells:  # typed by hand, where quotation marks are part of `"Газпром" банк`
            cells, used = lines[at].split(separator), 1
        cells = [clean(cell) for cell in cells]
        if any(cells) and not cells[0].startswith("# "):
            yield at + 1, cells
        at += used


def _is_type(cell: str) -> bool:
    cell = cell.strip().upper()
    return bool(_TYPE.fullmatch(cell) or _NEVER.fullmatch(cell))


def _has_type(cells: list[str], types: Collection[str]) -> bool:
    """Whether a cell after the first is surely a type, unlike the end of `PKO, Warszawa`."""
    return any(
        _NEVER.fullmatch(cell.upper()) or (cell.upper() in types if types else cell.isupper())
        for cell in map(str.strip, cells[1:])
    )


def _layout(rows: list[_Row], types: Collection[str]) -> tuple[dict[str, int], int, int]:
    """The column of each field, the number of columns, and the first row of names."""
    for index, (_, cells) in enumerate(rows[:_ABOVE]):
        columns: dict[str, int] = {}
        for column, cell in enumerate(cells):
            label = cell.lower().replace("_", " ").strip(" *:")
            fields = (key for key, words in _HEADINGS.items() if re.fullmatch(words, label))
            columns.setdefault(next(fields, "other" if label else "empty"), column)
        if "text" not in columns:  # `Osoba; Typ` or `Entity; Type`
            columns["text"] = columns.pop("other" if "other" in columns else "entity", -1)
        if "type" in columns and columns["text"] >= 0:
            return columns, len(cells), index + 1
        if _has_type(cells, types):
            break  # names have begun
    margin = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    return {key: margin + i for i, key in enumerate(ListedName._fields)}, margin + 4, 0


def _name(
    cells: list[str], columns: dict[str, int], width: int, types: Collection[str] | None
) -> ListedName:
    text, type, base, entity = (
        cells[columns[key]] if columns.get(key, len(cells)) < len(cells) else ""
        for key in ListedName._fields
    )
    if not text:
        raise InputError("the name is missing")
    if not type:
        raise InputError(
            f"{text[:60]!r} has no type; give the name and its type, parted by the same tab, "
            "comma or semicolon as in the other rows"
        )
    never = _NEVER.fullmatch(type.upper()) and type.upper() not in (types or ())
    if not never and not (_is_type(type) if types is None else type.upper() in types):
        choice = ", ".join(sorted(types)) if types else "a word such as PER"
        raise InputError(
            f"{type[:60]!r} is not a type; use {choice}, or 'never' for what is never a name"
        )
    if any(cells[width:]):
        raise InputError(
            f"more than {width} cells; put a name with a comma or semicolon in quotation marks, "
            "and give further columns a header"
        )
    return ListedName(text, None) if never else ListedName(text, type.upper(), base, entity)


def _merged(earlier: ListedName, later: ListedName, line: int) -> ListedName:
    for label, old, new in (
        ("type", earlier.type or "never", later.type or "never"),
        ("base form", earlier.base, later.base),
        ("ID", earlier.entity, later.entity),
    ):
        if old and new and old != new:
            raise InputError(
                f"{later.text!r} has the {label} {new!r} here and {old!r} on line {line}; keep one"
            )
    return earlier._replace(base=earlier.base or later.base, entity=earlier.entity or later.entity)
