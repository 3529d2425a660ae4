"""Which files of a folder are input, and what a file is if it is not text."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bsnlp_ner.errors import InputError

# Left by file managers, archivers, Word and editors. Names that start with a dot are hidden.
_LITTER = re.compile(r"\.|~\$|(thumbs\.db|desktop\.ini|__macosx|icon\r|.*~)\Z", re.IGNORECASE)

_REPORT = rb"(?s).{0,200}bsnlp-ner report"
_OUTPUTS = {
    ".out": rb"[^\t\r\n]*\s*\Z|[^\t\r\n]*[\r\n]+[^\t\r\n]*\t",
    ".jsonl": rb'\{"id": ?".*?", ?"path": ?"|\Z',
    ".json": rb'\{"id": ?".*?", ?"path": ?"',
    ".zip": rb"(?s)PK\x03\x04.{26}[^\0]*?\.out",
    ".html": _REPORT,
    ".css": _REPORT,
    ".js": _REPORT,
}

_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"\xd0\xcf\x11\xe0": "a Word or other Office file",
    b"{\\rtf": "an RTF file",
    b"PK\x03\x04": "a ZIP archive",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF89a": "a picture",
}
_SUFFIXES = {
    ".docx": "a Word file",
    ".odt": "an OpenDocument file",
    ".xlsx": "an Excel file",
    ".ods": "an OpenDocument file",
    ".html": "a web page",
    ".htm": "a web page",
    ".jsonl": "a JSON Lines file",
}


class InputFile(NamedTuple):
    location: str  # where to open it
    path: str  # its place under the input folder, with forward slashes


def suffix(name: str) -> str:
    return name[name.rfind(".") :].lower() if "." in name else ""


def is_litter(path: str) -> bool:
    """Whether a path under a folder is something like `.DS_Store`, which no user put there."""
    return any(map(_LITTER.match, path.split("/")))


def other_kind(name: str, data: bytes) -> str | None:
    """What to call a file that is known not to be plain text."""
    if data and (kind := _SUFFIXES.get(suffix(name))):
        return kind
    return next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)


def is_output(location: str | Path, kind: str = "") -> bool:
    """Whether the file starts as our output does under its own suffix, or under `kind`."""
    pattern = _OUTPUTS.get(kind or suffix(os.fspath(location)))
    if pattern is None:
        return False
    try:
        with Path(location).open("rb") as file:
            return re.match(pattern, file.read(2048)) is not None
    except OSError:
        return False


def list_files(source: Path | str, skip: Iterable[Path] = ()) -> list[InputFile | InputError]:
    """The file `source`, or the files under that folder by name, less litter and our output."""
    source = Path(source)
    if not source.is_dir():
        if not source.exists():
            raise InputError(f"{source}: no such file or folder")
        return [InputFile(str(source), source.name)]
    root = Path(os.path.realpath(source))
    seen = {os.path.realpath(path) for path in skip}

    def walk(folder: str, real: Path, prefix: str) -> Iterator[InputFile | InputError]:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield InputError(f"{folder}: {error.strerror}")
            return
        for entry in entries:
            if _LITTER.match(entry.name):
                continue
            link = entry.is_symlink()
            target = os.path.realpath(entry) if link else f"{real}{os.sep}{entry.name}"
            if target in seen:
                continue
            if link and not Path(target).exists():
                yield InputError(f"{entry.path}: a link that leads to no file")
            elif entry.is_dir():
                # A link into the input would give its files twice; a link above it, for ever.
                if link and (Path(target).is_relative_to(root) or root.is_relative_to(target)):
                    continue
                seen.add(target)
                yield from walk(entry.path, Path(target), f"{prefix}{entry.name}/")
            elif entry.is_file() and not is_output(entry.path):
                yield InputFile(entry.path, prefix + entry.name)

    return list(walk(str(source), root, ""))
