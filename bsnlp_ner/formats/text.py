"""Bytes to text."""

import codecs
from contextlib import suppress
from functools import cache
from pathlib import Path

import webencodings

from bsnlp_ner.errors import CallError, InputError

# The remedy for files that the command's --encoding applies to.
NAME_THE_ENCODING = (
    "name its encoding, as in --encoding windows-1250 (Latin letters) or windows-1251 (Cyrillic)"
)


@cache
def codec(encoding: str) -> webencodings.Encoding:
    """Any text encoding that Python knows: the web's list lacks cp852 and utf-8-sig."""
    try:
        "a".encode(encoding)  # `codecs.lookup` alone lets rot13 and hex through
    except LookupError, ValueError:
        raise CallError(
            f"unknown encoding {encoding!r}: try utf-8, windows-1250, windows-1251 or utf-16le"
        ) from None
    return webencodings.Encoding(encoding, codecs.lookup(encoding))


def decode(
    data: bytes, origin: str, encoding: str = "utf-8", remedy: str = "save it as UTF-8"
) -> str:
    """A byte-order mark decides, else `encoding`. Line ends stay as they are."""
    code_page = not codec(encoding).codec_info.name.startswith("utf")
    if code_page and not data.isascii() and not data.startswith(codecs.BOM_UTF8):
        # A code page takes nearly any bytes, and would turn UTF-8 `Plzeň` into `PlzeĹ`.
        with suppress(UnicodeDecodeError):
            data.decode("utf-8")
            raise InputError(f"{origin}: UTF-8 text, not {encoding}; read it without --encoding")
    try:
        text, _ = webencodings.decode(data, codec(encoding), errors="strict")
    except UnicodeError:
        raise InputError(f"{origin}: not {encoding} text; {remedy}") from None
    if "\0" in text:
        raise InputError(f"{origin}: binary, or UTF-16 without a byte-order mark; {remedy}")
    return str(text)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    return decode(read_bytes(path), str(path), encoding)


def legible(file_name: str) -> str:
    """A file name that can be written as UTF-8: a byte that is not becomes `\\xe8`."""
    return file_name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def printable(text: str) -> str:
    """With line breaks and escape codes spelled out, so that a name cannot steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
