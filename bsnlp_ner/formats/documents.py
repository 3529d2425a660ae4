"""Input: task documents and plain text, from a file, a folder or standard input."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from bsnlp_ner.document import Document, clean
from bsnlp_ner.errors import CallError, InputError
from bsnlp_ner.formats.detection import detect_language
from bsnlp_ner.formats.files import InputFile, list_files, other_kind
from bsnlp_ner.formats.header import named_language, parse_header
from bsnlp_ner.formats.text import NAME_THE_ENCODING, codec, decode, legible, printable
from bsnlp_ner.language import Language

MAX_BYTES = 64 * 2**20

_STDIN = InputFile("standard input", "stdin")

Skip = Path | Iterable[Path] | None


def count_files(source: Path | str, *, skip: Skip = None) -> int:
    """How many items `read_documents` will give."""
    return len(_inputs(source, skip))


def read_documents(
    source: Path | str,
    *,
    languages: Mapping[str, Language],
    lang: str | None = None,
    encoding: str = "utf-8",
    skip: Skip = None,
    columns: bool = False,
) -> Iterator[Document | InputError]:
    """One item per file: its document, or the reason why it has none.

    `skip` names files and folders inside `source` that are not input. With `columns`, a column
    file keeps its tokens. A missing `source` and an unknown `lang` or `encoding` raise at once.
    """
    codec(encoding)
    given = _known(lang, languages, "--lang") if lang else None
    files = _inputs(source, skip)
    base = Path(os.path.abspath(source))  # noqa: PTH100 (a link is known by its own name)
    top = "" if str(source) == "-" else base.name if base.is_dir() else base.parent.name

    @cache
    def folder_language(folder: str) -> str | None:
        codes = (named_language(name, languages) for name in reversed([top, *folder.split("/")]))
        return next(filter(None, codes), None)

    def read(file: InputFile) -> Document | InputError:
        try:
            default = given or folder_language(file.path.rpartition("/")[0])
            return _document(_text(file, encoding), file, languages, default, columns)
        except InputError as error:
            return _one_line(error)
        except OSError as error:
            return _one_line(f"{file.location}: {error.strerror}")

    return (read(file) if isinstance(file, InputFile) else _one_line(file) for file in files)


def _inputs(source: Path | str, skip: Skip) -> list[InputFile | InputError]:
    if str(source) == "-":
        return [_STDIN]
    files = list_files(source, [skip] if isinstance(skip, Path) else skip or ())
    if not files:
        raise InputError(f"{source}: no documents in this folder")
    return files


def _one_line(message: object) -> InputError:
    return InputError(printable(legible(str(message))))


def _known(label: str, languages: Mapping[str, Language], origin: str) -> str:
    code = label if label in languages else named_language(label.strip(), languages)
    if code is None:
        raise (CallError if origin == "--lang" else InputError)(
            f"{origin}: no model for the language '{label}' (only {' '.join(sorted(languages))})"
        )
    return code


def _text(file: InputFile, encoding: str) -> str:
    if file is _STDIN:
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
        size = len(data)
    else:
        with open(file.location, "rb") as stream:  # noqa: PTH123 (a Path per file is slow)
            size = os.fstat(stream.fileno()).st_size
            # A pipe, as in `<(zcat news.gz)`, has the size 0.
            data = b"" if size > MAX_BYTES else stream.read(size or MAX_BYTES + 1)
    if max(size, len(data)) > MAX_BYTES:
        raise InputError(
            f"{file.location}: larger than the limit of {MAX_BYTES >> 20} MB for one document; "
            "split it"
        )
    if kind := other_kind(file.path, data):
        raise InputError(f"{file.location}: {kind}, not plain text")
    return decode(data, file.location, encoding, NAME_THE_ENCODING)


def _document(
    text: str, file: InputFile, languages: Mapping[str, Language], lang: str | None, columns: bool
) -> Document:
    name = file.path.rpartition("/")[2]
    id = clean(legible(name.rpartition(".")[0] or name))
    if header := parse_header(text, languages):
        document = Document(
            text=text[header.start :],
            lang=_known(header.lang, languages, file.location) if header.lang else lang or "",
            id=header.id or id,
            path=file.path,
            title=header.title,
            date=header.date,
            url=header.url,
        )
    else:
        document = Document(text=text, lang=lang or "", id=id, path=file.path)
        if columns:
            from bsnlp_ner.formats.conll import column_document, looks_like_columns

            if looks_like_columns(text):
                document = column_document(text, lang=document.lang, id=id, path=file.path)
    if document.lang:
        return document
    return replace(document, lang=detect_language(document.text, languages, file.location))
