"""Readable IDs of ASCII letters and digits: `PERDonaldTrump`."""

import re

from unidecode import unidecode

_PIECES = re.compile("[A-Za-z0-9]+")
_LONGEST = 60


def reduced(label: str) -> str:
    return "".join(_PIECES.findall(unidecode(label)))


def identifier(type: str, name: str) -> str:
    pieces = _PIECES.findall(unidecode(name[: 4 * _LONGEST]).replace("'", ""))
    joined = "".join(piece[0].upper() + piece[1:] for piece in pieces)
    return reduced(type) + joined[:_LONGEST] or "ID"
