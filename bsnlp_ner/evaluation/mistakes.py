"""What systems get wrong, by frequency."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, TypedDict

from bsnlp_ner.evaluation.columns import Labelling, chunk_text
from bsnlp_ner.evaluation.pairing import Pair
from bsnlp_ner.evaluation.spans import Spans
from bsnlp_ner.evaluation.table import aligned
from bsnlp_ner.formats.response import Line

KINDS = ("missed", "spurious", "wrong_type", "wrong_boundary")


class Mistake(TypedDict):
    """A gold name and what the system said instead. The side that has nothing is empty."""

    count: int
    lang: str
    gold: str
    gold_type: str
    system: str
    system_type: str


Mistakes = dict[str, list[Mistake]]


class _Name(NamedTuple):
    """`place` is what must be equal for a match; names that share one of their `parts` overlap."""

    place: object
    text: str
    type: str
    parts: tuple[object, ...]


Unit = tuple[str, list[_Name], list[_Name]]  # language, gold, system
_NOTHING = _Name(None, "", "", ())


def _forms(lines: Collection[Line]) -> list[_Name]:
    names: dict[tuple[str, str], _Name] = {}
    for line in lines:
        form = line.form.lower()
        names.setdefault((form, line.type), _Name(form, line.form, line.type, tuple(form.split())))
    return list(names.values())


def response_units(pairs: Sequence[Pair], official: bool) -> list[Unit]:
    """The organisers' rules skip a missing document, so it holds no mistakes."""
    return [
        (key.lang, _forms(key.lines if a or not official else ()), _forms(a.lines if a else ()))
        for key, a in pairs
    ]


def column_units(gold: Labelling, units: Sequence[Spans]) -> list[Unit]:
    found = []
    for rows, sides in zip(gold.sentences, units, strict=True):
        ours, theirs = (
            [_Name(c[:2], chunk_text(rows, c), c[2], tuple(range(c[0], c[1]))) for c in side]
            for side in sides
        )
        found.append(("", ours, theirs))
    return found


def _unmatched(names: list[_Name], others: list[_Name]) -> list[_Name]:
    known = {(other.place, other.type) for other in others}
    return [name for name in names if (name.place, name.type) not in known]


def _classify(gold: list[_Name], system: list[_Name]) -> Iterator[tuple[str, _Name, _Name]]:
    wrong = _unmatched(system, gold)
    at_place = {name.place: name for name in system}
    with_part = defaultdict(list)
    for name in wrong:
        for part in name.parts:
            with_part[part].append(name)
    explained = set()
    for name in _unmatched(gold, system):
        # A word such as `w` may be in very many names; the first few are enough to choose from.
        near = Counter(other for part in name.parts for other in with_part[part][:20])
        if name.place in at_place:
            kind, other = "wrong_type", at_place[name.place]
        elif near:
            kind, other = "wrong_boundary", near.most_common(1)[0][0]
        else:
            kind, other = "missed", _NOTHING
        explained.add(other)
        yield kind, name, other
    yield from (("spurious", _NOTHING, name) for name in wrong if name not in explained)


def _ranked(found: list[tuple[str, _Name, _Name]]) -> list[Mistake]:
    tally: dict[tuple[str, ...], Mistake] = {}
    for lang, gold, system in found:
        key = (lang, gold.text.lower(), gold.type, system.text.lower(), system.type)
        first = Mistake(
            count=0,
            lang=lang,
            gold=gold.text,
            gold_type=gold.type,
            system=system.text,
            system_type=system.type,
        )
        tally.setdefault(key, first)["count"] += 1
    return [tally[key] for key in sorted(tally, key=lambda key: (-tally[key]["count"], key))]


def mistakes(units: list[Unit]) -> Mistakes:
    found: dict[str, list[tuple[str, _Name, _Name]]] = {kind: [] for kind in KINDS}
    for lang, gold, system in units:
        for kind, ours, theirs in _classify(gold, system):
            found[kind].append((lang, ours, theirs))
    return {kind: _ranked(found[kind]) for kind in KINDS}


def missed_by_all(systems: Sequence[list[Unit]]) -> Mistakes:
    """The gold names that no system has with the right limits and type."""
    found = []
    for answers in zip(*systems, strict=True):
        lang, gold, _ = max(answers, key=lambda unit: len(unit[1]))
        said = [name for _, _, system in answers for name in system]
        found += [(lang, name, _NOTHING) for name in _unmatched(gold, said)]
    return {"missed_by_all": _ranked(found)}


def mistakes_table(found: Mistakes, top: int) -> str:
    blocks = []
    for kind, listed in found.items():
        total = sum(mistake["count"] for mistake in listed)
        rows = [
            [
                str(m["count"]),
                m["lang"],
                " -> ".join(
                    f"{text} ({type})"
                    for text, type in ((m["gold"], m["gold_type"]), (m["system"], m["system_type"]))
                    if type
                ),
            ]
            for m in listed[: top or None]
        ]
        title = f"{kind.replace('_', ' ').capitalize()}: {total:,} ({len(listed):,} distinct)"
        blocks.append(f"{title}\n{aligned(rows, left=(1, 2))}".strip())
    return "\n\n".join(blocks)
