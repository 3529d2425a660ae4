"""Builds the lexicon from a corpus with IDs and from lists of places and organisations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from bsnlp_ner.document import Document, clean
from bsnlp_ner.language import Language
from bsnlp_ner.linker import resources
from bsnlp_ner.linker.identifiers import reduced
from bsnlp_ner.linker.lexicon import (
    ALIASES,
    LIKELY,
    MEANINGS,
    SPOKEN,
    SURE,
    USERS,
    Alias,
    Lexicon,
    alias_keys,
    pack_aliases,
    pack_spoken,
)
from bsnlp_ner.linker.sounds import english


def train_linker(
    documents: Sequence[Document],
    languages: Mapping[str, Language],
    data: Path,
    sources: Mapping[str, Any],
) -> dict[str, bytes]:
    """`sources` lists files under `data`: `organisations` and `pronunciations`."""
    paths = {key: [data / path for path in listed] for key, listed in sources.items()}
    lexicon = Lexicon({}, languages)
    files = {SPOKEN: pack_spoken(_pronunciations(paths.get("pronunciations", ()), lexicon))}
    codes = sorted(languages)
    entries = [
        *resources.countries(codes).values(),
        *resources.cities(),
        *resources.regions(codes),
        *resources.organisations(paths.get("organisations", ()), codes),
    ]
    listed = [
        Alias(key, lang, entry.type, entry.rank, entry.entity)
        for entry in entries
        for lang, name in entry.names
        for key in alias_keys(lexicon.reader(lang).read(clean(name), False))
    ]
    votes = _votes(documents, lexicon)
    same = _same_entities(votes, Lexicon({ALIASES: pack_aliases(listed)}, languages))
    learned = [
        Alias(*name, SURE + 2 if count > 2 else LIKELY + 1, same.get(entity, entity))
        for name, entities in votes.items()
        for entity, count in entities.most_common(1)
        if 3 * count >= 2 * entities.total()
    ]
    return files | {ALIASES: pack_aliases(listed + learned)}


def extend_linker(
    base: Mapping[str, bytes] | None,
    languages: Mapping[str, Language],
    documents: Sequence[Document],
) -> dict[str, bytes]:
    """The linker files of `base`, if any, with the names and IDs of the user's documents."""
    files = {name: base[name] for name in (ALIASES, SPOKEN, MEANINGS) if base and name in base}
    lexicon = Lexicon(files, languages)
    votes = _votes(documents, lexicon)
    same = {known: own for own, known in _same_entities(votes, lexicon).items()}
    kept = [row._replace(entity=same.get(row.entity, row.entity)) for row in lexicon.aliases()]
    learned = [
        Alias(*name, USERS, entities.most_common(1)[0][0]) for name, entities in votes.items()
    ]
    return files | {ALIASES: pack_aliases(kept + learned)}


Votes = dict[tuple[str, str, str], Counter[str]]


def _votes(documents: Sequence[Document], lexicon: Lexicon) -> Votes:
    """For each key, language and type, the number of documents that give it each ID."""
    votes: Votes = defaultdict(Counter)
    for document in documents:
        reader = lexicon.reader(document.lang)
        seen = {
            (key, mention.type, entity)
            for mention in document.mentions
            if (entity := reduced(mention.entity))
            for key in alias_keys(
                reader.read(clean(mention.base or mention.text), mention.type == "PER")
            )
        }
        for key, type, entity in sorted(seen):
            votes[key, document.lang, type][entity] += 1
    return votes


def _same_entities(votes: Votes, lexicon: Lexicon) -> dict[str, str]:
    """The lexicon's ID for each of the corpus's entities that mostly goes by names it knows."""
    totals: Counter[str] = Counter()
    matches: dict[str, Counter[str]] = defaultdict(Counter)
    for (key, _, type), entities in votes.items():
        if key.startswith("~"):
            continue
        rows = [(row.rank, row.entity) for row in lexicon.aliases(key + "\t") if row.type == type]
        for entity, count in entities.items():
            totals[entity] += count
            if rows:
                matches[entity][max(rows)[1]] += count
    return {
        entity: known
        for entity, found in matches.items()
        for known, count in found.most_common(1)
        if 10 * count >= totals[entity]
    }


def _pronunciations(paths: Iterable[Path], lexicon: Lexicon) -> dict[str, str]:
    """How names in Latin letters are transcribed, where the rules for English say otherwise."""
    reader = lexicon.reader("")
    best: dict[str, tuple[int, str]] = {}
    for word, letters, count in _rows(paths):
        if word.isascii() and word.isalpha():
            best[word] = max(best.get(word, (0, "")), (int(count), letters.replace(" ", "")))
    spoken = {word: reader.sound(letters) for word, (_, letters) in best.items()}
    return {word: key for word, key in spoken.items() if key != english(word)}


def _rows(paths: Iterable[Path]) -> Iterator[list[str]]:
    for path in paths:
        for line in path.read_text("utf-8").splitlines():
            yield line.split("\t")
