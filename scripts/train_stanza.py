"""Train small Stanza models on a treebank, for where the pretrained ones cannot be had.

    python scripts/train_stanza.py data/treebanks/ud-slovenian-ssj stanza-models --lang sl
    bsnlp-ner train --corpus my-corpus --lang sl --config stanza-models/sl.toml --out my-models

The models are Stanza's own networks made narrow, without word vectors or character language models.
"""

import json
import logging
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

PACKAGE = "tiny"
HELD_OUT = 20  # every twentieth sentence


def sentences(treebank: Path) -> list[str]:
    """Of all its files, whichever part they are named for."""
    texts = (path.read_text("utf-8-sig") for path in sorted(treebank.glob("*.conllu")))
    return [block.strip() for text in texts for block in text.split("\n\n") if block.strip()]


def write_part(blocks: list[str], stem: Path) -> None:
    """The CoNLL-U file, and beside it the text and character labels that the tokenizer reads."""
    from stanza.utils.datasets import prepare_tokenizer_data

    texts = [re.findall(r"(?m)^# text = (.*)", block) for block in blocks]
    if not all(texts):
        raise click.ClickException("every sentence of the treebank needs a `# text =` line")
    paragraphs = (
        " ".join(text[0] for text in texts[at : at + 5]) for at in range(0, len(texts), 5)
    )
    conllu, plain = stem.with_suffix(".conllu"), stem.with_suffix(".txt")
    conllu.write_text("\n\n".join(blocks) + "\n\n", "utf-8")
    plain.write_text("\n\n".join(paragraphs) + "\n\n", "utf-8")
    prepare_tokenizer_data.main(
        [str(plain), str(conllu), "-o", f"{stem}.labels", "-m", f"{stem}.json"]
    )


def train(work: Path, folder: Path, lang: str, effort: float, multiword: bool) -> list[str]:
    """The result is the names of the processors, each of which has a subfolder of `folder`."""
    from stanza.models import lemmatizer, mwt_expander, tagger, tokenizer

    def scaled(count: int) -> int:
        return max(round(count * effort), 1)

    files = dict(train_file=work / "train.conllu", eval_file=work / "dev.conllu")
    plans: dict[str, tuple[Any, dict[str, object]]] = {}
    plans["tokenize"] = tokenizer, dict(
        lang=lang, txt_file=work / "train.txt", label_file=work / "train.labels",
        dev_txt_file=work / "dev.txt", dev_label_file=work / "dev.labels",
        mwt_json_file=work / "train.json", emb_dim=16, hidden_dim=32, max_seqlen=200,
        batch_size=16, lr0=0.01, dropout=0.1, unit_dropout=0.1, feat_unit_dropout=0.1,
        steps=scaled(500), eval_steps=scaled(500),
    )  # fmt: skip
    if multiword:
        plans["mwt"] = mwt_expander, dict(
            files, lang=lang, gold_file=work / "dev.conllu", output_file=work / "mwt.conllu",
            dict_only=None,
        )  # fmt: skip
    plans["pos"] = tagger, dict(
        files, lang=lang, no_pretrain=None, hidden_dim=64, num_layers=1, char_hidden_dim=64,
        char_emb_dim=24, word_emb_dim=32, transformed_dim=48, tag_emb_dim=8, word_cutoff=2,
        deep_biaff_hidden_dim=48, composite_deep_biaff_hidden_dim=32, dropout=0.15,
        word_dropout=0.1, batch_size=24, lr=0.008, max_steps=scaled(1000),
        eval_interval=scaled(250), fix_eval_interval=None,
    )  # fmt: skip
    plans["lemma"] = lemmatizer, dict(
        files, hidden_dim=64, emb_dim=24, pos_dim=24, dropout=0.1, emb_dropout=0.1,
        pos_dropout=0.1, batch_size=100, lr=0.006, num_epoch=scaled(3), max_dec_len=30,
    )  # fmt: skip
    for name, (module, options) in plans.items():
        click.echo(f"Training {name}", err=True)
        common = dict(shorthand=f"{lang}_{PACKAGE}", device="cpu", save_name=f"{PACKAGE}.pt")
        every = options | common | {"save_dir": folder / name}
        module.main(
            [f"--{key}" + f"={value}" * (value is not None) for key, value in every.items()]
        )
    return list(plans)


def register(out: Path, lang: str, processors: list[str]) -> Path:
    """List the models in Stanza's index, beside any others, and write a config that names them."""
    index = out / "resources.json"
    resources = json.loads(index.read_text("utf-8")) if index.exists() else {}
    entry = resources.setdefault(lang, {})
    entry.setdefault("packages", {})[PACKAGE] = dict.fromkeys(processors, PACKAGE)
    for name in processors:
        entry.setdefault(name, {})[PACKAGE] = {}
    index.write_text(json.dumps(resources, indent=1), "utf-8")
    table = {"languages": [lang], "package": PACKAGE, "dir": str(out.absolute())}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())
    config = out / f"{lang}.toml"
    config.write_text("[stanza]\n" + "".join(lines), "utf-8")
    return config


def _is_score(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.ERROR or record.getMessage().startswith("Best dev")


@click.command(help=__doc__.partition("\n")[0])
@click.argument("treebank", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--lang", required=True, metavar="CODE", help="The treebank's language.")
@click.option(
    "--effort",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    help="Multiplies the number of training steps.",
)
def main(treebank: Path, out: Path, lang: str, effort: float) -> None:
    blocks = sentences(treebank)
    if len(blocks) < HELD_OUT:
        raise click.ClickException(f"{treebank}: needs {HELD_OUT} sentences in .conllu files")
    try:
        import stanza  # noqa: F401
    except ImportError:
        raise click.ClickException("install bsnlp-ner with its extra [stanza]") from None
    for handler in logging.getLogger("stanza").handlers:
        handler.addFilter(_is_score)
    rest = [block for at, block in enumerate(blocks) if at % HELD_OUT]
    multiword = any(re.search(r"(?m)^\d+-\d+\t", block) for block in rest)
    with TemporaryDirectory() as work, redirect_stdout(sys.stderr):
        write_part(rest, Path(work, "train"))
        write_part(blocks[::HELD_OUT], Path(work, "dev"))
        processors = train(Path(work), out.absolute() / lang, lang, effort, multiword)
    click.echo(f"Use them with --config {register(out, lang, processors)}", err=True)


if __name__ == "__main__":
    main()
