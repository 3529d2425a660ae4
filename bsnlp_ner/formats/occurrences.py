"""Offsets for a response, which only lists the names that a text holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from bsnlp_ner.document import INVISIBLE, Mention, clean
from bsnlp_ner.formats.response import Line

_TOKEN = re.compile(rf"\w(?:[{INVISIBLE}]*[\w\u0300-\u036f])*|[^\w\s{INVISIBLE}]")
_PARAGRAPH = re.compile(r"\n\s*\n")
_RUNS_ON = re.compile(r"[\w,;][^\S\r\n]+\Z")
_MARKS = str.maketrans("’ʼ`«»„“”–—", '\'\'\'"""""--')


@lru_cache(maxsize=2**16)
def _key(token: str) -> str:
    return clean(token).casefold().translate(_MARKS)


def without_overlaps(mentions: Iterable[Mention]) -> tuple[Mention, ...]:
    """In the order of the text. Of two that overlap, the longer stays."""
    kept, taken = [], set[int]()
    for mention in sorted(mentions, key=lambda m: (m.start - m.end, m.start)):
        if taken.isdisjoint(span := range(mention.start, mention.end)):
            taken.update(span)
            kept.append(mention)
    return tuple(sorted(kept, key=lambda mention: mention.start))


def _names(form: str, text: str, spans: list[tuple[int, int]], lower_cased: bool) -> set[str]:
    """Those of a form's spellings in the text that are the name, and not a common word."""
    spellings = {text[start:end] for start, end in spans}
    if (form.islower() and not lower_cased) or any(map(str.isdigit, form)):
        return spellings  # `koronawirus`, `covid-19`
    capitals = set(filter(str.isupper, spellings))
    if capitals and len(form) <= 3 and (lower_cased or form.isupper()):
        # The party `PO`, and `Rim` under the headline `RIM`, but no `Po` that only opens sentences.
        inner = {text[a:b] for a, b in spans if _RUNS_ON.search(text, max(a - 3, 0), a)}
        spellings = capitals | inner
    # The town `Most`, but not `most`, a bridge.
    return {spelling for spelling in spellings if not spelling.islower()} or spellings


def _cased_like(base: str, text: str) -> str:
    """`unia europejska` with the capitals of `Unii Europejskiej`."""
    words = re.split(r"(\W+)", base)
    for index, model in enumerate(re.split(r"(\W+)", clean(text))[: len(words)]):
        word = words[index]
        cased = [a.upper() if b.isupper() else a for a, b in zip(word, model, strict=False)]
        rest = word[len(model) :]
        words[index] = "".join(cased) + (rest.upper() if model[1:].isupper() else rest)
    return "".join(words)


def find_mentions(
    text: str, lines: Sequence[Line], *, lower_cased: bool
) -> tuple[tuple[Mention, ...], int]:
    """Every whole-word occurrence of the forms, and the number of forms that have none.

    `lower_cased` says that the lines have lost their capitals, as in the 2017 key.
    """
    tokens = list(_TOKEN.finditer(text))
    keys = [_key(token[0]) for token in tokens]
    listed: dict[tuple[str, ...], Line] = {}
    for line in lines:
        listed.setdefault(tuple(map(_key, _TOKEN.findall(line.form))), line)
    lengths = defaultdict(set)
    for words in filter(None, listed):
        lengths[words[0]].add(len(words))
    places = defaultdict(list)
    for first, key in enumerate(keys):
        for length in lengths.get(key, ()):
            words = tuple(keys[first : first + length])
            if len(words) == length and words in listed:
                start, end = tokens[first].start(), tokens[first + length - 1].end()
                if not _PARAGRAPH.search(text, start, end):
                    places[words].append((start, end))
    mentions = []
    for words, spans in places.items():
        form, base, type, entity = listed[words]
        written = [text[start:end] for start, end in spans]
        names = _names(form, text, spans, lower_cased)
        mentions += [
            Mention(*span, name, _cased_like(base, name) if lower_cased else base, type, entity)
            for span, name in zip(spans, written, strict=True)
            if name in names
        ]
    return without_overlaps(mentions), len(listed) - len(places)
