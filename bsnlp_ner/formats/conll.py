"""CoNLL columns: a token a line, a blank line after each sentence, labels such as `B-PER`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from bsnlp_ner.document import Document, Mention, clean
from bsnlp_ner.errors import InputError

_LINE_END = re.compile(r"\r\n?|\n")
_LABEL = re.compile(r"O|[BIESLUM]-\S+")
_NUMBER = re.compile(r"\d+([-.]\d+)?")  # CoNLL-U also has ranges (3-4) and empty nodes (3.1)
_METADATA = re.compile(r"# ?(new(doc|par)\b|\w[\w.]*( id)? =)")
_TASK_HEADER = re.compile(r".+\n\s*[A-Za-z]{2,3}([-_]\w+)? *\n(\d.*)?\s*\n(\w+://|www\.| *\n)")
_SAMPLE = 500  # rows that decide what kind of file it is

Chunk = tuple[int, int, str]  # first token, one past the last, type


class NoLabelsError(InputError):
    """A file that has no column of labels, and may be of another kind altogether."""


class Row(NamedTuple):
    number: int  # of the line, from 1
    token: str
    fields: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Columns:
    """A parsed column file. `starts` numbers the sentences that open a document."""

    origin: str
    lines: list[str]
    sentences: list[list[Row]]
    starts: list[int]
    markers: list[Row]  # the -DOCSTART- lines
    numbered: bool
    width: int

    @property
    def rows(self) -> list[Row]:
        return [row for sentence in self.sentences for row in sentence]


def _fields(line: str) -> tuple[str, ...]:
    """A line with tabs is split at those alone, which keeps a token such as `20 000` whole."""
    if "\t" not in line:
        return tuple(filter(None, line.split(" ")))
    # A spreadsheet saves the token `"` as four of them.
    return tuple('"' if field == '""""' else field.strip(" ") for field in line.split("\t"))


def parse_columns(text: str, origin: str) -> Columns:
    lines = [line.strip(" \t") for line in _LINE_END.split(text)]
    if not lines[-1]:
        lines.pop()
    sample = [
        _fields(line)
        for line in lines[: 4 * _SAMPLE]
        if line.strip() and not line.startswith(("#", "-DOCSTART"))
    ]
    width = Counter(map(len, sample)).most_common(1)[0][0] if sample else 1
    numbered = (
        width > 1
        and _mostly(_NUMBER.fullmatch(fields[0]) for fields in sample)
        and not (width == 2 and _LABEL.fullmatch(sample[0][-1]))
    )
    sentences: list[list[Row]] = [[]]
    starts, markers = [0], []
    split = cache(_fields)  # most lines recur, such as `, O`
    for number, line in enumerate(lines, 1):
        fields = split(line)
        marker = line.startswith("-DOCSTART")
        if marker or line.startswith("# newdoc") or not line.strip() or fields[0] == "-X-":
            if sentences[-1]:
                sentences.append([])
            if line.startswith(("-DOCSTART", "#")) and starts[-1] != len(sentences) - 1:
                starts.append(len(sentences) - 1)
            if marker:
                markers.append(Row(number, fields[0], fields))
        elif line[0] == "#" and (
            # In a file without token numbers, `# O` and `#brexit B-EVT` are tokens.
            numbered
            or (len(fields) != width and not _LABEL.fullmatch(fields[-1]))
            or (_METADATA.match(line) and "\t" not in line)
        ):
            continue
        elif not numbered or len(fields) < 2:
            sentences[-1].append(Row(number, fields[0], fields))
        elif fields[0].isdigit() or not _NUMBER.fullmatch(fields[0]):
            sentences[-1].append(Row(number, fields[1], fields))
    if not sentences[-1]:
        sentences.pop()
    return Columns(
        origin=origin,
        lines=lines,
        sentences=sentences,
        starts=[start for start in starts if start < len(sentences)],
        markers=markers,
        numbered=numbered,
        width=width,
    )


def _mostly(tests: Iterable[object]) -> bool:
    results = [bool(test) for test in tests]
    return 2 * sum(results) > len(results)


def looks_like_columns(text: str, *, labelled: bool = False) -> bool:
    """Whether the text is a column file rather than prose. Only a `labelled` one needs labels."""
    head = _LINE_END.sub("\n", text[:50_000])
    if len(text) > 50_000:
        head = head.rpartition("\n")[0]
    if _TASK_HEADER.match(head):
        return False
    columns = parse_columns(head, "")
    rows = columns.rows
    if columns.markers and not "".join(columns.lines[: columns.markers[0].number - 1]):
        return True
    even = sum(len(row.fields) == columns.width for row in rows)
    # A response has even lines too, but under a first line that holds only an ID.
    if len(rows) < 2 or 2 * even <= len(rows) or len(rows[0].fields) != columns.width:
        return False
    if _label_columns(columns):
        return True
    if (
        labelled
        or even < len(rows)
        or len(rows) < 3
        or not _mostly(len(row.token.split()) < 2 for row in rows)
    ):
        return False
    if columns.width == 1 or "\t" in columns.lines[rows[0].number - 1]:
        return True
    # Lines of prose may happen to have equally many words, but do not end in a tag such as NNP.
    return _mostly(row.fields[-1].isupper() for row in rows) and not _mostly(
        row.token.isupper() for row in rows
    )


def _label_columns(columns: Columns) -> list[int]:
    rows = [row for sentence in columns.sentences[:_SAMPLE] for row in sentence[:_SAMPLE]]
    rows = [row for row in rows if len(row.fields) == columns.width]
    return [
        column
        for column in range(1 + columns.numbered, columns.width)
        if _mostly(_LABEL.fullmatch(row.fields[column]) for row in rows)
    ]


def gold_column(columns: Columns, *, before_answer: bool = False) -> int:
    """The column that holds the key, in a file that may also hold a system's labels.

    Chunk tags come before the names in CoNLL-2003; files with token numbers (GermEval, UNER) put
    nested names or a second opinion after them.
    """
    found = _label_columns(columns)[: -1 if before_answer else None]
    if not found:
        wanted = "two columns" if before_answer else "a column"
        raise NoLabelsError(
            f"{columns.origin}: needs {wanted} of labels such as B-PER, I-PER and O"
        )
    return found[0 if columns.numbered else -1]


def answer_column(columns: Columns) -> int:
    """The column that holds a system's labels: the last, where a tagger adds it."""
    last = columns.width - 1
    return last if last in _label_columns(columns) else gold_column(columns)


def read_labels(columns: Columns, column: int) -> list[list[str]]:
    """The labels of each sentence."""
    valid: set[str] = set()
    for number, _, fields in columns.rows:
        if len(fields) != columns.width:
            raise InputError(
                f"{columns.origin}:{number}: {len(fields)} column(s) where the other lines have "
                f"{columns.width}"
            )
        if fields[column] not in valid and not _LABEL.fullmatch(fields[column]):
            raise InputError(
                f"{columns.origin}:{number}: {fields[column]!r} is not a label such as B-PER, "
                "I-PER or O"
            )
        valid.add(fields[column])
    return [[row.fields[column] for row in sentence] for sentence in columns.sentences]


def chunks(labels: Sequence[str]) -> list[Chunk]:
    """The names that IOB1, IOB2, BILOU or BIOES labels mark, read as conlleval reads them."""
    found: list[Chunk] = []
    open_type = None
    for index, label in enumerate(labels):
        if label == "O":
            open_type = None
            continue
        if label[0] in "BSU" or label[2:] != open_type:
            found.append((index, index + 1, label[2:]))
        else:
            found[-1] = (found[-1][0], index + 1, label[2:])
        open_type = None if label[0] in "ELSU" else label[2:]
    return found


def iob2(found: Iterable[Chunk], length: int) -> list[str]:
    labels = ["O"] * length
    for first, stop, type in found:
        labels[first:stop] = [f"B-{type}"] + [f"I-{type}"] * (stop - first - 1)
    return labels


def _document(
    sentences: Sequence[Sequence[Row]], labels: Sequence[Sequence[str]], like: Document
) -> Document:
    text = "\n\n".join(" ".join(row.token for row in sentence) for sentence in sentences)
    offsets, position = [], 0
    for sentence in sentences:
        tokens = []
        for row in sentence:
            tokens.append((position, position + len(row.token)))
            position += len(row.token) + 1
        offsets.append(tuple(tokens))
        position += 1
    spans = (
        (tokens[first][0], tokens[stop - 1][1], type)
        for tokens, marked in zip(offsets, labels, strict=False)
        for first, stop, type in chunks(marked)
    )
    mentions = tuple(Mention(start, end, text[start:end], "", type) for start, end, type in spans)
    return replace(like, text=text, sentences=tuple(offsets), mentions=mentions)


def column_document(text: str, *, lang: str, id: str, path: str) -> Document:
    """A column file as one document to tag: tokens joined by spaces, sentences by blank lines."""
    like = Document(text="", lang=lang, id=id, path=path, columns=text)
    return _document(parse_columns(text, path).sentences, (), like)


def labelled_documents(text: str, origin: str, *, lang: str, id: str, path: str) -> list[Document]:
    """The documents of a column file with their names. Several are called `id-1`, `id-2`, ..."""
    columns = parse_columns(text, origin)
    if not columns.sentences:
        return []
    labels = read_labels(columns, gold_column(columns))
    parts = list(pairwise([*columns.starts, len(labels)]))
    return [
        _document(
            columns.sentences[first:stop],
            labels[first:stop],
            Document(text="", lang=lang, id=f"{id}-{count}" if len(parts) > 1 else id, path=path),
        )
        for count, (first, stop) in enumerate(parts, 1)
    ]


def add_column(columns: Columns, labels: Iterable[str], *, instead_of: int | None = None) -> str:
    """The file's lines with a label after each token, or in place of one of its columns."""
    lines = list(columns.lines)
    rows = columns.rows
    separator = "\t" if rows and "\t" in lines[rows[0].number - 1] else " "
    markers = [(row, "O") for row in columns.markers if len(row.fields) == columns.width]
    for row, label in [*zip(rows, labels, strict=True), *markers]:
        if instead_of is None:
            lines[row.number - 1] += separator + label
        else:
            fields = [*row.fields[:instead_of], label, *row.fields[instead_of + 1 :]]
            lines[row.number - 1] = separator.join(fields)
    return "".join(f"{line}\n" for line in lines)


def _token_labels(tokens: Iterable[tuple[int, int]], mentions: Iterable[Mention]) -> list[str]:
    """IOB2 labels. A token that a mention covers in part belongs to it."""
    pending = sorted(mentions, key=lambda mention: mention.start, reverse=True)
    labels, previous = [], None
    for start, end in tokens:
        while pending and pending[-1].end <= start:
            pending.pop()
        mention = pending[-1] if pending and pending[-1].start < end else None
        if mention is None:
            labels.append("O")
        else:
            labels.append(("I-" if mention is previous else "B-") + "_".join(mention.type.split()))
        previous = mention
    return labels


def render_columns(document: Document) -> str:
    """The column file it came from with one more column, or else `token label` lines."""
    if document.columns:
        tokens = (token for sentence in document.sentences for token in sentence)
        columns = parse_columns(document.columns, document.path)
        return add_column(columns, _token_labels(tokens, document.mentions))
    words = {
        (start, end): word
        for sentence in document.sentences
        for start, end in sentence
        if (word := clean(document.text[start:end]).replace(" ", "_"))
    }
    labels = dict(zip(words, _token_labels(words, document.mentions), strict=True))
    sentences = (
        "".join(f"{words[token]} {labels[token]}\n" for token in sentence if token in words)
        for sentence in document.sentences
    )
    return "-DOCSTART- O\n\n" + "".join(f"{lines}\n" for lines in sentences if lines)
