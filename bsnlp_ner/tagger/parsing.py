"""Tokens, lemmas, parts of speech and grammatical case from Stanza, for models trained with it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from multiprocessing import parent_process
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bsnlp_ner.document import Analysis, Document, clean
from bsnlp_ner.errors import InputError
from bsnlp_ner.language import Language
from bsnlp_ner.tagger.characters import SPACE, Characters

# Earlier versions unpickle some model files, and so run any code that is in them.
_OLDEST = (1, 15)
_PROCESSORS = ("tokenize", "pos", "lemma")
_LONGEST_SENTENCE = 512  # tokens
_LONGEST_WORD = 100  # characters
# Stanza's search for e-mail addresses takes quadratic time in a stretch without spaces.
_ENDLESS = re.compile(r"(?<!\S)\S{500,}")
_STRETCH = re.compile(r"\S+")
_CASE = re.compile(r"(?:^|\|)Case=(\w+)")


class _Token(NamedTuple):
    start: int
    end: int
    multiword: bool = False  # Czech `kdybych` is `když` and `bych` to the tagger


def stanza_options(table: Mapping[str, Any], language: Language) -> dict[str, str]:
    """What a model's language file keeps of a config's `[stanza]` table, if that applies to it.

    The models are loaded now, so that a fault shows before any training.
    """
    rest = dict(table)
    codes = rest.pop("languages", [language.code])
    if not isinstance(codes, list) or not all(isinstance(code, str) for code in codes):
        raise InputError('[stanza]: languages must be a list of codes, such as ["sl"]')
    options = _checked(rest, ("languages", "package", "dir", "lang"), language, "[stanza]")
    if not table or not {language.code, *language.aliases} & set(codes):
        return {}
    if "dir" in options:
        options["dir"] = str(Path(options["dir"]).expanduser().absolute())
    _pipeline(**options)
    return options


def parse(
    documents: Sequence[Document], language: Language
) -> tuple[list[Document], list[Analysis]]:
    """The documents with `sentences`, their own if they have any, and each token's analysis."""
    origin = f"the language file of {language.code}: stanza"
    options = _checked(language.stanza, ("package", "dir", "lang"), language, origin)
    if "dir" in options and not Path(options["dir"]).is_dir():
        del options["dir"]  # trained on another machine
    pipeline = _pipeline(**options)
    parsed: list[Document] = []
    analyses: list[Analysis] = []
    # One at a time: padding sways the networks, and a document must read the same in any company.
    for document in documents:
        given = [[_Token(*span) for span in sentence] for sentence in document.sentences]
        sentences = given or list(_sentences(pipeline, document))
        spans = tuple(tuple((token.start, token.end) for token in row) for row in sentences)
        parsed.append(replace(document, sentences=spans))
        analyses += _analyses(pipeline, document.text, sentences)
    return parsed, analyses


def _checked(
    table: Mapping[str, Any], keys: Sequence[str], language: Language, origin: str
) -> dict[str, str]:
    for key, value in table.items():
        if key not in keys:
            raise InputError(f"{origin}: unknown key {key!r}; there are {', '.join(keys)}")
        if not isinstance(value, str) or not value or not value.isprintable():
            raise InputError(f"{origin}: {key} must be a string of one line, not {value!r}")
    return {"lang": language.code, "package": "default", **table}


def _stanza() -> Any:
    install = "install bsnlp-ner with its extra [stanza]"
    try:
        import stanza
    except ImportError as error:
        raise InputError(f"this model uses Stanza ({error}): {install}") from None
    if tuple(map(int, re.findall(r"\d+", stanza.__version__)[:2])) < _OLDEST:
        raise InputError(f"Stanza {stanza.__version__} is too old to load models safely: {install}")
    return stanza


@contextmanager
def _offline() -> Iterator[None]:
    """A lemmatizer's file may name a transformer, which Stanza fetches whatever it was told."""
    from huggingface_hub import constants

    before, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
    try:
        yield
    finally:
        constants.HF_HUB_OFFLINE = before


@cache
def _pipeline(lang: str, package: str, dir: str = "") -> Any:
    stanza = _stanza()
    if parent_process():
        import torch

        torch.set_num_threads(1)  # the other cores have workers of their own
    folder = dir or stanza.resources.common.DEFAULT_MODEL_DIR
    processors, fault = ",".join(_PROCESSORS), "are missing"
    try:
        with _offline():
            pipeline = stanza.Pipeline(
                lang,
                dir=folder,
                package=package,
                processors=processors,
                download_method=None,
                use_gpu=False,
                logging_level="CRITICAL",
            )
        if set(_PROCESSORS) <= set(pipeline.processors):
            return pipeline
    except FileNotFoundError:
        pass
    except Exception as error:  # a damaged file fails in torch in any number of ways
        if not str(error).startswith("No processors to load"):
            fault = f"cannot be loaded ({type(error).__name__})"
    where = f", model_dir={dir!r}" if dir else ""
    download = f"stanza.download({lang!r}, package={package!r}, processors={processors!r}{where})"
    raise InputError(
        f"{folder}: Stanza's {package!r} models for {lang} {fault}; install them with "
        f'python -c "import stanza; {download}", or set STANZA_RESOURCES_DIR to your own'
    )


def _sentences(pipeline: Any, document: Document) -> Iterator[list[_Token]]:
    """Every visible character is in one token, and no token has white space in it."""
    # Stanza gets the text as the tagger reads it, so that a soft hyphen splits no word.
    characters = Characters(f" {document.text}")
    codes = characters.codes.copy()
    lone_return = (codes == ord("\r")) & (np.roll(codes, -1) != ord("\n"))
    breaks = lone_return | (codes == ord("\n"))
    codes[characters.kinds == SPACE] = ord(" ")
    codes[breaks] = ord("\n")
    text = "".join(map(chr, codes.tolist()))
    body = int(characters.places(np.array([1 + len(document.title)]))[0])
    for origin, part in ((0, text[:body]), (body, text[body:])):
        for sentence in _split(pipeline, part):
            lefts, rights, multiword = np.array(sentence, np.intp).T
            starts, ends = characters.offsets(origin + lefts, origin + rights)
            columns = (starts - 1).tolist(), (ends - 1).tolist(), (multiword > 0).tolist()
            yield from _shortened(list(map(_Token, *columns, strict=True)))


def _split(pipeline: Any, text: str) -> Iterator[list[_Token]]:
    """Only the ends of Stanza's tokens are taken, and `10 000` is cut at its space too."""
    if not text.strip():
        return
    from stanza.models.common.doc import multi_word_token_misc

    shown = _ENDLESS.sub(lambda stretch: "x".rjust(len(stretch[0])), text)
    expands, done = "mwt" in pipeline.processors, 0
    for sentence in pipeline.processors["tokenize"].process(shown).sentences:
        tokens = []
        for token in sentence.tokens:
            spans = [match.span() for match in _STRETCH.finditer(text, done, token.end_char)]
            multiword = len(spans) == 1 and multi_word_token_misc.match(token.misc or "")
            tokens += [_Token(*span, expands and bool(multiword)) for span in spans]
            done = token.end_char
        if tokens:
            yield tokens


def _shortened(sentence: list[_Token]) -> Iterator[list[_Token]]:
    for at in range(0, len(sentence), _LONGEST_SENTENCE):
        yield sentence[at : at + _LONGEST_SENTENCE]


def _analyses(pipeline: Any, text: str, sentences: list[list[_Token]]) -> Iterator[Analysis]:
    rows = [
        [
            {
                "id": (number,),
                "text": clean(text[start:end])[:_LONGEST_WORD] or "-",
                "misc": "MWT=Yes" if multiword else None,
            }
            for number, (start, end, multiword) in enumerate(part, 1)
        ]
        for sentence in sentences
        for part in _shortened(sentence)
    ]
    if not rows:
        return
    parsed = pipeline.process(_stanza().Document(rows), processors=["mwt", "pos", "lemma"])
    for token in parsed.iter_tokens():
        # Of several words the first is the one that inflects: `Polskaś` is `Polska` and `ś`.
        word = token.words[0]
        case = _CASE.search(word.feats or "")
        yield Analysis(clean(word.lemma or word.text), word.upos or "X", case[1] if case else "")
