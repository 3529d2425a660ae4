"""Speed and memory of whole commands, cold, beside the textbook CRF in the same run.

\b
    python scripts/benchmark.py DATA WORK          the pipeline, and the peers that are installed
    python scripts/benchmark.py DATA WORK --wide   every other command and format too

DATA holds the public corpora. WORK keeps the textbook CRF's models and the tenfold collection.
"""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import peers
import textbook
from doc_tables import Rows, markdown, put_table

from bsnlp_ner import Pipeline
from bsnlp_ner.formats.slavicner import read_slavicner

_COMMAND = (sys.executable, "-m", "bsnlp_ner")
_CAPITALISED = re.compile(r"(?<=[^\W\d_] )[A-ZА-Я][^\W\d_]{3,}")
_ARTICLES = 200
_API = "import sys, bsnlp_ner; p = bsnlp_ner.Pipeline.load(); p.run(p.read(sys.argv[1]))"
# A process's peak memory starts from its parent's, so a small parent does the measuring.
_TIMER = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process

    def cells(self) -> list[str]:
        return [f"{self.seconds:.2f} s", f"{self.megabytes:,.0f} MB"]


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    repeats: int

    @property
    def raw(self) -> Path:
        return self.data / "slavicner/raw"

    @property
    def out(self) -> Path:
        return self.work / "out"

    def cost(self, *command: object, repeats: int = 0) -> Cost:
        """Of the fastest run."""
        return min(self._run([*map(str, command)]) for _ in range(repeats or self.repeats))

    def _run(self, command: list[str]) -> Cost:
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()
        done = subprocess.run(
            [sys.executable, "-c", _TIMER, *command], stdout=subprocess.PIPE, input=b""
        )
        if done.returncode:
            raise click.ClickException(f"failed: {' '.join(command[:6])}")
        seconds, peak = map(float, done.stdout.split())
        return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))

    def textbook_models(self) -> Path:
        folder = self.work / "textbook"
        folder.mkdir(exist_ok=True)
        for lang in sorted({path.name for path in self.raw.glob("*/*")}):
            if not (model := folder / f"{lang}.crfsuite").exists():
                paths = sorted(self.raw.glob(f"*/{lang}/*.txt"))[::4]
                documents = read_slavicner(self.raw.parent, paths)
                sentences = (
                    sentence
                    for d in documents
                    for sentence in textbook.labelled(d.text, textbook.offsets(d.text), d.mentions)
                )
                textbook.train(sentences, model, iterations=30)
        return folder

    def tenfold(self) -> Path:
        """Ten copies. In each, a third of the capitalised words are new, and so are their names."""
        folder = self.work / "tenfold"
        for path in () if folder.exists() else sorted(self.raw.rglob("*.txt")):
            text = path.read_text("utf-8")
            for copy in range(10):
                target = folder / str(copy) / path.relative_to(self.raw)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(_renamed(text, copy), "utf-8")
        return folder


def _renamed(text: str, copy: int) -> str:
    def rename(match: re.Match[str]) -> str:
        word = match[0]
        if not copy or (ord(word[1]) + ord(word[2]) + copy) % 3:
            return word
        latin = word[0].isascii()
        syllables = "ba ko du mi le ra so tu ne" if latin else "ба ко ду ми ле ра со ту не"
        return word[:2] + syllables.split()[copy - 1] + word[2:]

    return _CAPITALISED.sub(rename, text)


def pipeline_rows(bench: Bench) -> Iterator[list[str]]:
    texts = [path.read_text("utf-8") for path in sorted(bench.raw.rglob("*.txt"))]
    tokens = sum(len(textbook.TOKEN.findall(text)) for text in texts)
    tag = (*_COMMAND, "tag")
    bench.cost(*tag, bench.raw, bench.out, repeats=1)  # builds the dictionaries' caches
    commands = [
        (sys.executable, textbook.__file__, bench.textbook_models(), bench.raw),
        (*tag, bench.raw, bench.out, "--jobs", 1),
        *((*tag, bench.tenfold(), bench.out, "--jobs", jobs) for jobs in (1, 2)),
    ]
    # By turns, so that a busy moment does not fall on one of them alone.
    turns = [[bench.cost(*each, repeats=1) for each in commands] for _ in range(bench.repeats)]
    bar, ours, *tenfold = map(min, zip(*turns, strict=True))

    def row(label: str, cost: Cost, size: int) -> list[str]:
        ratio = (size / cost.seconds) / (tokens / bar.seconds)
        return [label, *cost.cells(), f"{size / cost.seconds:,.0f}", f"{ratio:.3g}×"]

    yield row("Textbook CRF, which only tags", bar, tokens)
    yield row("`tag --jobs 1`", ours, tokens)
    for jobs, cost in enumerate(tenfold, 1):
        yield row(f"`tag --jobs {jobs}`, ten times the documents", cost, 10 * tokens)
    for name, (label, count) in peers.installed().items():
        sample = sorted(bench.raw.glob("*/ru/*.txt"))[::4][:count]
        size = sum(len(textbook.TOKEN.findall(path.read_text("utf-8"))) for path in sample)
        try:
            cost = bench.cost(sys.executable, peers.__file__, name, *sample, repeats=1)
        except click.ClickException:
            click.echo(f"{label} is installed but does not run; left out", err=True)
            continue
        yield row(f"{label}, {len(sample)} Russian documents", cost, size)


def latency_rows(bench: Bench) -> Iterator[list[str]]:
    paths = sorted(bench.raw.glob("*/pl/*.txt"))[::5][:_ARTICLES]
    yield ["`--help`", *bench.cost(*_COMMAND, "--help").cells()]
    yield ["One document, cold", *bench.cost(*_COMMAND, "tag", paths[0], bench.out).cells()]
    pipeline, tagger = Pipeline.load(), textbook.load(bench.textbook_models() / "pl.crfsuite")
    ours, theirs = [], []
    for path in paths:  # each article once, so that no cache has seen it
        text, began = path.read_text("utf-8"), time.perf_counter()
        pipeline(text, lang="pl")
        between = time.perf_counter()
        list(textbook.tag(tagger, text))
        ours.append(between - began)
        theirs.append(time.perf_counter() - between)
    for label, times in (("`pipeline(text)`", ours), ("The textbook CRF", theirs)):
        yield [
            f"{label}, warm, median of {len(paths)} articles",
            f"{1000 * median(times):.1f} ms",
            "",
        ]


def command_rows(bench: Bench) -> Iterator[list[str]]:
    root, out = bench.data / "bsnlp2021", bench.out
    raw, gold, runs = root / "raw", root / "gold", sorted((root / "runs").iterdir())
    lines = (line for key in gold.glob("*/pl/*") for line in key.read_text("utf-8").splitlines())
    rows = {row[0].lower(): row for line in lines if len(row := line.split("\t")) == 4}
    names, store = bench.work / "names.tsv", bench.work / "entities.db"
    names.write_text("".join(f"{row[0]}\t{row[2]}\n" for row in rows.values()), "utf-8")
    tag, edition = ("tag", raw, "--jobs", 1), ("--edition", 2021)
    store.unlink(missing_ok=True)
    bench.cost(*_COMMAND, *tag, out, "--entities", store, repeats=1)
    commands = {
        "`tag`": (*tag, out),
        **{
            f"`tag --format {f}`": (*tag, out / f, "--format", f)
            for f in ("jsonl", "conll", "html")
        },
        f"`tag --names`, {len(rows):,} rows": (*tag, out, "--names", names),
        "`tag --entities`, a new store": (*tag, out, "--entities", out / "entities.db"),
        "`entities`": ("entities", store),
        "`submit`": ("submit", raw, out / "run.zip", "--jobs", 1, *edition),
        "`check`": ("check", raw, bench.work / "run.zip", *edition),
        "`evaluate`, with the bootstrap": ("evaluate", gold, runs[0]),
        "`vote`, three systems": ("vote", *runs, bench.work / "run.zip", "--out", out / "vote"),
        f"`normalize`, {len(rows):,} names": ("normalize", "--lang", "pl", "--", *rows),
    }
    bench.cost(*_COMMAND, "submit", raw, bench.work / "run.zip", *edition, repeats=1)
    for label, command in commands.items():
        yield [label, *bench.cost(*_COMMAND, *command).cells()]
    yield ["`pipeline.run`, in Python", *bench.cost(sys.executable, "-c", _API, raw).cells()]
    corpus = ("--corpus", bench.data / "bsnlp2019", "--lang", "pl")
    cost = bench.cost(*_COMMAND, "train", *corpus, "--out", out / "models", repeats=1)
    yield ["`train --corpus`, the Polish part of `bsnlp2019`", *cost.cells()]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--repeats", default=3, show_default=True, help="The fastest run counts.")
@click.option("--wide", is_flag=True, help="Time the other commands and formats too.")
@click.option("--docs", is_flag=True, help="Put the tables into docs/speed.md.")
def main(data: Path, work: Path, repeats: int, wide: bool, docs: bool) -> None:
    work.mkdir(parents=True, exist_ok=True)
    bench = Bench(data, work, repeats)
    head = ["Time", "Memory"]
    tables = {
        "pipeline": (["`slavicner/raw`", *head, "Tokens/s", "Against the textbook"], pipeline_rows),
        "latency": (["", *head], latency_rows),
    } | ({"commands": (["`bsnlp2021`, 1,440 documents", *head], command_rows)} if wide else {})
    for name, (columns, measure) in tables.items():
        rows: Rows = [columns, *measure(bench)]
        click.echo(markdown(rows))
        if docs:
            put_table("speed.md", name, rows)


if __name__ == "__main__":
    main()
