"""The company that names keep: those that appear with the same other names are more likely one."""

from collections.abc import Collection, Sequence
from math import hypot, log

from bsnlp_ner.linker.clusters import Cluster, Clusters
from bsnlp_ner.linker.units import Unit

_REACH = 5  # names on either side, in order of first appearance
_KEPT = 30  # neighbours in a profile

Profile = dict[Cluster, float]


def neighbours(row: Sequence[Unit], place: int) -> Sequence[Unit]:
    return row[max(0, place - _REACH) : place + _REACH + 1]


def profiles(
    wanted: Collection[Cluster], clusters: Clusters, rows: Sequence[Sequence[Unit]]
) -> dict[Cluster, Profile]:
    """For each wanted cluster, a unit vector of its neighbours, in which rare ones weigh most."""
    counts: dict[Cluster, dict[Cluster, int]] = {cluster: {} for cluster in wanted}
    watched = {unit: near for cluster, near in counts.items() for unit in cluster.units}
    for row in rows if watched else ():
        if not watched.keys().isdisjoint(row):
            for place, unit in enumerate(row):
                if (near := watched.get(unit)) is not None:
                    for other in map(clusters.__getitem__, neighbours(row, place)):
                        near[other] = near.get(other, 0) + 1
    return {cluster: _profile(cluster, near, len(rows)) for cluster, near in counts.items()}


def _profile(cluster: Cluster, near: dict[Cluster, int], documents: int) -> Profile:
    weights = [
        (count**0.5 * log(1 + documents / (other.count or 1)), other.units[0].number, other)
        for other, count in near.items()
        # A name seen in one language only says nothing about a translation.
        if other is not cluster and len(other.languages) > 1
    ]
    kept = sorted(weights, reverse=True)[:_KEPT]
    length = hypot(*[weight for weight, _, _ in kept])
    return {other: weight / length for weight, _, other in kept}


def overlap(a: Profile, b: Profile) -> float:
    """The cosine of two profiles."""
    return sum([weight * b[other] for other, weight in a.items() if other in b])
