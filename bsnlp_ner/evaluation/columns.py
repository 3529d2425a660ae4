"""Column files scored as the CoNLL shared tasks' conlleval scores them."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from bsnlp_ner.document import clean
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation.answers import Source, source_name
from bsnlp_ner.evaluation.scores import Counts
from bsnlp_ner.evaluation.spans import Spans, SpanScores
from bsnlp_ner.formats import conll
from bsnlp_ner.formats.corpus import corpus_files, holds_columns
from bsnlp_ner.formats.text import printable, read_text


@dataclass(frozen=True)
class Labelling:
    """One side's label for each token of some column files, by sentence."""

    name: str
    files: list[conll.Columns]
    labels: list[list[str]]

    @property
    def chunks(self) -> list[list[conll.Chunk]]:
        return [conll.chunks(sentence) for sentence in self.labels]

    @property
    def sentences(self) -> list[list[conll.Row]]:
        return [sentence for columns in self.files for sentence in columns.sentences]


def is_columns(source: Source) -> bool:
    return isinstance(source, str | PathLike) and holds_columns(Path(source))


def _parse(source: Source) -> list[conll.Columns]:
    name = source_name(source, "documents")
    if not is_columns(source):
        raise InputError(f"{name}: not a column file, but the other side is")
    files = [conll.parse_columns(read_text(path), str(path)) for path in corpus_files(Path(name))]
    return [columns for columns in files if columns.sentences]


def _labelling(name: str, files: list[conll.Columns], columns: list[int]) -> Labelling:
    parts = map(conll.read_labels, files, columns, strict=True)
    return Labelling(name, files, [sentence for part in parts for sentence in part])


def read_gold(source: Source) -> Labelling:
    files = _parse(source)
    return _labelling(str(source), files, [conll.gold_column(columns) for columns in files])


def read_system(source: Source) -> Labelling:
    files = _parse(source)
    return _labelling(str(source), files, [conll.answer_column(columns) for columns in files])


def read_both(source: Source) -> tuple[Labelling, Labelling]:
    """The key and the answer from files that hold both."""
    system = read_system(source)
    columns = [conll.gold_column(columns, before_answer=True) for columns in system.files]
    return _labelling(system.name, system.files, columns), system


def align(system: Labelling, gold: Labelling) -> Labelling:
    """The system's labels in the gold's sentences. Other tokens than the gold's are an error."""
    ours, theirs = (
        ((columns.origin, row) for columns in side.files for row in columns.rows)
        for side in (gold, system)
    )
    for (origin, row), (other, found) in zip(ours, theirs, strict=False):
        if row.token != found.token and clean(row.token) != clean(found.token):
            raise InputError(
                f"{other}:{found.number}: the token is {found.token!r}, but {origin}:{row.number} "
                f"has {row.token!r}"
            )
    wanted, given = (sum(map(len, side.labels)) for side in (gold, system))
    if wanted != given:
        raise InputError(f"{system.name}: {given:,} tokens, but {gold.name} has {wanted:,}")
    labels = (label for sentence in system.labels for label in sentence)
    return Labelling(system.name, gold.files, [[next(labels) for _ in s] for s in gold.labels])


def units(gold: Labelling, system: Labelling, *, lower_case: bool = True) -> list[Spans]:
    def kept(rows: Sequence[conll.Row], found: list[conll.Chunk]) -> list[conll.Chunk]:
        return [c for c in found if lower_case or not chunk_text(rows, c).islower()]

    return [
        (kept(rows, ours), kept(rows, theirs))
        for rows, ours, theirs in zip(gold.sentences, gold.chunks, system.chunks, strict=True)
    ]


def chunk_text(rows: Sequence[conll.Row], chunk: conll.Chunk) -> str:
    return " ".join(row.token for row in rows[chunk[0] : chunk[1]])


def token_counts(gold: Labelling, system: Labelling) -> tuple[int, int]:
    """How many tokens there are, and how many have the gold's very label."""
    # To conlleval, a -DOCSTART- line is one more token labelled O.
    markers = sum(len(row.fields) == file.width for file in gold.files for row in file.markers)
    same = sum(
        ours == theirs
        for sentence in zip(gold.labels, system.labels, strict=True)
        for ours, theirs in zip(*sentence, strict=True)
    )
    return sum(map(len, gold.labels)) + markers, same + markers


def _rates(counts: Counts) -> str:
    right, gold, _, found = counts
    p, r = 100 * right / (found or 1), 100 * right / (gold or 1)
    return f"precision: {p:6.2f}%; recall: {r:6.2f}%; FB1: {2 * p * r / (p + r or 1):6.2f}"


def conlleval_text(scores: SpanScores, tokens: int, same: int) -> str:
    """What conlleval prints, to the letter."""
    right, gold, _, found = scores.counts["all"]
    lines = [
        f"processed {tokens} tokens with {gold:.0f} phrases; found: {found:.0f} phrases; "
        f"correct: {right:.0f}.",
        f"accuracy: {100 * same / (tokens or 1):6.2f}%; {_rates(scores.counts['all'])}",
    ]
    for type, counts in sorted(scores.counts.items()):
        if type != "all":
            lines.append(f"{printable(type):>17}: {_rates(counts)}  {counts[3]:.0f}")
    return "\n".join(lines)
