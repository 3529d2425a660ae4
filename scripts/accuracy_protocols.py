"""The accuracy of the protocols' models, beside the rivals' runs."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from doc_tables import Rows
from link_gold import write_relinked

from bsnlp_ner import Document, Pipeline
from bsnlp_ner.document import Edition
from bsnlp_ner.evaluation import evaluate_all, score_spans, voting
from bsnlp_ner.evaluation.answers import Source
from bsnlp_ner.evaluation.report import Table
from bsnlp_ner.folders import tag_files
from bsnlp_ner.formats.response import read_response
from bsnlp_ner.formats.slavicner import read_slavicner
from bsnlp_ner.formats.text import read_text
from bsnlp_ner.shipped import MODELS
from bsnlp_ner.training.config import read_config
from bsnlp_ner.training.corpora import read_public
from bsnlp_ner.training.protocol import train_protocol

TOPICS = REPORT, DEVELOPMENT = ("us_election_2020", "covid-19")
RIVALS = {"Tilde": "tilde", "UL FRI": "ul-fri"}
METRICS = {
    "relaxed_partial": "Recognition, relaxed partial",
    "strict": "Recognition, strict",
    "normalization": "Base forms",
    "link_document": "Linking, in a document",
    "link_language": "Linking, in a language",
    "link_cross": "Linking, across languages",
}
GENERAL = {
    "uner-croatian-set/hr_set-ud-test.iob2": "hr",
    "wikigoldsk/test.txt": "sk",
    "factrueval-2016/testset": "ru",
}
_MAIN_TYPES = ("PER", "LOC", "ORG")


@dataclass(frozen=True)
class Study:
    data: Path
    work: Path

    def models(self, protocol: str) -> Path:
        folder = MODELS if protocol == "release" else self.work / protocol
        if not folder.exists():
            train_protocol(read_config(Path(protocol)), self.data, folder)
        return folder

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        return self.work / name

    def topic(self, half: str, topic: str) -> Path:
        return self.data / f"bsnlp{edition_of(topic)}" / half / topic

    def official(self, system: Source, topic: str, lower: bool = True) -> Table:
        """By the organisers' rules. `lower` keeps the forms that are wholly in lower case."""
        edition = edition_of(topic)
        gold = self.data / f"bsnlp{edition}/gold"
        scored = evaluate_all(gold, [system], edition=edition, official=True, lower_case=lower)
        return scored.results[0].report["by_topic"][topic]

    def texts(self, topic: str, lang: str = "") -> list[Document]:
        """With paths of the form <topic>/<language>/<file>, as the organisers want them."""
        above = Path(topic, lang)
        documents = Pipeline.load().read(self.topic("raw", topic) / lang)
        return [replace(d, path=(above / d.path).as_posix()) for d in documents]

    def score(self, models: Path, topic: str, texts: list[Document]) -> Table:
        pipeline = Pipeline.load(models, edition=edition_of(topic))
        return self.official(pipeline.run(texts, confidence=False), topic)


def edition_of(topic: str) -> Edition:
    return "2021" if topic in TOPICS else "2017"


def f1(table: Table, metric: str = "strict", lang: str = "all", type: str = "all") -> float:
    return table[metric][lang][type]["f"]


@cache
def _runs(study: Study) -> dict[str, Path]:
    """Our `new-topic` responses, each topic tagged by itself, and the rivals'."""
    pipeline, ours = Pipeline.load(study.models("new-topic"), edition="2021"), study.fresh("run")
    for topic in TOPICS:
        tag_files(pipeline, study.topic("raw", topic), ours / topic)
    runs = study.data / "bsnlp2021/runs"
    return {"bsnlp-ner": ours} | {name: runs / folder for name, folder in RIVALS.items()}


_scored = cache(Study.official)


def _both(figures: Iterable[float]) -> str:
    return " / ".join(f"{100 * figure:.1f}" for figure in figures)


def new_topic(study: Study) -> Rows:
    runs = _runs(study)

    def row(label: str, metric: str, lower: bool = True) -> list[str]:
        scores = ([_scored(study, run, t, lower) for t in TOPICS] for run in runs.values())
        return [label, *(_both(f1(table, metric) for table in tables) for tables in scores)]

    rows = [row(label, metric) for metric, label in METRICS.items()]
    rows.insert(2, row("The same without lower-case forms", "strict", lower=False))
    return [[" / ".join(TOPICS), *runs], *rows]


def variants(study: Study) -> Rows:
    runs = _runs(study)
    pipeline = Pipeline.load(study.models("new-topic"), edition="2021")
    systems, development = list(runs.values()), study.topic("gold", DEVELOPMENT)
    everyone, best = study.fresh("vote-all"), study.fresh("vote-best")
    voting.vote(systems, everyone)
    voters = voting.vote(systems, best, dev_gold=development).voters
    chosen = ", ".join(name for name, run in runs.items() if run in voters)

    def alone(topic: str) -> float:
        answers = [pipeline.run([text], confidence=False)[0] for text in study.texts(topic)]
        return f1(study.official(answers, topic))

    def strict(run: Path) -> list[float]:
        return [f1(_scored(study, run, topic)) for topic in TOPICS]

    return [
        ["Strict F1", *TOPICS],
        ["A topic as one collection", *strict(runs["bsnlp-ner"])],
        ["Each text alone", *map(alone, TOPICS)],
        ["Vote of all three systems", *strict(everyone)],
        [f"Vote of the best subset on {DEVELOPMENT}: {chosen}", *strict(best)],
    ]


def by_language(study: Study) -> Rows:
    tables = {name: _scored(study, run, REPORT) for name, run in _runs(study).items()}
    strict = tables["bsnlp-ner"]["strict"]
    langs, types = ([key for key in keys if key != "all"] for keys in (strict, strict["all"]))
    rows: Rows = [
        [name, *(f1(t, lang=lang) for lang in langs), *(f1(t, type=type) for type in types)]
        for name, t in tables.items()
    ]
    return [["Strict F1", *langs, *types], *rows]


def base_forms(study: Study) -> Rows:
    """On the lines of the key, given their type, without regard to case."""
    pipeline = Pipeline.load(study.models("new-topic"))
    rows: list[list[str | float]] = []
    for topic in TOPICS:
        folders = sorted(study.topic("gold", topic).iterdir())
        hits: dict[str, list[list[bool]]] = {"each name alone": [], "a language together": []}
        for folder in folders:
            files = sorted(folder.iterdir())
            lines = [line for f in files for line in read_response(read_text(f), f.name).lines]
            alone, together = {}, {}
            for type in {line.type for line in lines}:
                forms = sorted({line.form for line in lines if line.type == type})
                bases = pipeline.normalize_all(forms, lang=folder.name, type=type)
                for form, base in zip(forms, bases, strict=True):
                    together[form, type] = base
                    alone[form, type] = pipeline.normalize(form, lang=folder.name, type=type)
            for results, found in zip(hits.values(), (alone, together), strict=True):
                results.append([found[x.form, x.type].lower() == x.base.lower() for x in lines])
        for way, results in hits.items():
            parts = [[hit for part in results for hit in part], *results]
            rows.append([f"{topic}, {way}", *(sum(part) / len(part) for part in parts)])
    return [["Accuracy", "all", *(folder.name for folder in folders)], *rows]


def linker_alone(study: Study) -> Rows:
    levels = [metric for metric in METRICS if metric.startswith("link")]
    rows: list[list[str | float]] = []
    editions: dict[str, Edition] = {"new-topic": "2021", "release": "2017"}
    for protocol, edition in editions.items():
        gold = study.data / f"bsnlp{edition}/gold"
        apart, together = study.fresh("relinked"), study.fresh("relinked-together")
        write_relinked(study.models(protocol), gold, apart, together=False)
        write_relinked(study.models(protocol), gold, together, together=True)
        for topic in sorted(path.name for path in apart.iterdir()):
            one, every = (study.official(run, topic) for run in (apart, together))
            precision = _both(t["link_cross"]["all"]["all"]["p"] for t in (one, every))
            scores = (f1(one, level) for level in levels)
            rows.append([f"`{protocol}`, {topic}", *scores, precision * (topic in TOPICS)])
    head = ["In a document", "In a language", "Across", "Precision across: alone / all topics"]
    return [["LEA F1", *head], *rows]


def trump(study: Study) -> Rows:
    table = study.score(MODELS, "trump", study.texts("trump"))
    langs = list(table["strict"])
    rows: Rows = [
        [label, *(f1(table, metric, lang) if lang in table[metric] else "" for lang in langs)]
        for metric, label in METRICS.items()
    ]
    return [["F1", *langs], *rows]


def main_types(gold: list[Document], answers: list[Document]) -> list[list[Document]]:
    """Both sides with PER, LOC and ORG only, whatever else they marked."""
    return [
        [replace(d, mentions=tuple(m for m in d.mentions if m.type in _MAIN_TYPES)) for d in side]
        for side in (gold, answers)
    ]


def general(study: Study) -> Rows:
    pipeline, types = Pipeline.load(), read_config(Path("release")).types
    rows: list[list[str | float]] = []
    for path, lang in GENERAL.items():
        gold = read_public(study.data / "ner" / path, lang, types)
        answers = pipeline.run(replace(document, mentions=()) for document in gold)
        figures = score_spans(*main_types(gold, answers)).by_type
        by_type = (figures[type]["f"] for type in _MAIN_TYPES)
        whole = figures["all"]
        rows.append([f"{lang}, `{path}`", whole["p"], whole["r"], whole["f"], *by_type])
    return [["Every occurrence", "Precision", "Recall", "F1", *_MAIN_TYPES], *rows]


def cross_topic(study: Study) -> Rows:
    root = study.data / "slavicner"
    names = read_text(root / "SPLIT_cross-topic_test.txt").split()
    gold = read_slavicner(root, [root / name for name in names])
    pipeline = Pipeline.load(study.models("cross-topic"), edition="2021")
    answers = pipeline.run(replace(document, mentions=()) for document in gold)
    figures = score_spans(gold, answers).by_type
    return [["Span F1", *figures], ["bsnlp-ner", *(each["f"] for each in figures.values())]]
