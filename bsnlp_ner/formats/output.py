"""Where tagged documents go: a file, a folder, an archive or standard output."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from bsnlp_ner.document import Document
from bsnlp_ner.errors import CallError, InputError
from bsnlp_ner.formats.files import InputFile, is_output, list_files, suffix
from bsnlp_ner.formats.header import named_language
from bsnlp_ner.formats.jsonl import render_jsonl
from bsnlp_ner.formats.response import render_response
from bsnlp_ner.formats.staging import whole_file, whole_folder
from bsnlp_ner.formats.text import legible
from bsnlp_ner.language import shipped_languages

FORMATS = ("bsnlp", "jsonl", "conll", "html")


class Writer(NamedTuple):
    """`render` pickles and may run in any process; `write` takes its results in input order.

    An `InputError` from `write` concerns that document alone: the others can still be written.
    """

    render: Callable[[Document], Any]
    write: Callable[[Any], object]


class _Response(NamedTuple):
    path: str
    lang: str
    data: bytes


def open_output(
    format: str,
    output: Path | str,
    source: Path | str,
    *,
    verify: Callable[[Path], object] | None = None,
) -> AbstractContextManager[Writer]:
    """A writer for one of `FORMATS` or for "zip". `output` appears when the body ends well.

    `verify` gets the finished archive under a temporary name, and raises to have it discarded.
    """
    if format not in (*FORMATS, "zip"):
        raise CallError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    if str(output) == "-":
        if format in ("html", "zip"):
            place = "folder" if format == "html" else "file"
            raise CallError(f"-: {format} output cannot go to standard output; name a {place}")
        return _stream(format, _stdout())
    if output == "":
        raise CallError("the output's name is empty")
    output = Path(output)
    origin = None if str(source) == "-" else Path(source)
    _spare_input(format, output, origin)
    _check_kind(format, output)
    if format == "bsnlp":
        return _tree(output, origin)
    if format == "html":
        return _report(output)
    if format == "zip":
        return _archive(output, origin, verify)
    return _stream(format, whole_file(output))


def _spare_input(format: str, output: Path, source: Path | None) -> None:
    if not output.exists():
        return
    if source is None:
        # As in `tag - news.txt < news.txt`.
        try:
            same = output.is_file() and os.path.samestat(output.stat(), os.fstat(0))
        except OSError:
            same = False
    else:
        same = source.exists() and output.samefile(source)
    if same:
        raise CallError(f"{output}: this is the input; name another place for the output")
    if source is None or not output.is_file() or is_output(output, f".{format}"):
        return
    for file in list_files(source):
        if isinstance(file, InputFile) and output.samefile(file.location):
            raise CallError(f"{output}: this is one of the input files; name another output")
    # `tag *.txt` with two files makes the second the output.
    if format != "conll" and suffix(output.name) == suffix(source.name) != "":
        raise CallError(f"{output}: looks like another input file; name another output")


def _check_kind(format: str, output: Path) -> None:
    """A slip in OUTPUT must not cost the user an entity store or a name list."""
    ending = suffix(output.name)
    if format in ("bsnlp", "html"):
        if ending[1:] in {"jsonl", "conll", "html", "zip"} - {format} and not output.is_dir():
            remedy = "use submit" if ending == ".zip" else f"give --format {ending[1:]}"
            raise CallError(f"{output}: {format} output is a folder; {remedy}, or name a folder")
    elif ending != f".{format}" and output.is_file() and output.stat().st_size:
        from bsnlp_ner.formats.corpus import holds_columns

        if not (holds_columns(output) if format == "conll" else is_output(output, f".{format}")):
            raise CallError(f"{output}: exists, and is no {format} output; name another file")


def _response(document: Document) -> _Response:
    path = document.path or document.id
    return _Response(f"{path}.out", document.lang, render_response(document).encode())


@contextmanager
def _stdout() -> Iterator[BinaryIO]:
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


@contextmanager
def _stream(format: str, opened: AbstractContextManager[BinaryIO]) -> Iterator[Writer]:
    render: Callable[[Document], str] = render_jsonl
    if format == "bsnlp":
        render = render_response
    elif format == "conll":
        from bsnlp_ner.formats.conll import render_columns

        render = render_columns
    gap = b""

    def write(text: str) -> None:
        nonlocal gap
        # A write past the buffer's size may be cut short by a pipe, with no error.
        data = memoryview(gap + text.encode())
        while data:
            data = data[file.write(data) :]
        # A blank line parts responses, and ends a column file's last sentence.
        gap = b"" if format == "jsonl" or text.endswith("\n\n") else b"\n"

    with opened as file:
        yield Writer(render, write)


@contextmanager
def _tree(output: Path, source: Path | None) -> Iterator[Writer]:
    folders = {""}
    # Only a response that lands in the input folder, as under `tag raw .`, can meet an input file.
    inputs = source.resolve() if source and source.is_dir() else None
    root = output.resolve()
    if inputs and not inputs.is_relative_to(root):
        inputs = None

    def write(response: _Response) -> None:
        folder = response.path.rpartition("/")[0]
        if response.path.startswith("/") or ".." in folder.split("/"):
            raise InputError(f"{legible(response.path)}: a document's path must stay in {output}")
        if inputs and _is_input(old := root / response.path, inputs):
            raise InputError(f"{old}: an input file is in the place of this response")
        try:
            if folder not in folders:
                (draft / folder).mkdir(parents=True, exist_ok=True)
                folders.add(folder)
            with open(f"{draft}/{response.path}", "xb") as file:  # noqa: PTH123 (a Path is slow)
                file.write(response.data)
        except FileExistsError, NotADirectoryError:
            raise _shared(output, response.path) from None
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                raise InputError(f"{legible(str(output / response.path))}: name too long") from None
            raise

    with whole_folder(output) as draft:
        yield Writer(_response, write)


def _is_input(path: Path, inputs: Path) -> bool:
    return path.is_relative_to(inputs) and path.is_file() and not is_output(path)


def _shared(output: Path, path: str) -> InputError:
    return InputError(f"{output}: two inputs would both be written as {legible(path)}; rename one")


@contextmanager
def _archive(
    output: Path, source: Path | None, verify: Callable[[Path], object] | None
) -> Iterator[Writer]:
    import zipfile

    if output.exists() and not output.is_file() and not output.is_dir():
        raise InputError(f"{output}: an archive is checked before it is kept, so name a file")
    top = source.resolve() if source else Path()
    above = (top if top.is_dir() else top.parent).parts[1:]
    names: set[str] = set()

    def write(response: _Response) -> None:
        name = legible(_member(response, above))
        if name.lower() in names:  # `A.txt` and `a.txt` are one file when unpacked on Windows
            raise _shared(output, name)
        names.add(name.lower())
        member = zipfile.ZipInfo(name)  # dated 1980, so the same responses give the same bytes
        member.external_attr = 0o100644 << 16
        archive.writestr(member, response.data, zipfile.ZIP_DEFLATED)

    with whole_file(output, verify) as file, zipfile.ZipFile(file, "w") as archive:
        yield Writer(_response, write)


def _member(response: _Response, above: tuple[str, ...]) -> str:
    """`<topic>/<language>/<file>.out`, whether the input is `raw`, `raw/trump` or `raw/trump/pl`.

    The topic is the nearest folder that is not a language's: `pl/brexit` does as well.
    """
    *inside, name = response.path.split("/")
    languages = shipped_languages()
    topics = (
        folder
        for folder in reversed([*above, *inside])
        if folder != response.lang and not named_language(folder, languages)
    )
    return f"{next(topics, 'documents')}/{response.lang}/{name}"


@contextmanager
def _report(output: Path) -> Iterator[Writer]:
    from bsnlp_ner.formats.html import open_report, render_page

    with open_report(output) as write:
        yield Writer(render_page, write)
