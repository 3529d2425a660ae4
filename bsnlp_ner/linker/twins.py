"""Translations that no table knows, told by their use: `Izba Gmin` and `Камара на общините`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from bsnlp_ner.linker.clusters import Cluster, Clusters, conflict
from bsnlp_ner.linker.context import overlap, profiles
from bsnlp_ner.linker.units import Unit

_DOCUMENTS = 7  # fewer give no picture of a name's company
_RIVALS = 10
_COMPANY = 0.27  # the least cosine
_SHARED = 0.15  # the most that their shares of each language may overlap


def join_twins(units: Sequence[Unit], clusters: Clusters, rows: Sequence[Sequence[Unit]]) -> None:
    """Joins well-used names of one build that keep the same company in different languages."""
    blocks: dict[tuple[object, ...], dict[Cluster, Unit]] = defaultdict(dict)
    for unit in units:
        words, numbers = unit.phrase.words, unit.phrase.numbers
        if (
            len(words) > 1
            and unit.kind != "PER"
            and not unit.owner
            and unit.count > 1
            and clusters[unit].count >= _DOCUMENTS
        ):
            for key in (
                *[word.meaning for word in words if word.meaning and not word.country],
                *numbers,
            ):
                blocks[key, unit.type, len(words), numbers].setdefault(clusters[unit], unit)
    pairs = dict.fromkeys(
        (a, b)
        for block in blocks.values()
        for a, b in combinations(list(block.values())[:_RIVALS], 2)
        if not _clash(a, b) and _complementary(clusters[a], clusters[b])
    )
    company = profiles({clusters[unit] for pair in pairs for unit in pair}, clusters, rows)
    scores = {(a, b): overlap(company[clusters[a]], company[clusters[b]]) for a, b in pairs}
    for a, b in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[a, b] >= _COMPANY and _complementary(clusters[a], clusters[b]):
            clusters.join(a, b)


def _clash(a: Unit, b: Unit) -> bool:
    """Whether each has a common word that the other lacks, as North and South Stream do."""
    ours, theirs = ({word.meaning for word in unit.phrase.words} - {""} for unit in (a, b))
    return bool(ours - theirs and theirs - ours)


def _complementary(a: Cluster, b: Cluster) -> bool:
    """Whether the languages that use the one hardly use the other."""
    if conflict(a, b):
        return False
    ours, theirs = a.languages, b.languages
    return (
        sum(min(ours[lang] / a.count, theirs.get(lang, 0) / b.count) for lang in sorted(ours))
        <= _SHARED
    )
