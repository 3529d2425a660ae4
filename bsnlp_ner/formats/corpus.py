"""Labelled documents to learn from, in whichever layout the user has them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.conll import NoLabelsError, labelled_documents, looks_like_columns
from bsnlp_ner.formats.documents import read_documents
from bsnlp_ner.formats.files import is_litter, suffix
from bsnlp_ner.formats.header import named_language
from bsnlp_ner.formats.jsonl import read_jsonl
from bsnlp_ner.formats.occurrences import find_mentions, without_overlaps
from bsnlp_ner.formats.response import (
    Line,
    file_stem,
    files_under,
    read_response,
    split_lines,
)
from bsnlp_ner.formats.slavicner import read_slavicner
from bsnlp_ner.formats.text import NAME_THE_ENCODING, decode, read_bytes, read_text
from bsnlp_ner.language import Language, parse_language, shipped_languages

_KEY_FOLDERS = ("gold", "annotated")  # the organisers published their keys as `annotated`
_OFFSETS = re.compile(r"\s*\d+\t\d+(\t[^\t\n]*){3}")
_TYPE = re.compile(r"[^\W\d]([\w ./:-]*\w)?")
_NOTES = ("readme", "license", "licence", "changelog")


@dataclass(frozen=True)
class Corpus:
    """`not_found` counts the listed mentions that their text does not hold."""

    documents: list[Document]
    not_found: int = 0
    overlapping: int = 0  # with a longer mention, which stays


def corpus_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        return iter([path])
    return (
        path / name
        for name in files_under(path)
        if not is_litter(name) and Path(name).stem.lower() not in _NOTES
    )


def _head(path: Path) -> str:
    """Enough of a file to tell its kind, whatever its encoding."""
    if not path.is_file():
        raise InputError(f"{path}: a pipe cannot be read twice; save it to a file first")
    with path.open("rb") as file:
        data = file.read(60_000)
    return data.decode(
        "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace"
    )


def _first_head(path: Path) -> str:
    return next(filter(str.strip, map(_head, corpus_files(path))), "") if path.exists() else ""


def is_jsonl(path: Path) -> bool:
    return path.is_file() and (suffix(path.name) == ".jsonl" or _head(path).lstrip()[:2] == '{"')


def holds_columns(path: Path) -> bool:
    """Whether the file, or the folder's first that is not empty, has columns of labels."""
    head = _first_head(path)
    return not _OFFSETS.match(head) and looks_like_columns(head, labelled=True)


def _halves(path: Path, key: str) -> tuple[Path, Path] | None:
    """The folder that holds `raw/` and `key/`, and the part of those that `path` points at."""
    if (path / "raw").is_dir() and (path / key).is_dir():
        return path, Path()
    path = path.resolve()
    for half in [path, *path.parents][:4]:
        if half.name in ("raw", key) and all((half.parent / h).is_dir() for h in ("raw", key)):
            return half.parent, path.relative_to(half)
    return None


def slavicner_texts(path: Path) -> tuple[Path, list[Path]] | None:
    """SlavicNER's root and the texts meant by `path`: the root, a part of it or a SPLIT file."""
    if path.is_file() and (path.parent / "ner").is_dir() and _head(path).startswith("raw/"):
        names = filter(None, map(str.strip, read_text(path).splitlines()))
        return path.parent, [path.parent / name for name in dict.fromkeys(names)]
    if not (halves := _halves(path, "ner")):
        return None
    root, part = halves
    key, texts = root / "ner" / part, root / "raw" / part
    if part.suffix in (".txt", ".tsv"):
        key, texts = key.with_suffix(".tsv"), texts.with_suffix(".txt")
    # Many a project has `raw/` beside a `ner/` that holds something else.
    return (root, list(corpus_files(texts))) if _OFFSETS.match(_first_head(key)) else None


def read_with_offsets(root: Path, texts: list[Path]) -> list[Document]:
    """SlavicNER's documents, as their offsets mean them."""
    documents = []
    for text in texts:
        try:
            (document,) = read_slavicner(root, [text])
        except InputError:
            raise
        except ValueError, IndexError, TypeError:
            key = (root / "ner" / text.relative_to(root / "raw")).with_suffix(".tsv")
            lines = split_lines(read_text(key))
            number = next((n for n, line in lines if line.strip() and not _OFFSETS.match(line)), 1)
            raise InputError(
                f"{key}:{number}: expected START, END, MENTION, BASE, CATEGORY and ID between tabs"
            ) from None
        # Git on Windows gives the texts CRLF line ends, which the offsets do not count.
        plain = replace(document, text=document.text.replace("\r\n", "\n"))
        documents.append(max(document, plain, key=lambda version: len(_in_place(version))))
    return documents


def _in_place(document: Document) -> list[Mention]:
    return [m for m in document.mentions if m.text and document.text[m.start : m.end] == m.text]


def languages_with(lang: str | None) -> Mapping[str, Language]:
    """The shipped languages and the user's own, whose documents can be read without a model."""
    shipped = shipped_languages()
    if not lang or named_language(lang, shipped):
        return shipped
    return {**shipped, lang: parse_language(f"code = {json.dumps(lang)}", "--lang")}


def read_corpus(path: Path, lang: str, *, encoding: str = "utf-8") -> Corpus:
    """The documents of `lang`, and those whose language the layout does not tell."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    languages = languages_with(lang)
    keys = next(filter(None, (_halves(path, name) and name for name in _KEY_FOLDERS)), "")

    def ours(files: Iterable[Path], top: Path) -> list[Path]:
        def told(file: Path) -> str:
            folders = file.relative_to(top).parts[-2::-1]
            codes = (named_language(name, languages) for name in (*folders, top.resolve().name))
            return next(filter(None, codes), lang)

        return [file for file in files if told(file) == lang]

    if found := slavicner_texts(path):
        root, texts = found
        corpus = _with_offsets(read_with_offsets(root, ours(texts, root)), lang)
    elif keys and (halves := _halves(path, keys)) and not (holds_columns(path) or is_jsonl(path)):
        raw, gold = (halves[0] / half / halves[1] for half in ("raw", keys))
        texts, responses = ours(corpus_files(raw), raw), ours(corpus_files(gold), gold)
        corpus = _with_responses(raw, texts, gold, responses, lang, languages, encoding)
    else:
        top = path if path.is_dir() else path.parent
        files = ours(corpus_files(path), path) if path.is_dir() else [path]
        responses = [file for file in files if suffix(file.name) == ".out"]
        if responses and len(responses) < len(files):
            texts = sorted(set(files).difference(responses))
            corpus = _with_responses(top, texts, top, responses, lang, languages, encoding)
        else:
            documents = [d for file in files for d in _labelled(file, top, lang, encoding)]
            corpus = _with_offsets(
                [
                    d
                    for d in documents
                    if (named_language(d.lang, languages) or d.lang) in (lang, "")
                ],
                lang,
            )
    if not corpus.documents:
        raise InputError(f"{path}: no labelled documents in the language {lang!r}")
    return corpus


def _text(path: Path, encoding: str) -> str:
    return decode(read_bytes(path), str(path), encoding, NAME_THE_ENCODING)


def _labelled(file: Path, top: Path, lang: str, encoding: str) -> list[Document]:
    if is_jsonl(file):
        return read_jsonl(file)
    text, path = _text(file, encoding), file.relative_to(top).as_posix()
    try:
        return labelled_documents(text, str(file), lang=lang, id=file.stem, path=path)
    except NoLabelsError as error:
        raise InputError(
            f"{error}; a corpus is column files, a jsonl file, or a folder with raw/ and gold/"
        ) from None


def _with_offsets(documents: list[Document], lang: str) -> Corpus:
    kept, not_found, overlapping = [], 0, 0
    for document in documents:
        found = _in_place(document)
        not_found += len(document.mentions) - len(found)
        kept.append(replace(document, lang=lang, mentions=without_overlaps(found)))
        overlapping += len(found) - len(kept[-1].mentions)
    return Corpus(kept, not_found, overlapping)


def _response(file: Path, encoding: str) -> tuple[str, list[Line]]:
    id, lines, numbers, short = read_response(_text(file, encoding), str(file))
    if not id:
        raise InputError(f"{file}:1: empty; even a response without names holds the document's ID")
    untyped = [n for n, line in zip(numbers, lines, strict=True) if not _TYPE.fullmatch(line.type)]
    if faulty := short + untyped:
        raise InputError(f"{file}:{min(faulty)}: expected MENTION TAB BASE TAB CATEGORY TAB ID")
    return id, lines


def _with_responses(
    raw: Path,
    texts: list[Path],
    gold: Path,
    responses: list[Path],
    lang: str,
    languages: Mapping[str, Language],
    encoding: str,
) -> Corpus:
    """A text without a response has not been labelled, and is left out."""

    def folder(file: Path, top: Path) -> list[str]:
        parts = file.relative_to(top).parts[:-1]
        return [name for name in parts if not named_language(name, languages)]

    by_id, by_stem = defaultdict(list), defaultdict(list)
    for file in texts:
        (document,) = read_documents(file, languages=languages, lang=lang, encoding=encoding)
        if isinstance(document, InputError):
            raise document
        entry = (
            file,
            replace(
                document, path=file.relative_to(raw if raw.is_dir() else raw.parent).as_posix()
            ),
        )
        by_id[document.id].append(entry)
        by_stem[file_stem(file.name)].append(entry)
    pairs: dict[Path, tuple[Path, Document, list[Line]]] = {}
    for file in responses:
        id, lines = _response(file, encoding)
        found = by_id.get(id) or by_stem.get(file_stem(file.name))
        if not found:
            raise InputError(f"{file}:1: no text under {raw} has the document ID {id!r}")
        # The 2017 key calls the response to `file_215.txt` `215.txt`, so names only break ties.
        found = [e for e in found if folder(e[0], raw) == folder(file, gold)] or found
        found = [e for e in found if file_stem(e[0].name) == file_stem(file.name)] or found
        text, document = found[0]
        if len(found) > 1:
            raise InputError(f"{file}:1: {text} and {found[1][0]} both have the ID {id!r}")
        if text in pairs:
            raise InputError(f"{file}:1: {pairs[text][0]} is a response to {text} too; keep one")
        pairs[text] = (file, document, lines)
    forms = [line.form for _, _, lines in pairs.values() for line in lines]
    lower_cased = 2 * sum(map(str.islower, forms)) > len(forms)
    documents, not_found = [], 0
    for _, document, lines in pairs.values():
        if document.lang == lang:
            mentions, lost = find_mentions(document.text, lines, lower_cased=lower_cased)
            documents.append(replace(document, mentions=mentions))
            not_found += lost
    return Corpus(documents, not_found)
