"""`train` on the user's own data."""

import itertools

import pytest

from bsnlp_ner import Pipeline
from bsnlp_ner.pack import Pack

FRAMES = [
    "Lekarz przepisał {drug} i odesłał go do {town} .",
    "W aptece zabrakło leku {drug} , pisze {person} .",
    "{person} bierze {drug} od roku .",
]
DRUGS = ["aspirol", "betamol", "cefalol", "dormitol", "efedrol", "fenol", "gastrol"]
PEOPLE = ["Nowak", "Kowalska", "Zieliński", "Mazur"]
TOWNS = ["Krakowa", "Radomia", "Opola"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    lines = []
    for drug, person, town in itertools.product(DRUGS, PEOPLE, TOWNS):
        slots = {
            "{drug}": f"{drug} B-DRUG",
            "{person}": f"{person} B-PER",
            "{town}": f"{town} B-LOC",
        }
        lines += ["-DOCSTART- O", ""]
        for frame in FRAMES:
            lines += [*(slots.get(word, f"{word} O") for word in frame.split()), ""]
    path = tmp_path_factory.mktemp("corpus") / "drugs.conll"
    path.write_text("\n".join(lines), "utf-8")
    return path


def names(models, text, lang="pl"):
    return [(m.text, m.type) for m in Pipeline.load(models)(text, lang).mentions]


@pytest.mark.parametrize("how", [[], ["--from-scratch"]])
def test_the_users_own_category_is_learned(cli, corpus, tmp_path, how):
    result = cli("train", "--corpus", corpus, "--lang", "pl", "--out", tmp_path, *how)
    assert result.exit_code == 0
    assert "DRUG" in result.stdout
    assert ("before" in result.stdout) == (not how)
    assert names(tmp_path, "Mazur bierze hepatol od roku.") == [
        ("Mazur", "PER"),
        ("hepatol", "DRUG"),
    ]
    assert names(tmp_path, "Byl v Praze.", "cs") == [("Praze", "LOC")]  # by the shipped model


def test_training_is_repeatable(cli, corpus, tmp_path):
    for out in "ab":
        cli("train", "--corpus", corpus, "--lang", "pl", "--out", tmp_path / out)
    assert Pack(tmp_path / "a").checksum == Pack(tmp_path / "b").checksum


def test_the_baseline_knows_only_the_training_names(cli, corpus, tmp_path):
    cli("train", "--corpus", corpus, "--lang", "pl", "--out", tmp_path, "--baseline")
    assert names(tmp_path, "Nowak i Wójcik biorą fenol.") == [("Nowak", "PER"), ("fenol", "DRUG")]


def test_base_forms_and_ids_are_learned_from_responses(cli, tmp_path):
    for half in ("raw", "gold"):
        (tmp_path / half).mkdir()
    for at in range(6):
        (tmp_path / f"raw/{at}.txt").write_text(
            f"{at}\npl\n\n\n\nByłem w Zxylach {at} razy.", "utf-8"
        )
        key = f"{at}\nzxylach\tZxylowo\tLOC\tGPE-7\nGdyni\tGdynia\tLOC\tGPE-8\n"
        (tmp_path / f"gold/{at}.out").write_text(key, "utf-8")
    result = cli("train", "--corpus", tmp_path, "--lang", "pl", "--out", tmp_path / "models")
    assert "6 more were not found" in result.stderr
    [mention] = Pipeline.load(tmp_path / "models")("Mieszkam w Zxylach.", "pl").mentions
    assert mention[3:6] == ("Zxylowo", "LOC", "GPE7")


@pytest.mark.parametrize("raw", [False, True])
def test_a_language_file_is_enough_for_a_new_language(cli, tmp_path, raw):
    text = "Predsjednik je jučer u Sarajevu razgovarao s Amirom Hadžićem."
    (tmp_path / "bs.toml").write_text('code = "bs"\ndictionary = "hbs"\nrelated = ["hr"]\n')
    (tmp_path / "raw.txt").write_text(f"{text}\n\n" * 20, "utf-8")
    options = ["--language-file", tmp_path / "bs.toml", *["--raw", tmp_path / "raw.txt"] * raw]
    assert cli("train", "--lang", "bs", "--out", tmp_path / "bs", *options).exit_code == 0
    mentions = Pipeline.load(tmp_path / "bs")(text, "bs").mentions
    assert [(m.base, m.type) for m in mentions] == [("Sarajevo", "LOC"), ("Amir Hadžić", "PER")]


def test_a_new_language_links_by_its_relatives_tables(cli, tmp_path):
    (tmp_path / "bs.toml").write_text('code = "bs"\ndictionary = "hbs"\nrelated = ["hr"]\n')
    cli("train", "--lang", "bs", "--out", tmp_path / "bs", "--language-file", tmp_path / "bs.toml")
    [mention] = Pipeline.load(tmp_path / "bs")("Čekaju odluku Europske komisije.", "bs").mentions
    assert mention.entity == "ORGEuropeanCommission"


def test_an_unknown_dictionary_is_named(cli, tmp_path):
    (tmp_path / "bs.toml").write_text('code = "bs"\ndictionary = "bs"\nrelated = ["hr"]\n')
    options = "--out", tmp_path / "bs", "--language-file", tmp_path / "bs.toml"
    assert "no dictionary 'bs'" in cli("train", "--lang", "bs", *options).stderr


def test_a_category_spelt_two_ways_is_refused(cli, corpus, tmp_path):
    slip = tmp_path / "slip.conll"
    slip.write_text(corpus.read_text("utf-8").replace("B-PER", "B-per", 1), "utf-8")
    result = cli("train", "--lang", "pl", "--out", tmp_path / "models", "--corpus", slip)
    assert "the categories per and PER" in result.stderr


def test_a_failed_or_interrupted_run_leaves_the_model(cli, corpus, tmp_path, monkeypatch):
    call = "train", "--lang", "pl", "--out", tmp_path / "models", "--corpus"
    cli(*call, corpus, "--baseline")
    before = sorted(tmp_path.rglob("*")), Pack(tmp_path / "models").checksum
    faulty = corpus.with_name("faulty.conll")
    faulty.write_text(corpus.read_text("utf-8").replace("Nowak B-PER", "Nowak", 1), "utf-8")
    assert "faulty.conll:20: " in cli(*call, faulty).stderr

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("pathlib.Path.write_text", interrupt)  # the manifest, which comes last
    assert cli(*call, corpus).exit_code == 1
    assert (sorted(tmp_path.rglob("*")), Pack(tmp_path / "models").checksum) == before
