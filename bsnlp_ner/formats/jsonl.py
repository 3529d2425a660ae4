"""JSON Lines: one document a line, with every occurrence of every name."""

import re
from pathlib import Path
from typing import Any

import orjson

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.text import legible, read_text
from bsnlp_ner.language import language_code, shipped_languages


def render_jsonl(document: Document) -> str:
    record = {
        "id": document.id,
        "path": legible(document.path),
        "lang": document.lang,
        "text": document.text,
        "mentions": [mention._asdict() for mention in document.mentions],
    }
    line = orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    # JSON allows these in a string, but `str.splitlines` and some editors end the line there.
    for char in "\x85\u2028\u2029":
        line = line.replace(char, f"\\u{ord(char):04x}")
    return line + "\n"


def read_jsonl(path: Path) -> list[Document]:
    """Output of `tag`, perhaps corrected. A mention needs only `start`, `end` and `type`."""
    documents = []
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        # Files joined with `cat` have byte-order marks inside.
        if line := line.lstrip("\ufeff").strip():
            try:
                documents.append(_document(orjson.loads(line)))
            except orjson.JSONDecodeError as error:
                raise InputError(
                    f"{path}: line {number}: not valid JSON at column {error.colno} "
                    f"({error.msg}); each document must be on one line"
                ) from None
            except InputError as error:
                raise InputError(f"{path}: line {number}: {error}") from None
    return documents


def _document(record: object) -> Document:
    text = _field(record, "text", str)
    mentions = (_mention(item, text) for item in _field(record, "mentions", list))
    lang = _field(record, "lang", str, "").strip()
    return Document(
        text=text,
        lang=language_code(lang, shipped_languages()) or lang,
        id=str(_field(record, "id", (str, int), "")),
        path=_field(record, "path", str, ""),
        mentions=tuple(sorted(mentions, key=lambda mention: mention[:2])),
    )


def _mention(record: object, text: str) -> Mention:
    start, end = _field(record, "start", int), _field(record, "end", int)
    if not 0 <= start < end <= len(text):
        raise InputError(f"the mention at {start}-{end} is not within the {len(text)} characters")
    found = text[start:end]
    if (stated := _field(record, "text", str, found)) != found:
        raise InputError(
            f"the mention {stated[:80]!r} is not at {start}-{end}, where the text has "
            f"{found[:80]!r}; correct its start and end"
        )
    if not (type := _field(record, "type", str).strip()):
        raise InputError(f"the mention {found[:80]!r} has an empty type")
    return Mention(
        start,
        end,
        found,
        base=_field(record, "base", str, ""),
        type=type,
        entity=str(_field(record, "entity", (str, int), "")),
        confidence=_field(record, "confidence", (float, int), None),
    )


def _field(record: object, key: str, kind: type | tuple[type, ...], default: Any = ...) -> Any:
    if not isinstance(record, dict):
        raise InputError(f'expected an object with "{key}", found {str(record)[:40]!r}')
    value = record.get(key)
    if value is None:
        if default is ...:
            raise InputError(f'"{key}" is missing')
        return default
    if isinstance(value, float) and value.is_integer() and kind is int:
        return int(value)  # as a data frame writes them
    if isinstance(value, bool) or not isinstance(value, kind):
        wanted = "a string" if isinstance("", kind) else "a list" if kind is list else "a number"
        raise InputError(f'"{key}" must be {wanted}, not {orjson.dumps(value).decode()[:40]}')
    return value
