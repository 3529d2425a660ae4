"""Scoring, checking and combining the output of any system.

    report = evaluate("data/bsnlp2021/gold/covid-19", pipeline.run(documents), edition="2021")
    report["overall"]["strict"]["all"]["all"]["f"]     # metric, language, type; a fraction of 1
    report["by_topic"]["covid-19"]["link_cross"]["all"]["PER"]["r"]

Either side is a path (a folder, zip archive or file of responses, a jsonl file, SlavicNER or one of
its SPLIT files, column files) or `Document`s, which pair by `id`, `lang` and the topic in `path`.
Metrics: relaxed_partial, relaxed_exact, strict, span (when both sides have offsets), normalization,
normalization_2017, link_document, link_language, link_cross.

`evaluate_all` takes several systems and also gives significance, errors and tables.
`score_spans(gold, system)` scores the same texts in the same order, and `span_table` prints that.
`check_responses` lists the faults of a submission, and `voting.vote` combines systems.
"""

import warnings

from bsnlp_ner.document import Edition
from bsnlp_ner.evaluation.answers import Source
from bsnlp_ner.evaluation.check import Finding, check_responses
from bsnlp_ner.evaluation.comparison import Evaluation, evaluate_all
from bsnlp_ner.evaluation.report import Report
from bsnlp_ner.evaluation.spans import SpanScores, score_spans
from bsnlp_ner.evaluation.table import report_table, span_table

__all__ = [
    "Evaluation",
    "Finding",
    "Report",
    "SpanScores",
    "check_responses",
    "evaluate",
    "evaluate_all",
    "report_table",
    "score_spans",
    "span_table",
]


def evaluate(
    gold: Source,
    system: Source,
    *,
    edition: Edition | None = None,
    official: bool = False,
    lower_case: bool = True,
    bootstrap: bool = False,
) -> Report:
    """What `evaluate --json` prints. Unpaired documents and dropped lines give a warning.

    `lower_case=False` leaves out the forms written wholly in lower case, on both sides.
    """
    evaluation = evaluate_all(
        gold,
        [system],
        edition=edition,
        official=official,
        lower_case=lower_case,
        bootstrap=bootstrap,
    )
    for note in evaluation.notes:
        warnings.warn(note, stacklevel=2)
    return evaluation.results[0].report
