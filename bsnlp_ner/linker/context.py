"""The company that names keep: those that appear with the same other names are more likely one."""

from collections import Counter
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
    counts: dict[Cluster, Counter[Unit]] = {cluster: Counter() for cluster in wanted}
    watched = {unit: counter for cluster, counter in counts.items() for unit in cluster.units}
    for row in rows if watched else ():
        for place, unit in enumerate(row):
            if unit in watched:
                watched[unit].update(neighbours(row, place))
    found = {}
    for cluster, counter in counts.items():
        near: Counter[Cluster] = Counter()
        for unit, count in counter.items():
            near[clusters[unit]] += count
        weights = [
            (count**0.5 * log(1 + len(rows) / max(1, other.count)), other.units[0].number, other)
            for other, count in near.items()
            # A name seen in one language only says nothing about a translation.
            if other is not cluster and (len(other.languages) > 1)
        ]
        kept = sorted(weights, reverse=True)[:_KEPT]
        length = hypot(*[weight for weight, _, _ in kept])
        found[cluster] = {other: weight / length for weight, _, other in kept}
    return found


def overlap(a: Profile, b: Profile) -> float:
    """The cosine of two profiles."""
    return sum([weight * b[other] for other, weight in a.items() if other in b])
