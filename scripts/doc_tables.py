"""Measured tables in the docs. Each stands between `<!-- name -->` and `<!-- end -->`."""

from collections.abc import Sequence
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"

Rows = Sequence[Sequence[str | float]]  # the first is the head; a number is a fraction of 1


def markdown(rows: Rows) -> str:
    cells = [[c if isinstance(c, str) else f"{100 * c:.1f}" for c in row] for row in rows]
    cells.insert(1, ["---", *["--:"] * (len(cells[0]) - 1)])
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def put_table(page: str, name: str, rows: Rows) -> None:
    path = DOCS / page
    head, mark, rest = path.read_text("utf-8").partition(f"<!-- {name} -->\n")
    path.write_text(head + mark + markdown(rows) + rest[rest.index("<!-- end -->") :], "utf-8")
