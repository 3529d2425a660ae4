"""Which of a system's answers belongs to which gold document, and which lines are scored."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bsnlp_ner.document import CATEGORIES, Edition, category
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation.answers import Answer, Source, read_answers, read_official, source_name

_KNOWN = frozenset(CATEGORIES["2017"] + CATEGORIES["2021"])


class Pair(NamedTuple):
    gold: Answer
    system: Answer | None


@dataclass(frozen=True, kw_only=True)
class Key:
    """The gold answers and the rules by which systems are held against them."""

    answers: list[Answer]
    edition: Edition | None
    types: frozenset[str]
    official: bool
    lower_case: bool
    notes: list[str]


class Pairing(NamedTuple):
    """A pair for each of the key's answers, in its order, and the topics that are scored."""

    name: str
    pairs: list[Pair]
    topics: set[str]
    notes: list[str]


def note(name: str, places: Sequence[str], what: str, fate: str) -> list[str]:
    if not places:
        return []
    count = f"{len(places):,} {what.replace('(s)', 's' * (len(places) > 1))}"
    return [f"{name}: {count} {fate}: {', '.join(places[:3])}{', ...' * (len(places) > 3)}"]


def _read(
    source: Source, name: str, official: bool, edition: Edition | None
) -> tuple[list[Answer], list[str]]:
    if not official:
        return read_answers(source), []
    answers, unseen = read_official(source, keep_mark=edition != "2017")
    return answers, [f"{name}: files not at <topic>/<language>/, ignored: {unseen}"] * (unseen > 0)


def _scored(answers: list[Answer], key: Key, name: str) -> tuple[list[Answer], list[str]]:
    """The answers with their types as the edition calls them, less the lines that do not count."""

    def called(type: str) -> str:
        return category(type.upper(), key.edition or "2021")

    def counts(form: str, type: str) -> bool:
        return called(type) in key.types and (key.lower_case or not form.islower())

    kept, unknown = [], []
    for answer in answers:
        unknown += [
            f"{line.type!r} in {answer.path or answer.id}"
            for line in answer.lines
            if called(line.type) not in key.types
        ]
        lines = [
            line if called(line.type) == line.type else line._replace(type=called(line.type))
            for line in answer.lines
            if counts(line.form, line.type)
        ]
        document = answer.document
        if document is not None:
            mentions = tuple(
                m if called(m.type) == m.type else m._replace(type=called(m.type))
                for m in document.mentions
                if counts(m.text, m.type)
            )
            document = replace(document, mentions=mentions)
        kept.append(replace(answer, lines=lines, document=document))
    short = [place for answer in answers for place in answer.dropped]
    return kept, [
        *note(name, short, "line(s)", "dropped, with fewer than three tab-separated fields"),
        *note(name, unknown, "line(s)", "dropped, with a category that is not scored"),
    ]


def read_key(
    gold: Source, *, edition: Edition | None = None, official: bool = False, lower_case: bool = True
) -> Key:
    name = source_name(gold, "gold")
    answers, notes = _read(gold, name, official, edition)
    lines = [line for answer in answers for line in answer.lines]
    found = {line.type for line in lines}
    if not answers or (not lines and any(answer.dropped for answer in answers)):
        raise InputError(f"{name}: holds no responses (MENTION TAB BASE TAB CATEGORY TAB ID lines)")
    if not lower_case and 2 * sum(line.form.islower() for line in lines) > len(lines):
        raise InputError(f"{name}: the key is lower-cased, so lower-case forms cannot be left out")
    if official:
        types = frozenset(CATEGORIES[edition or "2021"])
    else:
        edition = edition or ("2017" if "MISC" in found else "2021")
        if edition == "2021" and "MISC" in found:
            notes.append(f"{name}: has MISC, which no answer of the 2021 edition can match")
        # The user's own categories count too, but not a date that slipped into their column.
        types = _KNOWN | {type for type in found if type[:1].isalpha()}
    key = Key(
        answers=[], edition=edition, types=types, official=official, lower_case=lower_case, notes=[]
    )
    answers, dropped = _scored(answers, key, name)
    refuse_doubles(answers, name, official)
    return replace(key, answers=answers, notes=notes + dropped)


def refuse_doubles(answers: list[Answer], name: str, official: bool) -> None:
    seen: dict[tuple[str, ...], Answer] = {}
    for answer in answers:
        if not (answer.id or official):
            continue
        # A folder that mixes languages may hold a Polish and a Czech document 10.
        apart = "" if answer.lang else answer.stem
        first = seen.setdefault((answer.topic, answer.lang, answer.id, apart), answer)
        if first is not answer:
            raise InputError(
                f"{name}: {first.path or 'one document'} and {answer.path or 'another'} have the "
                f"same document ID {answer.id!r}; keep one"
            )


def _narrow(candidates: list[int], test: Callable[[int], bool]) -> list[int]:
    return [index for index in candidates if test(index)] or candidates


def closest(gold: Sequence[Answer], system: Sequence[Answer]) -> list[list[int]]:
    """For each system answer, the gold ones with its ID, and its topic and language if told.

    Among several, the file name decides, then the topic that most of the other answers belong to.
    """
    by_id: dict[str, list[int]] = defaultdict(list)
    by_place: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for index, answer in enumerate(gold):
        by_id[answer.id].append(index)
        by_place[answer.id, answer.topic, answer.lang].append(index)
    shared = {answer.topic for answer in gold} & {answer.topic for answer in system}

    def fits(key: Answer, answer: Answer) -> bool:
        if key.lang and answer.lang and key.lang != answer.lang:
            return False
        told = all(side.inside or side.topic in shared for side in (key, answer))
        return key.topic == answer.topic or not (told and key.topic and answer.topic)

    def candidates(answer: Answer) -> list[int]:
        found = by_place.get((answer.id, answer.topic, answer.lang), [])[:] or [
            index for index in by_id.get(answer.id, ()) if fits(gold[index], answer)
        ]
        # SlavicNER's texts have no header, so their IDs are their file names.
        found = found or [
            index
            for index in by_id.get(answer.stem, ())
            if gold[index].document
            and gold[index].stem == answer.stem
            and fits(gold[index], answer)
        ]
        return _narrow(found, lambda index: gold[index].stem == answer.stem) if found[1:] else found

    options = [candidates(answer) for answer in system]
    sure = Counter(
        (answer.topic, gold[found[0]].topic)
        for answer, found in zip(system, options, strict=True)
        if len(found) == 1
    )
    for answer, found in zip(system, options, strict=True):
        if len(found) > 1:
            most = max(sure[answer.topic, gold[index].topic] for index in found)
            found[:] = [index for index in found if sure[answer.topic, gold[index].topic] == most]
    return options


def match(gold: Sequence[Answer], system: Sequence[Answer], name: str) -> list[int | None]:
    """For each system answer, its gold one. Doubt is an error."""
    claims: dict[int, list[int]] = defaultdict(list)
    for number, (answer, found) in enumerate(zip(system, closest(gold, system), strict=True)):
        if len(found) > 1:
            raise InputError(
                f"{name}: {answer.path or answer.id} may answer {gold[found[0]].path} or "
                f"{gold[found[1]].path}; put it under <topic>/<language>/"
            )
        if found:
            claims[found[0]].append(number)
    matches: list[int | None] = [None] * len(system)
    for index, numbers in claims.items():
        named = [number for number in numbers if system[number].stem == gold[index].stem]
        if len(named or numbers) > 1:
            first, second = (system[number].path for number in (named or numbers)[:2])
            raise InputError(
                f"{name}: {first} and {second} both answer document {gold[index].id!r}"
            )
        matches[(named or numbers)[0]] = index
    return matches


def pair(key: Key, system: Source, default_name: str = "system") -> Pairing:
    name = source_name(system, default_name)
    answers, notes = _read(system, name, key.official, key.edition)
    answers, dropped = _scored(answers, key, name)
    refuse_doubles(answers, name, key.official)
    if key.official:
        places = {(a.topic, a.lang, a.id): index for index, a in enumerate(key.answers)}
        matches = [places.get((a.topic, a.lang, a.id)) for a in answers]
    else:
        matches = match(key.answers, answers, name)
    found = dict(zip(matches, answers, strict=True))
    pairs = [Pair(gold, found.get(index)) for index, gold in enumerate(key.answers)]
    missing = [gold.path or gold.id for gold, answer in pairs if answer is None]
    extra = [a.path or a.id for a, index in zip(answers, matches, strict=True) if index is None]
    fate = "skipped" if key.official else "scored as empty"
    notes += note(name, missing, "gold document(s)", f"missing (unpaired), {fate}")
    notes += note(name, extra, "document(s)", "not in the gold (unpaired), ignored") + dropped
    if (
        not key.official
        and key.edition == "2021"
        and _has_misc(answers)
        and not _has_misc(key.answers)
    ):
        notes.append(
            f"{name}: MISC counts as wrong against this key; score with --edition 2017, or tag "
            "with --edition 2021"
        )
    topics = {answer.topic for answer in (answers if key.official else key.answers)}
    return Pairing(name, pairs, topics & {answer.topic for answer in key.answers}, notes)


def _has_misc(answers: list[Answer]) -> bool:
    return any(line.type == "MISC" for answer in answers for line in answer.lines)
