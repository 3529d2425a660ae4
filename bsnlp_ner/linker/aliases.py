"""The rows of the lexicon, from lists and from a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bsnlp_ner.document import clean
from bsnlp_ner.linker.labels import Labels, peoples
from bsnlp_ner.linker.lexicon import GUESS, LIKELY, PEOPLE, REGION, SURE, Alias, Lexicon, alias_keys
from bsnlp_ner.linker.phrases import Phrase
from bsnlp_ner.linker.resources import ENGLISH, Entry, populations
from bsnlp_ner.linker.sounds import letters


class Usage(NamedTuple):
    """A key's commonest ID in a corpus, as an alias that is yet to be ranked."""

    alias: Alias
    phrase: Phrase
    documents: int
    share: float


def listed_aliases(entries: Iterable[Entry], lexicon: Lexicon) -> Iterator[Alias]:
    for entry in entries:
        for lang, name in entry.names:
            phrase = lexicon.reader(lang).read(clean(name), False)
            if entry.type == REGION and phrase.generic and len(phrase.words) == 1:
                continue  # Cameroon's `Východ`
            # In Polish, `Georgia` is the state and `Gruzja` the country.
            rank = entry.rank - 2 * (lang == ENGLISH and entry.type == "LOC")
            # A name of no known language cannot be stemmed.
            for key in alias_keys(phrase) if lang else [phrase.spelling]:
                yield Alias(key, lang, entry.type, rank, entry.entity)


def country_acronyms(countries: Mapping[str, Entry]) -> list[Alias]:
    """`SAD` for `Sjedinjene Američke Države`; of two countries, the larger has the letters."""
    inhabitants = populations()
    found = {}
    for code in sorted(countries, key=lambda code: inhabitants.get(code, 0)):
        for lang, name in countries[code].names:
            initials = [word[0] for word in name.replace("-", " ").split() if len(word) > 2]
            if len(initials) > 1 and lang != ENGLISH:
                found["~" + letters("".join(initials)).upper(), lang] = countries[code].entity
    return [Alias(*key, "LOC", LIKELY + 1, entity) for key, entity in found.items()]


def usages(labels: Labels, lexicon: Lexicon) -> Iterator[Usage]:
    counts: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    phrases = {}
    for (lang, text, type), found in labels.items():
        type, phrase = lexicon.read(text, lang, type)
        for key in alias_keys(phrase) if phrase.words else ():
            counts[key, lang, type].update(found)
            phrases[key, lang, type] = phrase
    groups = peoples(labels)
    for (key, lang, type), found in counts.items():
        entity, count = found.most_common(1)[0]
        alias = Alias(key, lang, PEOPLE if type == "PER" and entity in groups else type, 0, entity)
        yield Usage(alias, phrases[key, lang, type], count, count / found.total())


def learned_aliases(labels: Labels, lexicon: Lexicon, listed: Sequence[Alias]) -> Iterator[Alias]:
    """The names that will mean the same in other stories too."""
    bodies = {(row.key, row.entity) for row in listed if row.type == "ORG" and " " in row.key}
    keys, entities = {key for key, _ in bodies}, {entity for _, entity in bodies}
    for alias, phrase, documents, share in usages(labels, lexicon):
        # Annotators confuse the Council of the EU with the Council of Europe; the list does not.
        key = alias_keys(phrase)[1]
        refuted = key in keys and alias.entity in entities and (key, alias.entity) not in bodies
        if share < 2 / 3 or refuted or phrase.national:
            continue
        if phrase.vague and alias.type == "ORG":
            # Another story has another country's `Demokratická strana`, so this is but a guess.
            if documents > 8:
                yield alias._replace(rank=GUESS)
        elif documents > 2:
            yield alias._replace(rank=SURE + 2)
        else:  # a single word that was seen once, such as `Модерна`, counts only as it was seen
            single = len(phrase.words) == 1 and alias.type != PEOPLE and len(phrase.acronym) < 3
            yield alias._replace(rank=GUESS + 1 if single else LIKELY + 1)
