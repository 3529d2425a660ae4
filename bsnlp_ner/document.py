"""The types that the stages share."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

Edition = Literal["2017", "2021"]

CATEGORIES: dict[Edition, tuple[str, ...]] = {
    "2017": ("PER", "LOC", "ORG", "MISC"),
    "2021": ("PER", "LOC", "ORG", "EVT", "PRO"),
}

# Soft hyphen, zero-width characters, direction marks and the byte-order mark.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


class Mention(NamedTuple):
    """One occurrence of a name: `document.text[start:end] == text`."""

    start: int
    end: int
    text: str
    base: str
    type: str
    entity: str = ""
    confidence: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A text and the names in it.

    `path` is the file's place under the input folder, with forward slashes. A task document's
    `title` is also the first line of its `text`. `sentences` holds token offsets: given them, the
    tagger keeps those tokens. `columns` is the column file that the document was read from, if any.
    """

    text: str
    lang: str
    id: str = ""
    path: str = ""
    title: str = ""
    date: str = ""
    url: str = ""
    mentions: tuple[Mention, ...] = ()
    sentences: tuple[tuple[tuple[int, int], ...], ...] = ()
    columns: str = ""

    def _repr_html_(self) -> str:
        """A notebook shows the text with its names marked."""
        from bsnlp_ner.formats.html import highlight

        return highlight(self)


class Name(NamedTuple):
    """A distinct name of a collection, however often it occurs. `text` has been through `clean`."""

    lang: str
    text: str
    type: str


class Analysis(NamedTuple):
    """What a parser says of a token, in the terms of Universal Dependencies."""

    lemma: str
    tag: str
    case: str  # such as Gen, or ""


class ListedName(NamedTuple):
    """A row of the user's name list. A `type` of None says "never a name"."""

    text: str
    type: str | None
    base: str = ""
    entity: str = ""


def clean(text: str) -> str:
    """The text as it reads: composed accents, nothing invisible, single plain spaces."""
    if text.isalnum():
        return unicodedata.normalize("NFC", text)
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def category(type: str, edition: Edition) -> str:
    """What `edition` calls a type that the models predict."""
    return "MISC" if edition == "2017" and type in ("EVT", "PRO") else type
