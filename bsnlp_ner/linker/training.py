"""Builds the lexicon from a corpus with IDs and from lists of places and organisations."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bsnlp_ner.document import Document
from bsnlp_ner.language import Language
from bsnlp_ner.linker import correspondences, resources
from bsnlp_ner.linker.aliases import country_acronyms, learned_aliases, listed_aliases, usages
from bsnlp_ner.linker.identifiers import reduced
from bsnlp_ner.linker.labels import duplicates, known_entities, read_labels, readable, relabelled
from bsnlp_ner.linker.lexicon import FILES, LIKELY, USERS, Lexicon, pack


def train_linker(
    documents: Sequence[Document],
    languages: Mapping[str, Language],
    data: Path,
    sources: Mapping[str, Any],
) -> dict[str, bytes]:
    """The linker's files. `sources` lists `organisations` and `pronunciations` under `data`."""
    paths = {key: [data / path for path in listed] for key, listed in sources.items()}
    codes = sorted(languages)
    countries = resources.countries(codes)
    places = [*countries.values(), *resources.cities()]
    entries = [
        *places,
        *resources.exonyms(codes),
        *resources.regions(codes, {place.entity for place in places if place.rank > LIKELY}),
        *resources.organisations(paths.get("organisations", ()), codes),
    ]
    bare = Lexicon({}, languages)
    labels = read_labels(documents)
    lists = Lexicon(pack(aliases=listed_aliases(entries, bare)), languages)
    same = known_entities(labels, lists, share=1 / 8)
    labels = relabelled(labels, lambda label: same.get(label) or readable(label))

    # Each table changes how names are read, and so the keys that the next step sees.
    tables: dict[str, Any] = {
        "countries": {code: entry.entity for code, entry in countries.items()},
        "country_words": correspondences.country_words(countries, labels, languages, bare),
    }
    lexicon = Lexicon(pack(tables=tables), languages)
    tables["expansions"] = correspondences.expansions(entries, labels, languages, lexicon)
    lexicon = Lexicon(pack(tables=tables), languages)
    twins = duplicates(labels, lexicon, {entry.entity for entry in entries})
    labels = relabelled(labels, lambda label: twins.get(label, label))
    tables["translations"] = correspondences.translations(entries, labels, lexicon)
    listed = [*listed_aliases(entries, lexicon), *country_acronyms(countries)]
    return pack(
        aliases=[*listed, *learned_aliases(labels, lexicon, listed)],
        spoken=correspondences.pronunciations(paths.get("pronunciations", ())),
        tables=tables,
    )


def extend_linker(
    base: Mapping[str, bytes] | None,
    languages: Mapping[str, Language],
    documents: Sequence[Document],
) -> dict[str, bytes]:
    """The linker's files in `base`, if any, with the names and IDs of the user's documents."""
    files = {name: base[name] for name in FILES if base and name in base}
    lexicon = Lexicon(files, languages)
    labels = read_labels(documents)
    same = known_entities(labels, lexicon, share=1 / 2)
    labels = relabelled(labels, reduced)
    own = {label for counts in labels.values() for label in counts}
    # `Polska` as `GPE-Poland` renames the entity, so that `Польша` gets the user's ID too.
    renamed = {entity: reduced(label) for label, entity in reversed(same.items())}
    renamed |= {old: renamed.get(new, new) for old, new in lexicon.renamed.items()}
    renamed = {old: new for old, new in renamed.items() if old not in own}
    # Two above, so that an inflected form is still the user's.
    learned = [usage.alias._replace(rank=USERS + 2) for usage in usages(labels, lexicon)]
    replaced = {(row.key, row.lang, row.type) for row in learned}
    kept = [row for row in lexicon.aliases() if (row.key, row.lang, row.type) not in replaced]
    return files | pack(aliases=kept + learned, tables=lexicon.tables | {"renamed": renamed})
