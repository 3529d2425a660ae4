"""What training learns about single words: countries, translations and pronunciations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path

from bsnlp_ner.language import Language
from bsnlp_ner.linker import resources
from bsnlp_ner.linker.labels import Labels
from bsnlp_ner.linker.lexicon import Lexicon
from bsnlp_ner.linker.phrases import is_body
from bsnlp_ner.linker.reader import Reader
from bsnlp_ner.linker.resources import Entry
from bsnlp_ner.linker.sounds import english, plain, sound

_SMALLEST = 300_000  # inhabitants; below it, `Man` and `Jersey` are mostly other words
_NAMES = 40  # of one entity, compared pairwise


def country_words(
    countries: Mapping[str, Entry],
    labels: Labels,
    languages: Mapping[str, Language],
    lexicon: Lexicon,
) -> dict[str, dict[str, str]]:
    """By language, the country of a stem (`rusk`), two stems, a root (`rus-`) or an acronym."""
    populations = resources.populations()
    codes = {
        countries[code].entity: code for code in countries if populations.get(code, 0) >= _SMALLEST
    }
    corpus = defaultdict(list)
    for (lang, name, type), entities in labels.items():
        entity, count = entities.most_common(1)[0]
        if type == "LOC" and entity in codes and count > 2 and 5 * count >= 4 * entities.total():
            corpus[lang].append((codes[entity], name))
    tables = {}
    for lang, language in languages.items():
        reader = lexicon.reader(lang)
        acronyms = [row for near in language.related for row in corpus[near] if row[1].isupper()]
        listed = [
            (code, name)
            for code in codes.values()
            for of, name in countries[code].names
            if of == lang
        ]
        listed.sort(key=lambda row: populations[row[0]])
        adjectives = [
            (code, found[0])
            for code, name in resources.adjectives(lang)
            if code in codes.values() and len(name.split()) <= 2
            if len(found := list(filter(reader.vocabulary.is_adjective, name.lower().split()))) == 1
        ]
        table: dict[str, str] = {}
        guesses: dict[str, str] = {}
        for code, name in [*acronyms, *corpus[lang], *adjectives, *listed]:
            sure, guessed = _country_keys(name, reader)
            table |= dict.fromkeys(sure, code)
            guesses |= dict.fromkeys(guessed, code)
        tables[lang] = guesses | table
    return tables


def _country_keys(name: str, reader: Reader) -> tuple[list[str], list[str]]:
    """The sure keys of a country's name or adjective, and the guessed ones."""
    phrase = reader.read(name, False)
    words = phrase.words
    if len(words) == 2:
        return [f"{words[0].stem} {words[1].stem}"], []
    if len(words) == 3:  # SAD
        return [], ["".join(word.text[:1] for word in words).upper()]
    if not name.isalpha() or phrase.generic:
        return [], []
    if phrase.acronym:
        return [name], []
    stem = reader.vocabulary.endings.strip(name.lower())
    root = reader.vocabulary.adjectives.strip(stem)
    if root == stem and reader.vocabulary.is_adjective(name.lower()):
        root = stem[:-1]  # `Rusko` is too short to lose `sk`
    root = plain(root)  # Čína, Číňané
    # The last sound changes in `Američan` and `Němci`.
    return [stem, root + "-"], [root[:-1] + "-"] * (len(root) > 3)


def translations(
    entries: Iterable[Entry], labels: Labels, lexicon: Lexicon
) -> dict[str, list[str]]:
    """Pairs of stems by which alone the names of an entity differ, for two entities or more."""
    names: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for entry in entries:
        names[entry.entity].update(name for name in entry.names if name[0])
    for (lang, name, type), entities in labels.items():
        if type != "PER":
            names[entities.most_common(1)[0][0]].add((lang, name))
    support: Counter[tuple[str, str]] = Counter()
    entities_with: Counter[str] = Counter()
    for rows in names.values():
        phrases = {
            (lang, frozenset(word.stem for word in phrase.words))
            for lang, name in rows
            if len((phrase := lexicon.reader(lang).read(name, False)).words) > 1
        }
        chosen = sorted(phrases, key=lambda row: (len(row[1]), row[0], sorted(row[1])))[:_NAMES]
        entities_with.update({stem for _, stems in chosen for stem in stems})
        support.update(
            {
                (min(ours ^ theirs), max(ours ^ theirs))
                for (lang, ours), (other, theirs) in combinations(chosen, 2)
                if lang != other and len(ours) == len(theirs) and len(ours ^ theirs) == 2
            }
        )
    found = defaultdict(list)
    for (a, b), count in sorted(support.items()):
        if count > 1 and 3 * count >= min(entities_with[a], entities_with[b]) and "@" not in a + b:
            found[a].append(b)
            found[b].append(a)
    return dict(found)


def expansions(
    entries: Iterable[Entry], labels: Labels, languages: Mapping[str, Language], lexicon: Lexicon
) -> dict[str, dict[str, str]]:
    """By language, the common words behind an acronym: `ЕС`, and `MSZ` without its country."""
    acronyms: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    meanings: dict[str, Counter[str]] = defaultdict(Counter)
    rows = [
        (*name, Counter([entry.entity]))
        for entry in entries
        if entry.type == "ORG"
        for name in entry.names
    ]
    rows += [(lang, name, found) for (lang, name, type), found in labels.items() if type == "ORG"]
    for lang, name, entities in rows:
        phrase = lexicon.reader(lang).read(name, False)
        if phrase.acronym and name.isalpha():
            acronyms[lang, name.lower()].update(entities)
        elif phrase.generic:
            words = sorted(word.meaning for word in phrase.words if word.meaning[0] != "@")
            for entity, count in entities.items() if len(words) > 1 else ():
                meanings[entity][" ".join(words)] += count
    own: dict[str, dict[str, str]] = defaultdict(dict)
    for (lang, acronym), entities in acronyms.items():
        found = sum((meanings[entity] for entity in entities), Counter())
        for meaning, _ in found.most_common(1):
            if entities.total() > 1 or is_body(meaning):
                own[lang][acronym] = meaning
    return {
        lang: {
            acronym: words
            for near in language.related
            for acronym, words in own[near].items()
            if not is_body(words)
        }
        | own[lang]
        for lang, language in languages.items()
    }


def pronunciations(paths: Iterable[Path]) -> dict[str, str]:
    """How names in Latin letters are transcribed, where the rules for English say otherwise."""
    best: dict[str, tuple[int, str]] = {}
    for path in paths:
        for line in path.read_text("utf-8").splitlines():
            word, letters, count = line.split("\t")
            if word.isascii() and word.isalpha():
                best[word] = max(best.get(word, (0, "")), (int(count), letters))
    spoken = {word: sound(plain(letters)) for word, (_, letters) in best.items()}
    return {word: key for word, key in spoken.items() if key != english(word)}
