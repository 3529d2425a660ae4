"""Builds the lexicon from a corpus with IDs and from lists of places and organisations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from bsnlp_ner.document import Document, clean
from bsnlp_ner.language import Language
from bsnlp_ner.linker import resources
from bsnlp_ner.linker.correspondences import country_words, expansions, pronunciations, translations
from bsnlp_ner.linker.identifiers import reduced
from bsnlp_ner.linker.lexicon import (
    ALIASES,
    GUESS,
    LIKELY,
    PEOPLE,
    REGION,
    SPOKEN,
    SURE,
    TABLES,
    USERS,
    Alias,
    Lexicon,
    alias_keys,
    pack_aliases,
    pack_spoken,
)
from bsnlp_ner.linker.phrases import ABROAD, Phrase
from bsnlp_ner.linker.resources import Entry

# Language, type and name; the ID that the corpus gives it; the number of documents that do.
Votes = dict[tuple[str, str, str], Counter[str]]


def train_linker(
    documents: Sequence[Document],
    languages: Mapping[str, Language],
    data: Path,
    sources: Mapping[str, Any],
) -> dict[str, bytes]:
    """`sources` lists files under `data`: `organisations` and `pronunciations`."""
    paths = {key: [data / path for path in listed] for key, listed in sources.items()}
    codes = sorted(languages)
    countries = resources.countries(codes)
    entries = [
        *countries.values(),
        *resources.cities(),
        *resources.regions(codes),
        *resources.organisations(paths.get("organisations", ()), codes),
    ]
    votes = _votes(documents)

    # The words for countries change the keys of all other names, so they come first.
    bare = Lexicon({}, languages)
    same = _same_entities(
        votes, Lexicon({ALIASES: pack_aliases(_listed(entries, bare))}, languages)
    )
    votes = {name: _renamed(entities, same) for name, entities in votes.items()}
    tables: dict[str, Any] = {
        "countries": {code: entry.entity for code, entry in countries.items()},
        "country_words": country_words(countries, votes, languages, bare),
    }
    lexicon = Lexicon({TABLES: orjson.dumps(tables)}, languages)
    tables["expansions"] = expansions(entries, votes, languages, lexicon)
    lexicon = Lexicon({TABLES: orjson.dumps(tables)}, languages)
    tables["translations"] = translations(entries, votes, lexicon)
    aliases = [
        *_listed(entries, lexicon),
        *_initials(countries, lexicon),
        *_learned(votes, lexicon),
    ]
    return {
        ALIASES: pack_aliases(aliases),
        SPOKEN: pack_spoken(pronunciations(paths.get("pronunciations", ()))),
        TABLES: orjson.dumps(tables, option=orjson.OPT_SORT_KEYS),
    }


def _votes(documents: Sequence[Document]) -> Votes:
    votes: Votes = defaultdict(Counter)
    for document in documents:
        seen = {
            (mention.type, clean(name), mention.entity)
            for mention in document.mentions
            if reduced(mention.entity)
            for name in (mention.base, mention.text)
            if name
        }
        for type, name, entity in sorted(seen):
            votes[document.lang, type, name][entity] += 1
    return votes


def _renamed(entities: Counter[str], names: Mapping[str, str]) -> Counter[str]:
    renamed: Counter[str] = Counter()
    for entity, count in entities.items():
        renamed[names.get(entity) or reduced(entity)] += count
    return renamed


def _listed(entries: Iterable[Entry], lexicon: Lexicon) -> Iterator[Alias]:
    for entry in entries:
        for lang, name in entry.names:
            phrase = lexicon.reader(lang).read(clean(name), False)
            if entry.type == REGION and phrase.generic and len(phrase.words) == 1:
                continue  # Cameroon's `East`
            for key in alias_keys(phrase) if lang else [phrase.spelling]:
                yield Alias(key, lang, entry.type, entry.rank, entry.entity)


def _initials(countries: Mapping[str, Entry], lexicon: Lexicon) -> Iterator[Alias]:
    """`SAD` for `Sjedinjene Američke Države`; of two countries, the larger has the letters."""
    populations = resources.populations()
    found = {}
    for code in sorted(countries, key=lambda code: populations.get(code, 0)):
        for lang, name in countries[code].names:
            for letters in lexicon.reader(lang).read(name, False).initials:
                found[letters, lang] = countries[code].entity
    for (letters, lang), entity in found.items():
        yield Alias("~" + letters.upper(), lang, "LOC", GUESS + 3, entity)


def _by_key(votes: Votes, lexicon: Lexicon) -> Iterator[tuple[str, str, str, Phrase, Counter[str]]]:
    keyed: Votes = defaultdict(Counter)
    phrases = {}
    for (lang, type, name), entities in sorted(votes.items()):
        phrase = lexicon.reader(lang).read(name, type == "PER")
        for key in alias_keys(phrase) if phrase.words else ():
            keyed[key, lang, type].update(entities)
            phrases[key, lang, type] = phrase
    for name, entities in keyed.items():
        yield *name, phrases[name], entities


def _learned(votes: Votes, lexicon: Lexicon) -> Iterator[Alias]:
    peoples = _peoples(votes)
    for key, lang, type, phrase, entities in _by_key(votes, lexicon):
        entity, count = entities.most_common(1)[0]
        if 3 * count >= 2 * entities.total() and not phrase.national:
            # `Ministerstvo` or `Národní banka` meant this one in a story or two; others differ.
            vague = phrase.generic and type == "ORG" and not phrase.country and ABROAD.isdisjoint(phrase.key.split())
            if count > 8 or not vague:
                yield Alias(
                    key,
                    lang,
                    PEOPLE if type == "PER" and entity in peoples else type,
                    SURE + 2 if count > 2 else LIKELY + 1,
                    entity,
                )


def _same_entities(votes: Votes, lexicon: Lexicon) -> dict[str, str]:
    """The lexicon's ID for each of the corpus's entities that mostly goes by names it knows."""
    totals: Counter[str] = Counter()
    matches: dict[str, Counter[str]] = defaultdict(Counter)
    for (lang, type, name), entities in sorted(votes.items()):
        known = lexicon.find(lexicon.reader(lang).read(name, type == "PER"), lang, type)
        for entity, count in entities.items():
            totals[entity] += count
            if known.rank >= LIKELY - 1:
                matches[entity][known.entity] += count
    for entity, total in totals.items():
        # SlavicNER's IDs are English names, as in `GPE-Northern-Ireland`.
        if entity.startswith("GPE-"):
            known = lexicon.find(lexicon.reader("").read(entity[4:], False), "", "LOC")
            if known.rank >= LIKELY:
                matches[entity][known.entity] += total // 4 + 1
    return {
        entity: known
        for entity, found in sorted(matches.items(), key=lambda pair: -pair[1].total())
        for known, count in found.most_common(1)
        if 8 * count >= totals[entity]
    }


def extend_linker(
    base: Mapping[str, bytes] | None,
    languages: Mapping[str, Language],
    documents: Sequence[Document],
) -> dict[str, bytes]:
    """The linker files of `base`, if any, with the names and IDs of the user's documents."""
    files = {name: base[name] for name in (ALIASES, SPOKEN, TABLES) if base and name in base}
    lexicon = Lexicon(files, languages)
    votes = _votes(documents)
    # `Polska` as `GPE-Poland` renames the entity, so that `Польша` gets the user's ID too.
    renamed = {known: reduced(own) for own, known in reversed(_same_entities(votes, lexicon).items())}
    before = lexicon.tables.get("renamed", {})
    renamed |= {old: renamed.get(own, own) for old, own in before.items()}
    votes = {name: _renamed(entities, {}) for name, entities in votes.items()}
    peoples = _peoples(votes)
    learned = {
        (key, lang, type): entities.most_common(1)[0][0]
        for key, lang, type, _, entities in _by_key(votes, lexicon)
    }
    aliases = [
        row
        for row in lexicon.aliases()
        if (row.key, row.lang, row.type.partition(":")[0]) not in learned
    ]
    for (key, lang, type), entity in learned.items():
        aliases.append(
            Alias(key, lang, PEOPLE if type == "PER" and entity in peoples else type, USERS, entity)
        )
    tables = orjson.dumps(lexicon.tables | {"renamed": renamed}, option=orjson.OPT_SORT_KEYS)
    return files | {ALIASES: pack_aliases(aliases), TABLES: tables}


def _peoples(votes: Votes) -> set[str]:
    """The entities whose PER names are those of a people or of members: `Polacy`, `demokraté`."""
    balance: Counter[str] = Counter()
    for (_, type, _), entities in votes.items():
        for entity, count in entities.items():
            balance[entity] += -count if type == "PER" else 4 * count
    return set(+balance)
