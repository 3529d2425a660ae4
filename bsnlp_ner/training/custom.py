"""One language's models from the user's own data, on top of existing ones where there are any."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from bsnlp_ner.document import Document, category
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation import SpanScores, score_spans
from bsnlp_ner.formats.corpus import read_corpus
from bsnlp_ner.formats.documents import read_documents
from bsnlp_ner.formats.text import read_text
from bsnlp_ner.language import Language, language_code, parse_language, shipped_languages
from bsnlp_ner.linker.training import extend_linker
from bsnlp_ner.normalizer.training import extend_normalizer
from bsnlp_ner.pack import MANIFEST, Pack, check_destination, write_pack
from bsnlp_ner.progress import say
from bsnlp_ner.shipped import MODELS
from bsnlp_ner.tagger.finders import Baseline, Model
from bsnlp_ner.tagger.model import model_files, read_model
from bsnlp_ner.tagger.pieces import in_batches, pieces
from bsnlp_ner.tagger.training import extend_tagger, folds, train_baseline, train_tagger
from bsnlp_ner.tagger.unlabelled import marked, self_labelled, well_read
from bsnlp_ner.training.config import Config
from bsnlp_ner.training.protocol import shipped_table, with_stanza

MOST_TYPES = 40
_RAW_CHARACTERS = 10_000_000
_HELD_OUT = 5  # every fifth document


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `bsnlp-ner train` without a config of its own."""

    lang: str
    out: Path
    corpus: Path | None = None
    dev: Path | None = None
    raw: Path | None = None
    language_file: Path | None = None
    config: Config = field(default_factory=Config)
    models: Path | None = None
    from_scratch: bool = False
    baseline: bool = False
    encoding: str = "utf-8"


def train_language(request: Request) -> dict[str, SpanScores]:
    """Write the models. The result has scores "before" and "after", where they can be had."""
    check_destination(request.out)
    language = _language(request)
    if (request.out / MANIFEST).exists() and language.code in Pack(request.out).languages:
        say(f"This replaces the {language.code} model in {request.out}")
    start = None if request.from_scratch or request.baseline else _start(request, language)
    pack, source = start or (None, "")
    base = _base_model(pack, source) if pack else None
    if pack:
        say(f"Building on the {source} model in {request.models or 'the package'}")
        language = _inheriting(language, pack.languages[source])
    elif not request.corpus:
        raise InputError(f"no model of a language related to {language.code}: give a --corpus")
    elif not (request.from_scratch or request.baseline):
        # What shapes, word classes and name lists mean is much the same in any language.
        say(f"No model is related to {language.code}: building on what all languages share")
        shipped = Pack(MODELS)
        base = _base_model(shipped, min(shipped.languages))
    started = language
    language = with_stanza(language, request.config)
    documents = _corpus(request.corpus, language.code, request.encoding)
    raw = _raw(request, language)

    def learn(labelled: Sequence[Document]) -> Model | Baseline:
        if request.baseline:
            return train_baseline(labelled, language)
        settings, model = request.config.settings, base
        if model is None:
            tables = shipped_table("classes"), shipped_table("listed")
            model = train_tagger(folds(labelled), {language.code: language}, *tables, settings)
        elif labelled:
            model = extend_tagger(model, labelled, language, settings, related=bool(pack))
        if raw:
            model = replace(model, lexicon=well_read(model.lexicon, language, raw))
            guessed = self_labelled(model, language, raw)
            model = extend_tagger(model, [*labelled, *guessed], language, settings)
        return model

    rest, dev = documents, _corpus(request.dev, language.code, request.encoding)
    if documents and not request.dev:
        rest, dev = _split(documents)
    model = learn(rest)
    scores = {"before": _score(base, started, dev)} if base and pack and dev else {}
    scores |= {"after": _score(model, language, dev)} if dev else {}
    if rest is not documents:
        say("Training once more, on the held-out part too")
        model = learn(documents)
    _write(request, language, model, pack, documents)
    return scores


def _language(request: Request) -> Language:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if path := request.language_file:
        language = parse_language("\n".join(read_text(path).splitlines()) + "\n", str(path))
        if language_code(request.lang, {language.code: language}) is None:
            raise InputError(f"{path}: its code is {language.code}, but --lang is {request.lang}")
        if language.dictionary and language.dictionary not in SUPPORTED_LANGUAGES:
            raise InputError(
                f"{path}: simplemma has no dictionary {language.dictionary!r}; leave the key out, "
                f"or choose from {' '.join(sorted(SUPPORTED_LANGUAGES))}"
            )
        return language
    known = shipped_languages() | (Pack(request.models).languages if request.models else {})
    if code := language_code(request.lang, known):
        return known[code]
    code = re.split("[-_]", request.lang.lower())[0]
    dictionary = code if code in SUPPORTED_LANGUAGES else ""
    return parse_language(f'code = {json.dumps(code)}\ndictionary = "{dictionary}"\n', "--lang")


def _start(request: Request, language: Language) -> tuple[Pack, str] | None:
    """The models to build on, and which of their languages."""
    packs = [Pack(folder) for folder in (request.models, MODELS) if folder]
    codes = (language.code, *language.related)
    # Without a language file of the user's, a shipped model beats a relative's in --models.
    places = (
        [(pack, code) for pack in packs for code in codes]
        if request.language_file
        else [(pack, code) for code in codes for pack in packs]
    )
    return next(((pack, code) for pack, code in places if code in pack.languages), None)


def _base_model(pack: Pack, code: str) -> Model:
    model = read_model(pack, code)
    if isinstance(model, Baseline):
        raise InputError(f"{pack.folder}: a baseline has no weights to build on")
    return model


def _inheriting(language: Language, parent: Language) -> Language:
    """Set to use the parent's own weights, and those of its tables that the file lacks."""
    if language.weights_of != parent.weights_of:
        language = language.with_key("weights_of", parent.weights_of)
    sounds = {key: value for key, value in parent.linker.items() if key != "country"}
    for key, table in (("tagger", parent.tagger), ("linker", sounds)):
        if not language.has(key):
            language = language.with_key(key, table)
    return language.with_key("stanza", parent.stanza) if parent.stanza else language


def _corpus(path: Path | None, code: str, encoding: str) -> list[Document]:
    if path is None:
        return []
    corpus = read_corpus(path, code, encoding=encoding)
    types = Counter(m.type for document in corpus.documents for m in document.mentions)
    if not types:
        raise InputError(f"{path}: no names are marked in it")
    if len(types) > MOST_TYPES:
        raise InputError(f"{path}: {len(types)} categories; merge them into {MOST_TYPES}")
    spellings: dict[str, str] = {}
    for type in types:
        if (other := spellings.setdefault(type.lower(), type)) != type:
            raise InputError(f"{path}: has the categories {other} and {type}; spell it one way")
    counts = ", ".join(f"{type} {count}" for type, count in types.most_common())
    lost = f"; {corpus.not_found} more were not found in their text" * bool(corpus.not_found)
    lost += f"; {corpus.overlapping} more overlap a longer one" * bool(corpus.overlapping)
    say(f"{path}: documents: {len(corpus.documents)}, mentions: {types.total()} ({counts}){lost}")
    return corpus.documents


def _raw(request: Request, language: Language) -> list[Document]:
    if request.raw is None:
        return []
    code = language.code
    languages = shipped_languages() | {code: language}
    items = read_documents(request.raw, languages=languages, lang=code, encoding=request.encoding)
    parts = []
    for item in items:
        if isinstance(item, InputError):
            raise item
        if item.lang == code and item.text.strip():
            parts += [(piece, len(piece.text)) for _, piece in pieces(item)]
    documents = next(islice(in_batches(parts, _RAW_CHARACTERS), 1), [])
    if not documents:
        raise InputError(f"{request.raw}: no text in {code}")
    say(f"{request.raw}: using {sum(len(document.text) for document in documents):,} characters")
    return documents


def _split(documents: list[Document]) -> tuple[list[Document], list[Document]]:
    """Into a part to learn from and a held-out part, if both can have names."""
    parts = documents
    if len(parts) < _HELD_OUT:
        parts = [piece for document in documents for _, piece in pieces(document)]
    rest = [part for at, part in enumerate(parts) if (len(parts) - 1 - at) % _HELD_OUT]
    dev = parts[::-_HELD_OUT][::-1]
    if all(any(part.mentions for part in side) for side in (rest, dev)):
        return rest, dev
    say("The corpus is too small to hold a part out; give --dev for scores")
    return documents, []


def _score(model: Model | Baseline, language: Language, dev: list[Document]) -> SpanScores:
    answers = marked(model, language, dev)
    if any(mention.type == "MISC" for document in dev for mention in document.mentions):
        dev, answers = ([_with_misc(document) for document in side] for side in (dev, answers))
    return score_spans(dev, answers, bootstrap=True)


def _with_misc(document: Document) -> Document:
    mentions = (m._replace(type=category(m.type, "2017")) for m in document.mentions)
    return replace(document, mentions=tuple(mentions))


def _write(
    request: Request,
    language: Language,
    model: Model | Baseline,
    start: Pack | None,
    documents: Sequence[Document],
) -> None:
    """Other languages that the folder already has stay, and so do the IDs learned for them."""
    code = language.code
    files: dict[str, bytes] = {}
    training, linker = {}, start or Pack(MODELS)
    if (request.out / MANIFEST).exists():
        present = Pack(request.out)
        training = {other: how for other, how in present.training.items() if other != code}
        linker = present if training else linker
        for other in training:
            files |= present.files_of(other)
    files[f"languages/{code}.toml"] = language.source.encode()
    files |= model_files(model, code)
    files |= extend_normalizer(start, language, documents)
    languages = shipped_languages() | linker.languages | {code: language}
    files |= extend_linker(linker, languages, documents)
    data = [path.name for path in (request.corpus, request.raw) if path]
    training[code] = {"data": data, "built_on": start.checksum if start else None}
    write_pack(request.out, files, training)
