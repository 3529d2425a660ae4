"""Bytes to text."""

from pathlib import Path

import webencodings

from bsnlp_ner.errors import InputError


def decode(data: bytes, origin: str, encoding: str = "utf-8") -> str:
    """A byte-order mark decides, else `encoding`. Line ends stay as they are."""
    try:
        text: str = webencodings.decode(data, encoding, errors="strict")[0]
    except UnicodeDecodeError:
        raise InputError(f"{origin}: not {encoding} text") from None
    return text


def read_text(path: Path, encoding: str = "utf-8") -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return decode(data, str(path), encoding)
