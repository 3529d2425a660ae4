"""Figures as text for a terminal, in per cent."""

from collections.abc import Iterable, Mapping, Sequence

from bsnlp_ner.evaluation.report import Report, Table
from bsnlp_ner.evaluation.scores import CENTRAL, Comparison, Figures, Interval, type_order
from bsnlp_ner.evaluation.spans import SpanScores
from bsnlp_ner.formats.text import printable

_INTERVAL = f"{CENTRAL} % interval"


def aligned(rows: Iterable[Sequence[str]], left: Iterable[int] = (0,)) -> str:
    """Rows in columns, which are set to the right unless `left` numbers them."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 60) for column in zip(*cells, strict=True)]
    pads = [str.ljust if n in left else str.rjust for n in range(len(widths))]
    return "\n".join(
        "  ".join(pad(cell, n) for pad, cell, n in zip(pads, row, widths, strict=True)).rstrip()
        for row in cells
    )


def percent(value: float) -> str:
    return f"{100 * value:.1f}"


def _rates(figures: Figures | None) -> list[str]:
    return [percent(figures[rate]) if figures else "-" for rate in ("p", "r", "f")]


def interval_text(interval: Interval | None) -> str:
    return f"{percent(interval['low'])} to {percent(interval['high'])}" if interval else ""


def _breakdown(title: str, parts: Mapping[str, Mapping[str, Figures]], names: list[str]) -> str:
    rows = [[m, *(_rates(part.get(name))[2] for name in names)] for m, part in parts.items()]
    return aligned([[f"F1 by {title}", *names], *rows])


def _whole(table: Table, metric: str) -> Figures | None:
    return table[metric].get("all", {}).get("all")


def report_table(report: Report) -> str:
    """Overall precision, recall and F1, then F1 by type, language and topic."""
    overall, intervals = report["overall"], report.get("intervals", {})
    head = ["", "precision", "recall", "F1", _INTERVAL if intervals else ""]
    rows = [[m, *_rates(_whole(overall, m)), interval_text(intervals.get(m))] for m in overall]
    blocks = [aligned([head, *rows])]
    types = {metric: rows.get("all", {}) for metric, rows in overall.items()}
    languages = {m: {lang: row["all"] for lang, row in overall[m].items()} for m in overall}
    topics = {
        m: {topic: f for topic, table in report["by_topic"].items() if (f := _whole(table, m))}
        for m in overall
    }
    for title, parts in (("type", types), ("language", languages), ("topic", topics)):
        names = type_order({name for part in parts.values() for name in part} - {"all"})
        if len(names) > 1:
            blocks.append(_breakdown(title, parts, names))
    return "\n\n".join(blocks)


def comparison_table(comparisons: Mapping[str, Comparison], other: str) -> str:
    head = ["", "F1", _INTERVAL, "other's F1", "difference", "paired interval"]
    rows = [
        [
            metric,
            percent(result["f"]),
            interval_text(result["interval"]),
            percent(result["other"]),
            "significant" if result["significant"] else "not significant",
            interval_text(result["difference"]),
        ]
        for metric, result in comparisons.items()
    ]
    return f"Against {printable(other)}\n{aligned([head, *rows])}"


def span_table(scores: SpanScores | Mapping[str, SpanScores]) -> str:
    """A row per type. Several systems, such as `{"before": a, "after": b}`, stand side by side."""
    systems = {"": scores} if isinstance(scores, SpanScores) else scores
    names = {type: c[1] for each in systems.values() for type, c in each.counts.items()}
    rows = [["", "names"], *([t, f"{names[t]:.0f}"] for t in [*type_order(names)[1:], "all"])]
    notes = []
    for name, each in systems.items():
        by_type = each.by_type
        rows[0] += [f"{name}: precision" if name else "precision", "recall", "F1"]
        for row in rows[1:]:
            row.extend(_rates(by_type.get(row[0])))
        if each.interval:
            notes.append(f"{_INTERVAL} of F1 {name}".strip() + f": {interval_text(each.interval)}")
    return "\n".join([aligned(rows), *notes])
