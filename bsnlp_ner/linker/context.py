"""The company that names keep: those that appear with the same other names are more likely one."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, repeat
from math import log

import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.linker.clusters import Cluster, Clusters
from bsnlp_ner.linker.units import Unit

_REACH = 5  # names on either side, in order of first appearance
_KEPT = 30  # neighbours in a profile
# A large collection's profiles are made a share at a time, to bound the memory.
_SHARE, _MOST_SHARES = 200_000, 32

Profile = dict[Cluster, float]


def neighbours(row: Sequence[Unit], place: int) -> Sequence[Unit]:
    return row[max(0, place - _REACH) : place + _REACH + 1]


def profiles(
    wanted: Collection[Cluster], clusters: Clusters, rows: Sequence[Sequence[Unit]]
) -> dict[Cluster, Profile]:
    """For each wanted cluster, a unit vector of its neighbours, in which rare ones weigh most."""
    if not wanted:
        return {}
    found: dict[Cluster, Profile] = {cluster: {} for cluster in wanted}
    # A name seen in one language only says nothing about a translation.
    telling = {cluster for cluster in clusters.values() if len(cluster.languages) > 1}
    if not telling:
        return found
    every = sorted(telling.union(found), key=lambda cluster: cluster.units[0].number)
    numbers: dict[Unit | None, int] = {
        unit: at for at, cluster in enumerate(every) for unit in cluster.units
    }
    # The documents in a ring, with gaps between them. -1 is a gap, or a name of no interest.
    gap = (None,) * _REACH
    units = chain.from_iterable(part for row in rows for part in (row, gap))
    names = np.fromiter(map(numbers.get, units, repeat(-1), strict=False), np.int32)
    rarity = np.array([log(1 + len(rows) / (c.count or 1)) * (c in telling) for c in every] + [0])
    asked = np.flatnonzero([cluster in found for cluster in every])
    shares = min(1 + len(names) // _SHARE, _MOST_SHARES)
    for share in range(shares):  # in strides, since the frequent names come first
        places = np.isin(names, asked[share::shares]).nonzero()[0]
        for own, other, weight in _company(places, names, rarity):
            found[every[own]][every[other]] = weight
    return found


def _company(
    places: NDArray[np.intp], names: NDArray[np.int32], rarity: NDArray[np.float64]
) -> Iterator[tuple[int, int, float]]:
    """The names at `places`, each with its weightiest neighbours."""
    own, other = names[places, None], names[places[:, None] + np.arange(-_REACH, _REACH + 1)]
    pairs = (own.astype(np.int64) * len(rarity) + other)[(rarity[other] > 0) & (other != own)]
    pairs, counts = np.unique(pairs, return_counts=True)
    name, neighbour = np.divmod(pairs, len(rarity))
    weights = np.sqrt(counts) * rarity[neighbour]
    order = np.lexsort((-neighbour, -weights, name))
    kept = order[np.arange(len(name)) - name.searchsorted(name) < _KEPT]
    name, neighbour, weights = name[kept], neighbour[kept], weights[kept]
    weights /= np.sqrt(np.bincount(name, weights**2))[name]
    return zip(name.tolist(), neighbour.tolist(), weights.tolist(), strict=True)


def overlap(a: Profile, b: Profile) -> float:
    """The cosine of two profiles."""
    return sum([weight * b[other] for other, weight in a.items() if other in b])
