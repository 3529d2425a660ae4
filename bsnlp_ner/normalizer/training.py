"""Training the normalizers of all languages together, or one more on a user's documents."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from bsnlp_ner.document import Document
from bsnlp_ner.language import Language, shipped_languages
from bsnlp_ner.normalizer import examples, grammar, namelists
from bsnlp_ner.normalizer.examples import Example
from bsnlp_ner.normalizer.grammar import Rule
from bsnlp_ner.normalizer.invention import invented
from bsnlp_ner.normalizer.lattice import Phrase
from bsnlp_ner.normalizer.learning import Lesson, batches, fit
from bsnlp_ner.normalizer.model import Model, has_model, read_model, write_model
from bsnlp_ner.normalizer.readings import LISTS, SEEN, UNSEEN, Reader
from bsnlp_ner.normalizer.spelling import fold, shared_start, split
from bsnlp_ner.normalizer.treebanks import from_treebank

UNTYPED = 0.22  # the share of examples that are learned without their type
CAPITALS = 0.03  # and in capitals throughout
HIDDEN = 0.05  # the share of words that are learned as if the dictionary lacked them


def train_normalizer(
    documents: Sequence[Document],
    languages: Mapping[str, Language],
    data: Path,
    sources: Mapping[str, Any],
    held_out: Collection[str],
) -> dict[str, bytes]:
    """The model files of all `languages`. `sources` has paths under `data`, by kind and code."""
    models, work = {}, []
    for code, language in languages.items():
        own = [document for document in documents if document.lang == code]
        found = list(examples.from_documents(own))
        for path in _paths(data, sources, "pairs", code, "*.tsv"):
            found += examples.from_pairs(path)
        lists = [
            p for glob in ("wd_*", "*.csv") for p in _paths(data, sources, "names", code, glob)
        ]
        words = namelists.lexicon(language, lists, languages.values())
        model = Model(lexicon=words, memory=_memory(own, least=2))
        models[code] = model = _with_rules(model, language, found)
        reader = Reader(language, model)
        for path in _paths(data, sources, "treebanks", code, "*.conllu"):
            found += from_treebank(path, reader, held_out)
        found += invented(language, reader, words)
        work += batches(code, _lessons(found, reader), reader)
    weights = fit(work, {code: model.weights for code, model in models.items()})
    files: dict[str, bytes] = {}
    for code, model in models.items():
        files |= write_model(replace(model, weights=weights[code]), code)
    return files


def extend_normalizer(
    base: Mapping[str, bytes] | None, language: Language, documents: Sequence[Document]
) -> dict[str, bytes]:
    """The model files of `language`: those of `base`, or of a relative, taught the documents."""
    code = language.code
    model = _starting_model(base or {}, language)
    found = list(examples.from_documents(documents))
    model = _with_rules(model, language, found)
    reader = Reader(language, model)
    work = batches(code, _lessons(found, reader), reader, size=32)
    learned = _memory(documents, least=1)
    memory = {
        t: {**model.memory.get(t, {}), **learned.get(t, {})} for t in {*model.memory, *learned}
    }
    weights = fit(work, {code: model.weights})[code]
    return write_model(replace(model, weights=weights, memory=memory), code)


def _starting_model(base: Mapping[str, bytes], language: Language) -> Model:
    if has_model(base, language.code):
        return read_model(base, language.code)
    for code in language.related:
        if has_model(base, code):
            return replace(read_model(base, code), memory={})
    return Model()


def _paths(
    data: Path, sources: Mapping[str, Any], kind: str, code: str, pattern: str
) -> list[Path]:
    paths = [data / path for path in sources.get(kind, {}).get(code, ())]
    return [file for p in paths for file in (sorted(p.glob(pattern)) if p.is_dir() else [p])]


def _aligned(example: Example, reader: Reader) -> tuple[list[str], list[str]] | None:
    """The example's parts and the base of each word, if the two sides have as many words."""
    parts = split(example.text, reader.endings)
    bases = split(fold(example.base), reader.endings)[1::2]
    return (parts, bases) if bases and len(bases) == len(parts) // 2 else None


def _lessons(found: Iterable[Example], reader: Reader) -> list[Lesson]:
    random = Random(0)
    lessons = []
    for example in found:
        if aligned := _aligned(example, reader):
            type = "" if random.random() < UNTYPED else example.type
            parts, bases = aligned
            if random.random() < CAPITALS:
                parts = [
                    upper if len(upper := part.upper()) == len(part) else part for part in parts
                ]
            sight = example.sight or [
                random.choice((LISTS, UNSEEN)) if random.random() < HIDDEN else SEEN for _ in bases
            ]
            phrase = Phrase(parts, type, example.before, sight=sight)
            lessons.append(Lesson(phrase, bases, example.weight, example.case, example.plural))
    return lessons


def _with_rules(model: Model, language: Language, found: Iterable[Example]) -> Model:
    """A language without tables gets a relative's, and each other ending that two words show."""
    if grammar.rules(language):
        return model
    relatives = [each for code in language.related if (each := shipped_languages().get(code))]
    borrowed = grammar.rules(relatives[0]) if relatives else []
    model = replace(model, rules=tuple(dict.fromkeys([*model.rules, *borrowed])))
    reader = Reader(language, model)
    words: dict[Rule, set[str]] = defaultdict(set)
    for example in found:
        parts, bases = _aligned(example, reader) or ([], [])
        for word, base in zip(parts[1::2], bases, strict=True):
            key = fold(word)
            if base != key and base not in reader.word(word).bases:
                same = min(shared_start(key, base), len(key) - 1)
                if same >= 2 and max(len(key), len(base)) - same <= 5:
                    words[Rule(key[same:], base[same:])].add(key)
    learned = sorted(rule for rule, seen in words.items() if len(seen) > 1)
    return replace(model, rules=(*model.rules, *learned))


def _memory(documents: Iterable[Document], least: int) -> dict[str, dict[str, str]]:
    """The names on whose base at least `least` documents, and two in three, agree."""
    memory: dict[str, dict[str, str]] = defaultdict(dict)
    for (text, type), counts in examples.votes(documents).items():
        base, count = counts.most_common(1)[0]
        if (
            count >= least
            and 3 * count >= 2 * counts.total()
            and base.count(" ") == text.count(" ")
        ):
            memory[type][text] = "" if base == text else base
    return dict(memory)
