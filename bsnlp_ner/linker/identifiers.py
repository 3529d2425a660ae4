"""Readable IDs of ASCII letters and digits: `PERDonaldTrump`."""

import re
from collections import Counter
from collections.abc import Container, Iterable

from unidecode import unidecode

from bsnlp_ner.linker.clusters import Cluster
from bsnlp_ner.linker.lexicon import LIKELY
from bsnlp_ner.linker.sounds import is_latin
from bsnlp_ner.linker.units import Unit

_PIECES = re.compile("[A-Za-z0-9]+")
_LONGEST = 60


def reduced(label: str) -> str:
    """`GPE-Poland` as `GPEPoland`."""
    return "".join(_PIECES.findall(unidecode(label)))


def identifier(type: str, name: str) -> str:
    pieces = _PIECES.findall(unidecode(name[: 4 * _LONGEST]).replace("'", ""))
    joined = "".join([piece[0].upper() + piece[1:] for piece in pieces])
    return reduced(type) + joined[:_LONGEST] or "ID"


def preferred(cluster: Cluster) -> Unit:
    """Its fullest and commonest name, if possible in Latin letters, which keep foreign spelling."""
    return max(
        cluster.units,
        key=lambda unit: (
            not (unit.partial or unit.known.people),
            unit.count * (3 if is_latin(unit.base) else 1) * (1 if unit.phrase.acronym else 4),
            -unit.number,
        ),
    )


def _known_name(cluster: Cluster) -> str:
    """The lexicon's ID, unless it is a weak guess about a few of the cluster's names."""
    rank, entity, _ = cluster.known
    if not entity or rank > LIKELY:
        return entity
    support = sum([unit.count for unit in cluster.units if unit.known.entity == entity])
    return entity if 3 * support >= cluster.count else ""


def identify(clusters: Iterable[Cluster], stored: Container[str]) -> dict[str, Cluster]:
    """Each cluster under its ID: the user's, the store's, the lexicon's or else a new one."""
    entities = {}
    unnamed = []
    for cluster in clusters:
        if id := cluster.given or cluster.stored:
            entities[id] = cluster
        else:
            unnamed.append(cluster)
    used: Counter[str] = Counter()
    for cluster in sorted(unnamed, key=lambda cluster: (-cluster.known.rank, -cluster.count)):
        if not (name := _known_name(cluster)):
            best = preferred(cluster)
            name = identifier(best.type, best.base) + best.owner
        id = name
        while id in entities or id in stored:
            used[name] += 1
            id = f"{name}x{used[name] + 1}"  # `PRONordStream2` would be another name
        entities[id] = cluster
    return entities
