"""The shared task's responses: a document ID, then `mention, base, category, ID` lines."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from bsnlp_ner.document import Document, clean
from bsnlp_ner.errors import InputError

SIZE_LIMIT = 256 * 2**20  # bytes of responses, unpacked
BLANK = "".join(map(chr, range(0x21)))  # what the organisers' evaluator trims
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")


class Line(NamedTuple):
    """A mention as written. `entity` is empty where the line has only three fields."""

    form: str
    base: str
    type: str
    entity: str


class Response(NamedTuple):
    id: str
    lines: list[Line]
    numbers: list[int]  # each line's place in the file, from 1
    short: list[int]  # the places of lines with fewer than three fields


def split_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines. Unlike `str.splitlines`, U+0085 and U+2028 do not end one."""
    return enumerate((line[1] for line in _LINE.finditer(text)), 1)


def parse_response(text: str) -> Response:
    """Split a file as the organisers' evaluator does, leaving letter case and types alone."""
    rows = [(n, trimmed) for n, line in split_lines(text) if (trimmed := line.strip(BLANK))]
    response = Response(rows[0][1] if rows else "", [], [], [])
    for number, row in rows[1:]:
        fields = [field.strip(BLANK) for field in row.split("\t", 4)]
        if len(fields) < 3:
            response.short.append(number)
        else:
            response.lines.append(Line(*[*fields, ""][:4]))
            response.numbers.append(number)
    return response


@lru_cache(maxsize=2**17)
def field(text: str) -> str:
    """Text as a response holds it: clean, and with nothing that a reader would trim."""
    return clean(text).strip(BLANK)


def _unquoted(text: str, always: bool) -> str:
    """A spreadsheet saves `"Izvestia"` with its quotes doubled, and in one more pair."""
    if text[:1] == '"' and _QUOTED.fullmatch(text) and (always or '""' in text):
        return text[1:-1].replace('""', '"')
    return text


def read_response(text: str, origin: str) -> Response:
    """Parse a file so that the way it was saved does not count. Types are upper-cased."""
    response = parse_response(text)
    if response.id.count("\t") > 1:
        raise InputError(f"{origin}:1: a response starts with its document's ID, not a mention")
    id, lines = response.id, response.lines
    if '"' in text:
        always = all(line.type[:1] == '"' for line in lines)
        id, lines = (
            _unquoted(id, always),
            [Line(*(_unquoted(f, always) for f in row)) for row in lines],
        )
    return response._replace(
        id=field(id),
        lines=[
            Line(field(form), field(base), field(type).upper(), field(entity))
            for form, base, type, entity in lines
        ],
    )


def response_id(document: Document) -> str:
    # Without a first line, a reader would take the first mention for the ID.
    return field(document.id) or "-"


def stand_in_id(base: str) -> str:
    """No field may be empty, so a name that was not linked gets an ID from its base form."""
    return f"N{zlib.crc32(ascii(base.lower()).encode())}"


def response_lines(document: Document) -> list[Line]:
    """One line per form, type and ID, comparing forms without case. The first spelling stays."""
    lines: dict[tuple[str, str, str], Line] = {}
    for text, base, type, entity in dict.fromkeys(m[2:6] for m in document.mentions):
        if form := field(text):
            base = field(base) or form
            entity = field(entity) or stand_in_id(base)
            key = (form.lower(), type, entity)
            if key not in lines:
                lines[key] = Line(form, base, type, entity)
    return list(lines.values())


def render_lines(id: str, lines: Iterable[Line]) -> str:
    return "\n".join([id, *map("\t".join, lines), ""])


def render_response(document: Document) -> str:
    return render_lines(response_id(document), response_lines(document))


def file_stem(path: str) -> str:
    """What `sl-1.txt`, `sl-1.out` and `sl-1.txt.out` share."""
    return re.sub(r"(?i)(\.(txt|out|tsv))+$", "", path.rpartition("/")[2])


def files_under(folder: Path) -> Iterator[str]:
    """The paths of the files at any depth, in order, with forward slashes."""

    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        place, real = Path(parent), Path(parent).resolve()
        # A link back to a folder above would be walked without end.
        folders[:] = sorted(f for f in folders if not real.is_relative_to((place / f).resolve()))
        prefix = "".join(f"{part}/" for part in place.relative_to(folder).parts)
        yield from (prefix + name for name in sorted(names) if (place / name).is_file())


def read_files(source: Path) -> list[tuple[str, bytes]]:
    """The path and content of each file in a folder, a zip archive or a single file."""
    import zipfile  # writing responses does not need it

    def limit(sizes: Iterable[int]) -> None:
        if sum(sizes) > SIZE_LIMIT:
            raise InputError(f"{source}: holds more than {SIZE_LIMIT >> 20} MB of responses")

    if source.is_dir():
        paths = list(files_under(source))
        limit((source / path).stat().st_size for path in paths)
        return [(path, (source / path).read_bytes()) for path in paths]
    limit([source.stat().st_size])
    if source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source):
        return [(source.name, source.read_bytes())]
    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            limit(member.file_size for member in members)
            files = []
            for member in sorted(members, key=lambda member: member.filename):
                # zipfile inflates the other methods without a bound, whatever size was declared.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError(f"{source}: pack it with zip's usual compression (deflate)")
                if member.flag_bits & 1:
                    raise InputError(f"{source}: is encrypted; pack it without a password")
                with archive.open(member) as file:
                    path = member.filename.replace("\\", "/").removeprefix("./")
                    files.append((path, file.read(member.file_size + 1)))
            return files
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{source}: not a readable zip archive ({error})") from None
