"""Names with known base forms, from annotated documents, lists of pairs and dictionaries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bsnlp_ner.document import Document
from bsnlp_ner.formats.text import read_text
from bsnlp_ner.normalizer.spelling import fold, plain, unquoted

_LAST_WORD = re.compile(r"(\w+(?:-\w+)?|[^\w\s])[ \xa0]*\Z")
_KPWR_TYPES = {"liv": "PER", "loc": "LOC", "fac": "LOC", "org": "ORG", "eve": "EVT", "pro": "PRO"}


class Example(NamedTuple):
    text: str
    base: str
    type: str
    before: str | None = None
    weight: float = 1.0
    sight: tuple[int, ...] = ()  # as in `Phrase`
    case: str = ""  # if it is known
    plural: bool | None = None


def votes(documents: Iterable[Document]) -> dict[tuple[str, str], Counter[str]]:
    """For each folded name and type, how many documents give it each folded base."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for document in documents:
        for text, type, base in sorted(
            {(m.text, m.type, m.base) for m in document.mentions if m.base}
        ):
            counts[fold(unquoted(plain(text))), type][fold(unquoted(plain(base)))] += 1
    return counts


def from_documents(documents: Iterable[Document]) -> Iterator[Example]:
    """Each distinct name with each of its bases, weighted by the share of mentions that have it."""
    seen: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for document in documents:
        for mention in document.mentions:
            if mention.base:
                match = _LAST_WORD.search(document.text[max(0, mention.start - 30) : mention.start])
                before = match[1].lower() if match and match[1] not in ".!?" else ""
                base = fold(unquoted(plain(mention.base)))
                seen[unquoted(plain(mention.text)), mention.type][base].append(before)
    for (text, type), bases in seen.items():
        total = sum(map(len, bases.values()))
        for base, before in bases.items():
            weight = len(before) / total * min(total, 16) ** 0.25 / 2
            yield Example(text, base, type, None, weight)
            yield Example(text, base, type, before[len(before) // 2], weight)


def from_pairs(path: Path) -> Iterator[Example]:
    """KPWr's lists: the base form, the mention, three more columns and the type."""
    for line in dict.fromkeys(read_text(path).splitlines()):
        row = line.split("\t")
        if len(row) < 6 or not (type := _KPWR_TYPES.get(row[5][4:7])):
            continue
        tokens, spaced = row[1].split(), row[4].split()
        if len(tokens) == len(spaced) and not row[5].startswith("nam_liv_person_"):
            text = "".join(t + " " * (s == "True") for t, s in zip(tokens, spaced, strict=True))
            yield Example(
                plain(text), plain(row[0]), "PER" if "nation" in row[5] else type, None, 0.5
            )
