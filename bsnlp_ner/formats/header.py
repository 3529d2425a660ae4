"""The five lines that open a task document: ID, language, date, URL and title."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bsnlp_ner.document import clean
from bsnlp_ner.language import Language, language_code

_LINE = r"([^\r\n]{0,%d})(?:\r*\n|\r(?!\n))"
_HEADER = re.compile(_LINE % 300 + _LINE % 30 + _LINE % 80 + r"([^\r\n]{0,8000})(?:\r*\n|\r|\Z)")
_TITLE = re.compile(r"[^\r\n]*")
_CODE = re.compile(r"[a-z]{2,3}([-_](latn|cyrl))?([-_][a-z]{2})?(\.utf-?8)?", re.IGNORECASE)
_DATE = re.compile(r"\d{4}|\d+[-./] ?\d+[-./] ?\d+")
_URL = re.compile(r"(?i)[a-z][a-z0-9+.-]*:\S|www\.|[\w.-]+\.[a-z]{2,}(/|\Z)")
_NOTHING = re.compile(r"(?i)\W*|null|none|nan|n/a|unknown")


class Header(NamedTuple):
    id: str
    lang: str  # as written, and perhaps empty
    date: str
    url: str
    title: str
    start: int  # of the title, where the text begins


def named_language(label: str, languages: Mapping[str, Language]) -> str | None:
    """The code meant by `cz`, `pl-PL` or `Polish`. `hr-reports` names no language."""
    if _CODE.fullmatch(label):
        return language_code(label, languages)
    return next((code for code, it in languages.items() if it.name.lower() == label.lower()), None)


def parse_header(text: str, languages: Mapping[str, Language]) -> Header | None:
    """None for plain text.

    No one line decides. Real headers have IDs with spaces and lack the date or the URL, while an
    article may open with a headline, `PAP` and a date. So the signs are weighed together.
    """
    match = _HEADER.match(text)
    if not match:
        return None
    id, label, date, url = map(clean, match.groups())
    known = named_language(label, languages) is not None
    is_url = bool(_URL.match(url))
    if not (known or _CODE.fullmatch(label) or (is_url and not label)):
        return None
    if not is_url and url.count(" ") > 1:
        return None
    weight = 2 if known else label[:2].islower()
    if " " not in id:
        weight += 1 + any(map(str.isdigit, id))
    elif id.count(" ") > 2:
        weight -= 1
    for line, fits in ((date, _DATE.search(date)), (url, is_url)):
        weight += 1 if fits else 0 if _NOTHING.fullmatch(line) else -1
    if weight < (3 if label else 4):
        return None
    title = _TITLE.match(text, match.end())
    return Header(id, label, date, url, title[0] if title else "", match.end())
