"""Linking with a store: recalling the entities that today's names may be, and recording the run."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from bsnlp_ner.document import Name
from bsnlp_ner.linker.candidates import word_blocks
from bsnlp_ner.linker.clusters import Cluster
from bsnlp_ner.linker.identifiers import preferred
from bsnlp_ner.linker.store import Definition, Store
from bsnlp_ner.linker.units import Unit, Units


def storable(names: Sequence[Name], bases: Sequence[str]) -> tuple[list[Name], list[str]]:
    """SQLite takes only valid Unicode, and a Python string may hold half a surrogate pair."""

    def valid(text: str) -> str:
        return text.encode(errors="backslashreplace").decode()

    return [Name(lang, valid(text), type) for lang, text, type in names], list(map(valid, bases))


def recall(store: Store, units: Units, given: Collection[str]) -> None:
    """Adds the definitions of those entities as units, to be linked like any other."""
    for entity in store.related({key for unit in units.all for key in _keys(unit)}):
        listed = entity.id if entity.listed or entity.id in given else ""
        for place, (lang, type, base, owner) in enumerate(entity.definitions):
            unit = units.add(lang, type, base, owner=owner, given=listed, stored=entity.id)
            unit.count += 0 if place else entity.weight


def record(
    store: Store,
    names: Sequence[Name],
    bases: Sequence[str],
    documents: Sequence[Sequence[int]],
    digests: Sequence[bytes],
    rows: list[list[str]],
    entities: Mapping[str, Cluster],
    given: Collection[str],
) -> None:
    """Stores what is new in `rows`. Where a text was seen before, puts back the IDs it had."""
    weights: Counter[str] = Counter()
    fresh: dict[bytes, list[int]] = {}
    for place in sorted(range(len(rows)), key=digests.__getitem__):
        earlier, row = store.earlier(digests[place]), rows[place]
        new = []
        for column, index in enumerate(documents[place]):
            id = earlier.get(names[index])
            if id is None or (id != row[column] and row[column] in given):
                new.append(row[column])
            else:
                row[column] = id
        if new:
            weights.update(set(new))
            fresh.setdefault(digests[place], []).append(place)
    numbers = {id: _add_entity(store, id, entities[id], weights[id]) for id in sorted(weights)}
    name_numbers: dict[int, int] = {}
    for digest, places in fresh.items():
        earlier = store.earlier(digest)
        mentions = {
            index: id
            for place in places
            for index, id in zip(documents[place], rows[place], strict=True)
            if earlier.get(names[index]) != id
        }
        for index in mentions:
            if index not in name_numbers:
                name_numbers[index] = store.add_name(names[index], bases[index])
        store.add_mentions(digest, [(name_numbers[i], numbers[id]) for i, id in mentions.items()])


def _add_entity(store: Store, id: str, cluster: Cluster, weight: int) -> int:
    best = preferred(cluster)
    number = store.add_entity(id, best.type, best.base, listed=bool(cluster.given), weight=weight)
    for other in sorted({unit.stored for unit in cluster.units} - {"", id}):
        store.merge(other, number)
    for unit in cluster.units:
        if not unit.stored:
            definition = Definition(unit.lang, unit.type, unit.base, unit.owner)
            store.add_definition(number, definition, _keys(unit))
    return number


def _keys(unit: Unit) -> set[str]:
    """What a name shares with those that it could be linked to."""
    phrase = unit.phrase
    keys = {f"{unit.lang} {unit.base.lower()}", phrase.key, phrase.spelling, *word_blocks(unit)}
    keys.update(phrase.initials)
    words = phrase.words
    if unit.kind == "PER" and words:
        surnames = words[-1].skeletons
        keys.update(surnames)
        keys.update(f"{first[:1]} {last}" for first in words[0].skeletons for last in surnames)
    elif len(words) <= 3:
        keys.update(phrase.skeletons())
    return {f"{unit.kind}:{key[:80]}" for key in keys} | {unit.known.entity} - {""}
