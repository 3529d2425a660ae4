"""The linker's levels in order: names into units, short forms to long ones, units into entities."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from bsnlp_ner.document import Name
from bsnlp_ner.language import Language
from bsnlp_ner.linker import memory
from bsnlp_ner.linker.identifiers import identify
from bsnlp_ner.linker.lexicon import Lexicon
from bsnlp_ner.linker.merging import merge
from bsnlp_ner.linker.nations import Nations
from bsnlp_ner.linker.senses import Senses, Votes
from bsnlp_ner.linker.store import Store
from bsnlp_ner.linker.units import Unit, Units


@contextmanager
def _without_collection() -> Iterator[None]:
    """Linking makes many objects and no cycles; looking for cycles would add half to its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class Linker:
    def __init__(self, files: Mapping[str, bytes], languages: Mapping[str, Language]) -> None:
        self._lexicon = Lexicon(files, languages)

    @_without_collection()
    def link(
        self,
        names: Sequence[Name],
        bases: Sequence[str],
        documents: Sequence[Sequence[int]],
        *,
        given: Mapping[int, str] = {},
        store: Store | None = None,
        digests: Sequence[bytes] = (),
    ) -> list[Sequence[str]]:
        """For each document, the ID of each of its names.

        `names` are distinct and `bases` are their base forms. A document is the indexes of its
        names, in order of first appearance. `given` has the user's IDs by index. With a `store`,
        `digests` identify the documents' texts.
        """
        if store is not None:
            names, bases = memory.storable(names, bases)
        units = Units(self._lexicon)
        counts = Counter(chain.from_iterable(documents))
        unit_of = {}
        for index in sorted(
            sorted(counts, key=names.__getitem__), key=counts.__getitem__, reverse=True
        ):
            lang, form, type = names[index]
            unit = units.add(lang, type, bases[index] or form, form, given=given.get(index, ""))
            unit.count += counts[index]
            unit_of[index] = unit
        # One list per document holds first its units, then their senses, then their IDs.
        rows: list[list[Any]] = [list(map(unit_of.__getitem__, row)) for row in documents]
        votes, spent = _resolve(units, rows)
        listed = frozenset(given.values())
        if store is not None:
            memory.recall(store, units, listed)
        clusters = merge([unit for unit in units.all if unit not in spent], votes, rows)
        entities = identify(dict.fromkeys(clusters.values()), store or ())
        cluster_ids = {cluster: id for id, cluster in entities.items()}
        ids = {unit: cluster_ids[cluster] for unit, cluster in clusters.items()}
        for row in rows:
            row[:] = map(ids.__getitem__, row)
        if store is not None:
            memory.record(store, names, bases, documents, digests, rows, entities, listed)
        return list(rows)


def _resolve(units: Units, rows: list[list[Unit]]) -> tuple[Votes, set[Unit]]:
    """Replaces each unit by what it means in its document.

    Returns how often each short name stood for each long one, and the units no longer in use.
    """
    senses = Senses(units.all)
    nations = Nations(units, rows)
    votes: dict[Unit, Counter[Unit]] = defaultdict(Counter)
    first_new = len(units.all)
    for row in rows:
        distinct = list(dict.fromkeys(row))
        found = senses.find(distinct)
        found |= nations.find(distinct, found)
        for short, long in found.items():
            while long in found:
                long = found[long]
            found[short] = long
            if short not in nations.bodies:
                votes[short][long] += 1
        row[:] = map(found.get, row, row, strict=True)
    units.renumber(first_new)
    return votes, nations.bodies
