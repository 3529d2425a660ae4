"""The entities of a store as a table for the terminal."""

from collections.abc import Sequence
from itertools import islice

from bsnlp_ner.formats.text import printable
from bsnlp_ner.linker.store import Entity

_HEADER = ("ID", "TYPE", "NAME", "DOCUMENTS", "NAMES")
_NAMES = 3  # per language
_LONGEST_NAME = 80
_WIDEST = 40  # a longer cell shifts its own row rather than widen all


def table(entities: Sequence[Entity]) -> str:
    rows = [_HEADER, *map(_row, entities)]
    widths = [min(_WIDEST, max(map(len, column))) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)


def _row(entity: Entity) -> tuple[str, ...]:
    names = [
        f"{lang}: " + ", ".join(map(_short, islice(bases, _NAMES))) + ", …" * (len(bases) > _NAMES)
        for lang, bases in entity.names.items()
    ]
    ids = " = ".join([entity.id, *entity.other_ids])
    cells = ids, entity.type, _short(entity.name), str(entity.documents), "; ".join(names)
    return tuple(map(printable, cells))


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…"
