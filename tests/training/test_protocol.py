"""`train CONFIG`."""

from pathlib import Path

import pytest

from bsnlp_ner import Document, InputError, Mention, Pipeline
from bsnlp_ner.training.config import read_config
from bsnlp_ner.training.corpora import task_documents


def slavicner(data, documents):
    for document in documents:
        rows = ("\t".join(map(str, mention[:6])) + "\n" for mention in document.mentions)
        for half, suffix, text in (("raw", "txt", document.text), ("ner", "tsv", "".join(rows))):
            path = data / f"slavicner/{half}/maps/{document.lang}/{document.id}.{suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")


def test_a_config_builds_all_that_tag_needs(cli, pipeline, examples, tmp_path):
    [story] = pipeline.run(pipeline.read(examples / "sl"), edition="2021")
    slavicner(tmp_path, [story])
    config = tmp_path / "maps.toml"
    config.write_text('languages = ["sl"]\ntopics = ["maps"]\n[tagger]\nmin_count = 1\n')
    assert cli("train", config, "--data", tmp_path, "--out", tmp_path / "models").exit_code == 0
    found = Pipeline.load(tmp_path / "models")(story.text, "sl").mentions
    assert ("Viktorja Marina", "Viktor Marin", "PER") in [mention[2:5] for mention in found]


def test_a_missing_corpus_is_named_before_training(cli, tmp_path):
    result = cli("train", "release", "--data", tmp_path, "--out", tmp_path / "models")
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1
    assert "slavicner/raw/brexit" in line
    assert not (tmp_path / "models").exists()


@pytest.mark.parametrize(
    ("protocol", "barred"),
    [("new-topic", ["covid", "us_election"]), ("cross-topic", ["topic_test"]), ("release", [])],
)
def test_no_protocol_reads_its_report_set(protocol, barred):
    config = read_config(Path(protocol))
    paths = " ".join(set(config.paths()) - set(config.held_out))
    for part in [*barred, "bsnlp20", "hr_set-ud-test", "wikigoldsk/test", "testset"]:
        assert part not in paths


def test_the_release_learns_no_adjectives_or_party_members(tmp_path):
    rows = [
        ("американский", "американский", "LOC", "GPE-USA"),
        ("демократы", "демократ", "ORG", "ORG-Democratic-Party"),
        ("брексит", "брексит", "EVT", "EVT-Brexit"),
        ("Минск", "Минск", "LOC", "GPE-Minsk"),
    ]
    text = " ".join(row[0] for row in rows)
    mentions = [Mention(text.index(row[0]), text.index(row[0]) + len(row[0]), *row) for row in rows]
    slavicner(tmp_path, [Document(text=text, lang="ru", id="1", mentions=tuple(mentions))])
    (tmp_path / "maps.toml").write_text('extends = "release"\ntopics = ["maps"]\n')
    [document] = task_documents(read_config(tmp_path / "maps.toml"), tmp_path, ["ru"])
    assert [mention.text for mention in document.mentions] == ["брексит", "Минск"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("topic = []", "unknown key 'topic'"),
        ("[tagger]\nc1 = -1", "c1 cannot be -1"),
        ("[tagger]\nwithout = ['colour']", "colour"),
        ("topics = [", "not valid TOML"),
        ("not_names = '('", "not_names"),
        ("[corpora]\nmine = { files = ['a'] }", "mine"),
        ("extends = 'faulty.toml'", "extends itself"),
    ],
)
def test_a_faulty_config_names_the_cause(tmp_path, text, cause):
    (tmp_path / "faulty.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_config(tmp_path / "faulty.toml")
