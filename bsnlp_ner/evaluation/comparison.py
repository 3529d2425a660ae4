"""Systems held against one key, whether they are responses or column files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bsnlp_ner.document import Edition
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation import columns, mistakes
from bsnlp_ner.evaluation.answers import Source
from bsnlp_ner.evaluation.pairing import pair, read_key
from bsnlp_ner.evaluation.report import Report, measure
from bsnlp_ner.evaluation.scores import CENTRAL, Array, compare, interval, resample
from bsnlp_ner.evaluation.spans import score_units, unit_counts
from bsnlp_ner.evaluation.table import comparison_table, interval_text, report_table
from bsnlp_ner.formats.text import printable


@dataclass(frozen=True)
class Result:
    """One system's figures. `conlleval` is what that program prints, for column files."""

    name: str
    report: Report
    counts: dict[str, Array]
    errors: mistakes.Mistakes = field(default_factory=dict)
    conlleval: str = ""


@dataclass(frozen=True)
class Evaluation:
    """`notes` counts the unpaired documents and dropped lines."""

    results: list[Result]
    notes: list[str]
    missed_by_all: mistakes.Mistakes
    other: str = ""

    def as_json(self) -> dict[str, Any]:
        each = {
            result.name: {**result.report, **({"errors": result.errors} if result.errors else {})}
            for result in self.results
        }
        return {"systems": each, **self.missed_by_all} if len(each) > 1 else each.popitem()[1]

    def as_text(self, top: int = 20) -> str:
        blocks = []
        for result in self.results:
            report = result.report
            if len(self.results) > 1:
                blocks.append(f"== {printable(result.name)} ==")
            blocks.append(result.conlleval or report_table(report))
            if "against" in report:
                blocks.append(comparison_table(report["against"], self.other))
            elif result.conlleval and "intervals" in report:
                central = interval_text(report["intervals"]["span"])
                blocks.append(f"{CENTRAL} % interval of FB1: {central}")
            blocks.append(mistakes.mistakes_table(result.errors, top))
        blocks.append(mistakes.mistakes_table(self.missed_by_all, top))
        return "\n\n".join(filter(None, blocks))


def _column_results(
    gold: Source, systems: Sequence[Source], alone: bool, lower_case: bool, errors: bool
) -> tuple[list[Result], list[list[mistakes.Unit]]]:
    key, *answers = columns.read_both(gold) if alone else [columns.read_gold(gold)]
    answers += [columns.align(columns.read_system(system), key) for system in systems]
    results, names = [], []
    for answer in answers:
        units = columns.units(key, answer, lower_case=lower_case)
        scores = score_units(units, bootstrap=False)
        names.append(mistakes.column_units(key, units) if errors else [])
        results.append(
            Result(
                answer.name,
                Report(overall={"span": {"all": scores.by_type}}, by_topic={}),
                {"span": unit_counts(units)},
                mistakes.mistakes(names[-1]) if errors else {},
                columns.conlleval_text(scores, *columns.token_counts(key, answer)),
            )
        )
    return results, names


def evaluate_all(
    gold: Source,
    systems: Sequence[Source],
    *,
    edition: Edition | None = None,
    official: bool = False,
    lower_case: bool = True,
    bootstrap: bool = False,
    against: Source | None = None,
    errors: bool = False,
) -> Evaluation:
    """Without `systems`, `gold` is a column file that holds a system's labels too."""
    sources = [*systems, *([] if against is None else [against])]
    notes: list[str] = []
    if columns.is_columns(gold):
        results, names = _column_results(gold, sources, not systems, lower_case, errors)
    elif not systems:
        raise InputError(f"{gold}: not a column file with both labels, so a SYSTEM is needed")
    else:
        key = read_key(gold, edition=edition, official=official, lower_case=lower_case)
        results, names, notes = [], [], list(key.notes)
        for number, source in enumerate(sources, 1):
            if columns.is_columns(source):
                raise InputError(f"{source}: is a column file, but the gold is not")
            pairing = pair(key, source, "system" if len(sources) == 1 else f"system {number}")
            report, counts, more = measure(pairing, official=official)
            notes += pairing.notes + more
            names.append(mistakes.response_units(pairing.pairs, official) if errors else [])
            found = mistakes.mistakes(names[-1]) if errors else {}
            results.append(Result(pairing.name, report, counts, found))
    other = None if against is None else results.pop()
    for result in results:
        if bootstrap:
            result.report["intervals"] = {
                metric: interval(resample(counts)) for metric, counts in result.counts.items()
            }
        if other:
            result.report["against"] = {
                metric: compare(counts, other.counts[metric])
                for metric, counts in result.counts.items()
                if metric in other.counts
            }
    by_all = mistakes.missed_by_all(names[: len(results)]) if errors and results[1:] else {}
    return Evaluation(results, notes, by_all, other.name if other else "")
