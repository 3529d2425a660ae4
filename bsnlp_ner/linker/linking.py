"""The linker's levels in order: names into units, short forms to long ones, units into entities."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from bsnlp_ner.document import Name
from bsnlp_ner.language import Language
from bsnlp_ner.linker.clusters import Cluster, Clusters
from bsnlp_ner.linker.identifiers import identifier
from bsnlp_ner.linker.lexicon import Lexicon, kind
from bsnlp_ner.linker.store import Store
from bsnlp_ner.linker.units import Unit


class Linker:
    def __init__(self, files: Mapping[str, bytes], languages: Mapping[str, Language]) -> None:
        self._lexicon = Lexicon(files, languages)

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
        counts = Counter(chain.from_iterable(documents))
        found: dict[tuple[str, ...], Unit] = {}
        unit_of = {}
        for index in sorted(counts, key=lambda index: (-counts[index], names[index])):
            lang, _, type = names[index]
            phrase = self._lexicon.reader(lang).read(bases[index], type == "PER")
            known = self._lexicon.find(phrase, lang, type)
            key = (lang, kind(type), phrase.key, known.entity, given.get(index, ""))
            if key not in found:
                found[key] = Unit(
                    lang, kind(type), phrase, bases[index], type, *known, key[-1], number=len(found)
                )
            unit_of[index] = found[key]
            found[key].count += counts[index]
        clusters = Clusters(list(found.values()))
        ids: dict[Cluster, str] = {}
        for cluster in clusters.of:
            head = cluster.units[0]
            ids[cluster] = cluster.given or cluster.known or identifier(head.type, head.base)
        result: list[Sequence[str]] = []
        for document in documents:
            units = [unit_of[index] for index in document]
            full = {
                u.phrase.words[-1].stem: u
                for u in sorted(units, key=lambda u: u.count)
                if u.person and len(u.phrase.words) > 1
            }
            units = [full.get(u.phrase.key, u) if u.person and not u.given else u for u in units]
            result.append([ids[clusters.of[unit.number]] for unit in units])
        return result
