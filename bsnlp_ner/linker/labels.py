"""The IDs that a corpus gives its names, and how they relate to the entities already known."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence

from bsnlp_ner.document import Document, Name, clean
from bsnlp_ner.linker.identifiers import identifier, reduced
from bsnlp_ner.linker.lexicon import LIKELY, Lexicon

Labels = dict[Name, Counter[str]]  # for a form or base form, the documents that give it each ID


def read_labels(documents: Sequence[Document]) -> Labels:
    labels: Labels = defaultdict(Counter)
    for document in documents:
        seen = {
            (Name(document.lang, clean(text), mention.type), mention.entity)
            for mention in document.mentions
            if reduced(mention.entity)
            for text in (mention.base, mention.text)
            if text
        }
        for name, label in seen:
            labels[name][label] += 1
    return {name: Counter(dict(sorted(labels[name].items()))) for name in sorted(labels)}


def relabelled(labels: Labels, rename: Callable[[str], str]) -> Labels:
    renamed: Labels = {name: Counter() for name in labels}
    for name, counts in labels.items():
        for label, count in counts.items():
            renamed[name][rename(label)] += count
    return renamed


def readable(label: str) -> str:
    """SlavicNER's `GPE-Bosnia-and-Herzegovina` in the style of our other IDs."""
    type, _, name = label.partition("-")
    return identifier("LOC" if type == "GPE" else type, name.removeprefix("The-"))


def known_entities(labels: Labels, lexicon: Lexicon, share: float) -> dict[str, str]:
    """The lexicon's entity for each ID with such a `share` of known names, the commonest first."""
    totals: Counter[str] = Counter()
    matches: dict[str, Counter[str]] = defaultdict(Counter)
    for (lang, text, type), counts in labels.items():
        type, phrase = lexicon.read(text, lang, type)
        known = lexicon.find(phrase, lang, type)
        surname = type == "PER" and len(phrase.words) < 2 and not known.people
        for label, count in counts.items() if not surname else ():
            totals[label] += count
            if known.rank >= LIKELY:
                matches[label][known.entity] += count
    for label, total in totals.items():
        if label.startswith("GPE-"):  # an English name follows, as in `GPE-Northern-Ireland`
            known = lexicon.find(lexicon.read(label[4:], "", "LOC")[1], "", "LOC")
            if known.rank >= LIKELY:
                matches[label][known.entity] += total // 4 + 1
    return {
        label: entity
        for label in sorted(matches, key=lambda label: -totals[label])
        for entity, count in matches[label].most_common(1)
        if count >= share * totals[label]
    }


def duplicates(labels: Labels, lexicon: Lexicon, listed: Container[str]) -> dict[str, str]:
    """The commoner ID for each that the corpus gives to mostly the same name, in another topic."""
    keys: dict[str, Counter[str]] = defaultdict(Counter)
    for (lang, text, type), counts in labels.items():
        type, phrase = lexicon.read(text, lang, type)
        if not (phrase.national or phrase.acronym or (type == "PER" and len(phrase.words) < 2)):
            for label, count in counts.items():
                keys[label][phrase.key] += count
    owners: dict[str, str] = {}
    found = {}
    for label in sorted(keys, key=lambda label: (label not in listed, -keys[label].total())):
        total = keys[label].total()
        main = [key for key, count in keys[label].most_common() if 3 * count >= total]
        if label not in listed and (owner := next(filter(None, map(owners.get, main)), None)):
            found[label] = owner
        else:
            for key in main:
                owners.setdefault(key, label)
    return found


def peoples(labels: Labels) -> set[str]:
    """The IDs whose PER names are those of a people or of members: `Polacy`, `toryové`."""
    balance: Counter[str] = Counter()
    for name, counts in labels.items():
        for label, count in counts.items():
            balance[label] += -count if name.type == "PER" else 4 * count
    return set(+balance)
