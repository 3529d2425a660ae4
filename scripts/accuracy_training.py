"""The accuracy of retraining, of a new language, and of the tagger without each kind of feature."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

import textbook
import train_stanza
from accuracy_protocols import DEVELOPMENT, REPORT, Study, f1, main_types
from doc_tables import Rows

from bsnlp_ner import Document, Mention, Pipeline
from bsnlp_ner.evaluation import SpanScores, score_spans
from bsnlp_ner.formats.conll import render_columns
from bsnlp_ner.formats.corpus import read_corpus
from bsnlp_ner.formats.response import file_stem
from bsnlp_ner.language import shipped_languages
from bsnlp_ner.pack import Pack, write_pack
from bsnlp_ner.shipped import CONFIGS
from bsnlp_ner.tagger.features import FAMILIES
from bsnlp_ner.tagger.model import model_files
from bsnlp_ner.training.config import Config, read_config
from bsnlp_ner.training.corpora import read_public, task_documents
from bsnlp_ner.training.custom import Request, train_language
from bsnlp_ner.training.protocol import protocol_tagger, shipped_table

_LABELLED = 50  # documents that the user is taken to have
_TUNING = {"uner-croatian-set/hr_set-ud-dev.iob2": "hr", "wikigoldsk/dev.txt": "sk"}


def _trained(study: Study, lang: str, **options: Any) -> Path:
    out = study.fresh("custom")
    train_language(Request(lang=lang, out=out, **options))
    return out


def _labelled(study: Study, lang: str, texts: list[Document]) -> Path:
    """Some development documents as a user would have them: raw/ and gold/."""
    corpus, stems = study.fresh("labelled"), {file_stem(text.path) for text in texts}
    for half in ("raw", "gold"):
        (corpus / half).mkdir(parents=True)
        for file in (study.topic(half, DEVELOPMENT) / lang).iterdir():
            if file_stem(file.name) in stems:
                shutil.copy(file, corpus / half)
    return corpus


def retraining(study: Study) -> Rows:
    start = study.models("new-topic")
    rows: list[list[str | float]] = []
    for lang in sorted(path.name for path in study.topic("raw", DEVELOPMENT).iterdir()):
        texts, others = study.texts(DEVELOPMENT, lang), study.texts(REPORT, lang)
        corpus, rest = _labelled(study, lang, texts[:_LABELLED]), texts[_LABELLED:]
        scratch = _trained(study, lang, corpus=corpus, from_scratch=True)
        scores = [f1(study.score(models, DEVELOPMENT, rest)) for models in (start, scratch)]
        began = time.perf_counter()
        built = _trained(study, lang, corpus=corpus, models=start)
        seconds = time.perf_counter() - began
        scores.append(f1(study.score(built, DEVELOPMENT, rest)))
        scores += [f1(study.score(models, REPORT, others)) for models in (start, built)]
        rows.append([lang, *scores, f"{seconds:.0f} s"])
    head = ["Start", "From scratch", "Built on", f"{REPORT}: start", "Built on", "Time"]
    return [["Strict F1", *head], *rows]


def new_language(study: Study) -> Rows:
    options = {"language_file": CONFIGS / "languages/sk.toml", "models": study.models("no-slovak")}
    # The text alone of a corpus that the models have not seen.
    types, text = read_config(Path("release")).types, study.fresh("slovak-text")
    text.mkdir()
    for at, document in enumerate(
        read_public(study.data / "ner/wikigoldsk/train.txt", "sk", types)
    ):
        (text / f"{at}.txt").write_text(document.text, "utf-8")

    def row(label: str, models: Path) -> list[str | float]:
        table = study.score(models, "trump", study.texts("trump", "sk"))
        tuning = _tuning(study, models, "wikigoldsk/dev.txt")
        metrics = ("strict", "normalization", "link_language")
        return [label, *(f1(table, metric, "sk") for metric in metrics), tuning]

    return [
        ["Slovak", "trump: strict", "Base forms", "Linking", "`wikigoldsk/dev.txt`"],
        row("The language file alone", _trained(study, "sk", **options)),
        row("With `--raw`", _trained(study, "sk", raw=text, **options)),
        row("The shipped model", study.models("release")),
    ]


def _tuning(study: Study, models: Path, path: str) -> float:
    gold = read_public(study.data / "ner" / path, _TUNING[path], read_config(Path("release")).types)
    answers = Pipeline.load(models).run(replace(document, mentions=()) for document in gold)
    return score_spans(*main_types(gold, answers)).f


def conll(study: Study) -> Rows:
    root = study.data / "conll"
    english = read_corpus(root / "wikigold-en/wikigold.conll.txt", "en").documents
    german = [
        read_corpus(root / "germeval2014-de" / name, "de").documents
        for name in ("test.txt", "dev.txt")
    ]
    sets = {
        "wikigold-en": ([d for at, d in enumerate(english, 1) if at % 5], english[4::5]),
        "germeval2014-de": german,
    }
    rows: list[list[str | float]] = []
    for name, (learn, test) in sets.items():
        lang, corpus = name[-2:], study.work / f"{name}.conll"
        corpus.write_text("\n".join(map(render_columns, learn)), "utf-8")
        blank = [replace(document, mentions=()) for document in test]
        scores = []
        for baseline in (True, False):
            models = _trained(study, lang, corpus=corpus, baseline=baseline)
            scores.append(score_spans(test, Pipeline.load(models).run(blank), bootstrap=True))
        scores.insert(1, score_spans(test, _textbook(study, learn, blank), bootstrap=True))
        fewer = 1 - (1 - scores[2].f) / (1 - scores[1].f)
        rows.append([name, *map(_with_interval, scores), f"{100 * fewer:.0f} %"])
    return [["F1", "Baseline", "Textbook CRF", "bsnlp-ner", "Fewer errors"], *rows]


def _with_interval(scores: SpanScores) -> str:
    low, high = (scores.interval["low"], scores.interval["high"]) if scores.interval else (0, 1)
    return f"{100 * scores.f:.1f} ({100 * low:.1f}–{100 * high:.1f})"


def _textbook(study: Study, learn: Sequence[Document], test: Sequence[Document]) -> list[Document]:
    model = study.work / "textbook.crfsuite"
    sentences = [each for d in learn for each in textbook.labelled(d.text, d.sentences, d.mentions)]
    textbook.train(sentences, model)
    tagger, answers = textbook.load(model), []
    for document in test:
        mentions: list[Mention] = []
        for tokens in document.sentences:
            labels = tagger.tag(textbook.features([document.text[a:b] for a, b in tokens]))
            for (start, end), label, before in zip(tokens, labels, ["O", *labels], strict=False):
                if label[0] == "I" and label[1:] == before[1:]:
                    mentions[-1] = mentions[-1]._replace(end=end)
                elif label != "O":
                    mentions.append(Mention(start, end, "", "", label[2:]))
        answers.append(replace(document, mentions=tuple(mentions)))
    return answers


def stanza(study: Study) -> Rows:
    """Slovene from one topic and no other model, with and without small Stanza models."""
    config = study.work / "stanza/sl.toml"
    if not config.exists():
        treebank = study.data / "treebanks/ud-slovenian-ssj"
        train_stanza.main([str(treebank), str(config.parent), "--lang=sl"], standalone_mode=False)
    corpus, texts = study.data / "slavicner/raw/ryanair/sl", study.texts(DEVELOPMENT, "sl")
    tokens = sum(len(textbook.TOKEN.findall(text.text)) for text in texts)
    rows: list[list[str | float]] = []
    for label, given in (("Without Stanza", Config()), ("With Stanza", read_config(config))):
        models = _trained(study, "sl", corpus=corpus, from_scratch=True, config=given)
        began = time.perf_counter()
        answers = Pipeline.load(models, edition="2021").run(texts, confidence=False)
        speed = tokens / (time.perf_counter() - began)
        table = study.official(answers, DEVELOPMENT)
        rows.append([label, f1(table), f1(table, "normalization"), f"{speed:,.0f}"])
    return [[f"{DEVELOPMENT}, sl", "Strict F1", "Base forms", "Tokens/s"], *rows]


def ablation(study: Study) -> Rows:
    """On the tuning sets only, since it serves to choose features."""
    config, whole = read_config(Path("new-topic")), Pack(study.models("new-topic"))
    documents = task_documents(config, study.data, shipped_languages())
    texts = study.texts(DEVELOPMENT)
    rows: list[list[str | float]] = []
    for family in ("", *FAMILIES):
        folder = study.work / f"without-{family}" if family else whole.folder
        if not folder.exists():
            without = replace(config, tagger=config.tagger | {"without": [family]})
            model = protocol_tagger(without, study.data, documents, shipped_table("classes"))
            files = dict(whole)
            for code in whole.languages:
                files |= model_files(model, code)
            write_pack(folder, files, whole.training)
        scores = [f1(study.score(folder, DEVELOPMENT, texts))]
        scores += [_tuning(study, folder, path) for path in _TUNING]
        rows.append([f"Without `{family}`" if family else "All features", *scores, mean(scores)])
    return [["F1", DEVELOPMENT, *(f"{lang} tuning" for lang in _TUNING.values()), "Mean"], *rows]
