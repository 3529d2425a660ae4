"""A key or a system's output, from wherever it is kept, as one answer per document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from bsnlp_ner.document import Document
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.corpus import is_jsonl, read_with_offsets, slavicner_texts
from bsnlp_ner.formats.files import is_litter
from bsnlp_ner.formats.header import named_language
from bsnlp_ner.formats.jsonl import read_jsonl
from bsnlp_ner.formats.response import (
    Line,
    field,
    file_stem,
    parse_response,
    read_files,
    read_response,
    render_response,
    response_lines,
)
from bsnlp_ner.formats.text import decode
from bsnlp_ner.language import shipped_languages

Source = str | PathLike[str] | Iterable[Document]

_CODE = re.compile(r"[a-z]{2}([-_][a-z]{2})?", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """The names of one document. An empty `topic` or `lang` is one that the layout does not tell.

    `inside` is false for a topic that is only the name of the folder that the user pointed at.
    `document` is there when the mentions have offsets. `dropped` has a `file:line` for each line
    that could not be read.
    """

    id: str
    path: str
    topic: str
    lang: str
    lines: list[Line]
    inside: bool = True
    document: Document | None = None
    dropped: tuple[str, ...] = ()

    @property
    def stem(self) -> str:
        return file_stem(self.path)


def source_name(source: Source, default: str) -> str:
    return str(source) if isinstance(source, str | PathLike) else default


def locate(path: str, outside: tuple[str, ...] = ()) -> tuple[str, str, bool]:
    """The topic and language that a file's folders name, and whether the topic is under the root.

    `outside` is the root's own path, for those who point at `gold/trump` or `gold/trump/cs`.
    """
    inner = path.split("/")[:-1]
    folders = [*outside, *inner]
    for place in reversed(range(len(folders))[-max(len(inner), 1) :]):
        if lang := named_language(folders[place], shipped_languages()):
            others = folders[:place] + folders[place + 1 :]
            return (others[-1] if others else ""), lang, len(inner) > 1
    if len(inner) > 1 or (inner and _CODE.fullmatch(inner[0])):
        return (folders[-2] if folders[1:] else ""), inner[-1], len(inner) > 1
    return (folders[-1] if folders else ""), "", bool(inner)


def outside_of(root: Path) -> tuple[str, ...]:
    return (root if root.is_dir() else root.parent).resolve().parts[-2:]


def file_origin(root: Path, path: str) -> str:
    """What to call a file of `read_files` in a message."""
    return str(root) if root.name == path and root.is_file() else f"{root}/{path}"


def _documents(source: Source) -> list[Document] | None:
    """The source's documents, if it is of a kind that has offsets."""
    if not isinstance(source, str | PathLike):
        return list(source)
    path = Path(source)
    if corpus := slavicner_texts(path):
        return read_with_offsets(*corpus)
    return read_jsonl(path) if is_jsonl(path) else None


def _responses(source: Path) -> Path:
    """A corpus folder stands for its key."""
    return source / "gold" if (source / "gold").is_dir() and (source / "raw").is_dir() else source


def read_answers(source: Source) -> list[Answer]:
    """Read so that nothing invisible counts: byte-order marks, accents apart, odd spaces."""
    documents = _documents(source)
    if documents is not None:
        return [_from_document(document, index) for index, document in enumerate(documents)]
    root = _responses(Path(source_name(source, "")))
    outside = outside_of(root)
    answers = []
    for path, data in read_files(root):
        if is_litter(path) and root.name != path:
            continue
        origin = file_origin(root, path)
        response = read_response(decode(data, origin), origin)
        topic, lang, inside = locate(path, outside)
        answers.append(
            Answer(
                id=response.id,
                path=path,
                topic=topic,
                lang=lang,
                inside=inside,
                lines=response.lines,
                dropped=tuple(f"{origin}:{number}" for number in response.short),
            )
        )
    return answers


def _from_document(document: Document, index: int) -> Answer:
    topic, lang, inside = locate(document.path)
    return Answer(
        id=field(document.id) or document.path or str(index),
        path=document.path,
        topic=topic,
        lang=lang or document.lang,
        inside=inside,
        lines=[line._replace(type=line.type.upper()) for line in response_lines(document)],
        document=document,
    )


def _official_files(source: Source) -> Iterator[tuple[str, str]]:
    documents = _documents(source)
    if documents is None:
        for path, data in read_files(_responses(Path(source_name(source, "")))):
            yield path, data.decode("utf-8", "replace")
    else:
        yield from ((document.path, render_response(document)) for document in documents)


def read_official(source: Source, *, keep_mark: bool) -> tuple[list[Answer], int]:
    """Read as the organisers' evaluator does. Also count the files that it would not see."""
    name = source_name(source, "documents")
    answers, unseen = [], 0
    for path, text in _official_files(source):
        if path.count("/") != 2:
            unseen += 1
            continue
        topic, lang, _ = path.split("/")
        response = parse_response(text if keep_mark else text.removeprefix("\ufeff"))
        answers.append(
            Answer(
                id=response.id,
                path=path,
                topic=topic,
                lang=lang,
                lines=[
                    Line(form, base, type.upper(), entity or "-1")
                    for form, base, type, entity in response.lines
                ],
                dropped=tuple(f"{name}/{path}:{number}" for number in response.short),
            )
        )
    if not answers:
        raise InputError(f"{name}: --official needs files laid out as <topic>/<language>/<file>")
    return answers, unseen
