"""What the organisers' validator would object to in responses, and what silently costs points."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from bsnlp_ner.document import CATEGORIES, Document, Edition, clean
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation.answers import Answer, file_origin, locate, outside_of
from bsnlp_ner.evaluation.pairing import closest
from bsnlp_ner.formats.files import is_litter, is_output
from bsnlp_ner.formats.header import named_language
from bsnlp_ner.formats.response import BLANK, read_files, response_id, split_lines
from bsnlp_ner.formats.text import decode, printable
from bsnlp_ner.language import shipped_languages

_MOST_FAULTS = 1000  # in one file; past that it is not a response
_WORD = re.compile(r"\w+")


class Finding(NamedTuple):
    """`str(finding)` is the line to show. `kind` is equal for findings of one sort."""

    level: Literal["error", "warning"]
    kind: str
    file: str
    line: int
    problem: str
    remedy: str

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}: {self.level}: {self.problem}; {self.remedy}")


@dataclass
class Inspection:
    """The findings, and the totals that the organisers' validator logs."""

    findings: list[Finding] = field(default_factory=list)
    files: int = 0
    lines: int = 0
    types: Counter[str] = field(default_factory=Counter)
    inflected: int = 0


class _Seen(NamedTuple):
    """What the files of one folder have said so far."""

    entities: dict[str, str]
    told: set[object]


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 80 else f"{text[:80]}...")


def _holder(text: str) -> Callable[[str], bool]:
    """A test of whether the text holds a form, whatever its case and spacing."""
    folded = clean(text).casefold()
    # Searching a long text from its start for each of its names would take quadratic time.
    starts = defaultdict(list)
    for word in _WORD.finditer(folded if len(folded) > 100_000 else ""):
        starts[word[0]].append(word.start())

    def holds(form: str) -> bool:
        sought = clean(form).casefold()
        words = [word for word in _WORD.finditer(sought) if word[0] in starts] if starts else []
        if words:
            rare = min(words, key=lambda word: len(starts[word[0]]))
            if any(folded.startswith(sought, start - rare.start()) for start in starts[rare[0]]):
                return True
        return sought in folded or form in text

    return holds


def _category_remedy(type: str, edition: Edition) -> str:
    if edition == "2017" and type in ("EVT", "PRO"):
        return "write MISC, or check with --edition 2021"
    if edition == "2021" and type == "MISC":
        return "write EVT or PRO (tag with --edition 2021), or check with --edition 2017"
    return f"write exactly one of {', '.join(CATEGORIES[edition])}"


def _check_lines(
    file: str, text: str, source: Document | None, edition: Edition, seen: _Seen, totals: Inspection
) -> Iterator[Finding]:
    holds = _holder(source.text) if source else None
    listed: dict[tuple[str, str, str], int] = {}

    def error(kind: str, problem: str, remedy: str) -> Finding:
        return Finding("error", kind, file, number, problem, remedy)

    def warning(kind: str, problem: str, remedy: str) -> Finding:
        return Finding("warning", kind, file, number, problem, remedy)

    for number, line in split_lines(text):
        fields = line.rstrip("\t").split("\t", 5)
        if number == 1:
            if len(fields) != 1 or not line.strip(BLANK):
                yield error(
                    "header", "the first line is not a document ID", "put the ID alone there"
                )
            continue
        totals.lines += 1
        if fields == [""]:
            yield warning("blank", "blank line", "remove it")
            continue
        if len(fields) != 4 or not all(part.strip(BLANK) for part in fields):
            problem = "an empty field" if len(fields) == 4 else "not four tab-separated fields"
            yield error("fields", problem, "write MENTION TAB BASE TAB CATEGORY TAB ID")
            continue
        form, base, type, entity = fields
        totals.inflected += base != form
        if type in CATEGORIES[edition]:
            totals.types[type] += 1
        else:
            problem = f"{_quoted(type)} is not a category of the {edition} edition"
            yield error("category", problem, _category_remedy(type, edition))
        if holds and not holds(form.strip(BLANK)):
            yield error(
                "absent", f"{_quoted(form)} is not in the text", "copy it as it stands there"
            )
        first = listed.setdefault((form.strip(BLANK).lower(), type, entity.strip(BLANK)), number)
        if first != number:
            yield error("repeated", f"{_quoted(form)} repeats line {first}", "keep one line")
        if not (entity.isascii() and entity.isalnum()) and entity not in seen.told:
            seen.told.add(entity)
            problem = f"the ID {_quoted(entity)} is not alphanumeric"
            yield warning("id", problem, "the 2017 rules ask for ASCII letters and digits")
        earlier = seen.entities.setdefault(form, entity)
        if earlier != entity and (form, entity) not in seen.told:
            seen.told.add((form, entity))
            problem = f"{_quoted(form)} has the ID {_quoted(entity)}, earlier {_quoted(earlier)}"
            yield warning("ambiguous", problem, "use one ID unless it names two entities")


def _capped(findings: Iterable[Finding]) -> Iterator[Finding]:
    faults = 0
    for finding in findings:
        yield finding
        faults += finding.level == "error" or finding.kind == "blank"
        if faults == _MOST_FAULTS:
            problem = f"{faults:,} faulty lines, so the rest was not read"
            yield Finding("error", "many", finding.file, finding.line, problem, "mend those first")
            return


def _decoded(file: str, data: bytes) -> tuple[str, list[Finding]]:
    """The text as its writer meant it, and why the organisers would not read it so."""
    faults = []
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        faults.append(Finding("error", "encoding", file, line, "not UTF-8", "save it as UTF-8"))
    if data.startswith(b"\xef\xbb\xbf"):
        problem = "a byte-order mark, which the organisers take for part of the document ID"
        faults.append(Finding("error", "mark", file, 1, problem, "save it as UTF-8 without one"))
    try:
        text = decode(data, file)
    except InputError:
        text = data.decode("utf-8-sig", "replace")
    if not text:
        faults.append(Finding("error", "empty", file, 1, "empty file", "write the document's ID"))
    return text, faults


def _expected(document: Document) -> Answer:
    languages = shipped_languages()
    folders = reversed(document.path.split("/")[:-1])
    topics = (f for f in folders if f != document.lang and not named_language(f, languages))
    return Answer(
        id=response_id(document),
        path=document.path,
        topic=next(topics, ""),
        lang=document.lang,
        lines=[],
    )


def _misplaced(path: str, source: Document | None, archive: bool) -> tuple[bool, str, str] | None:
    """Whether it is an error, the problem and the remedy, if a file is in the wrong folder."""
    ours, theirs = path.split("/")[:-1], source.path.split("/")[:-1] if source else []
    if len(ours) != 2 and (archive or len(ours) > max(2, len(theirs))):
        problem = "the organisers read only files at <topic>/<language>/<file>"
        return archive and len(ours) != len(theirs), problem, "move it and its neighbours there"
    if len(ours) == len(theirs) == 2 and ours[0] == theirs[0] and ours[1] != theirs[1]:
        problem = f"the input's folder is {theirs[1]!r}, and the organisers compare names exactly"
        return bool(source and ours[1] != source.lang), problem, "name the folder as in their key"
    return None


def inspect(documents: Iterable[Document], responses: Path, edition: Edition) -> Inspection:
    if is_output(responses, ".json"):
        raise InputError(f"{responses}: jsonl cannot be submitted; check a folder or an archive")
    sources = list(documents)
    expected = [_expected(document) for document in sources]
    mirrored = {(f"{answer.path}.out", answer.id): index for index, answer in enumerate(expected)}
    result, outside = Inspection(), outside_of(responses)
    files, answers = [], []
    for path, data in read_files(responses):
        file = file_origin(responses, path)
        if is_litter(path) and file != str(responses):
            problem = "not a response, but the organisers' tools read it"
            result.findings.append(Finding("warning", "litter", file, 1, problem, "remove it"))
            continue
        text, faults = _decoded(file, data)
        files.append((file, text, faults))
        id = next(split_lines(text.lstrip(BLANK)), (1, ""))[1].partition("\t")[0].strip(BLANK)
        topic, lang, inside = locate(path, outside)
        answers.append(Answer(id=id, path=path, topic=topic, lang=lang, inside=inside, lines=[]))
    result.files = len(files)
    archive = any(file != str(responses) for file, _, _ in files) and not responses.is_dir()
    folders: dict[str, _Seen] = defaultdict(lambda: _Seen({}, set()))
    answered: dict[object, str] = {}
    for (file, text, faults), answer, found in zip(
        files, answers, closest(expected, answers), strict=True
    ):
        free = (index for index in found if index not in answered)
        index = mirrored.get((answer.path, answer.id), next(free, found[0] if found else None))
        source = None if index is None else sources[index]
        folder = answer.path.rpartition("/")[0]
        seen = folders[folder]
        # A folder that mixes languages may hold a Polish and a Czech document 10.
        claims = [index, (folder, answer.id)] if answer.lang else [index]
        if index is None and text:
            problem = f"no input document here has the ID {_quoted(answer.id)}"
            remedy = "copy the input's first line exactly, and mind the folder"
            faults.append(Finding("error", "unknown", file, 1, problem, remedy))
        elif index is not None:
            if twin := next((answered[claim] for claim in claims if claim in answered), None):
                problem = f"doubled document: {twin} has the ID {_quoted(answer.id)} too"
                remedy = "keep one, or give the inputs different IDs"
                faults.append(Finding("error", "doubled", file, 1, problem, remedy))
            answered |= dict.fromkeys(claims, answer.path)
        if "place" not in seen.told and (place := _misplaced(answer.path, source, archive)):
            seen.told.add("place")
            faults.append(Finding("error" if place[0] else "warning", "place", file, 1, *place[1:]))
        result.findings += faults
        result.findings += _capped(_check_lines(file, text, source, edition, seen, result))
    for index, answer in enumerate(expected):
        if index not in answered:
            problem = f"missing document: no response has the ID {_quoted(answer.id)}"
            remedy = "add one, with only the ID if the text has no names"
            place_name = answer.path or answer.id
            result.findings.append(Finding("error", "missing", place_name, 1, problem, remedy))
    return result


def check_responses(
    documents: Iterable[Document], responses: Path, edition: Edition
) -> list[Finding]:
    """The faults of a folder or zip archive of responses to `documents`."""
    return inspect(documents, responses, edition).findings
