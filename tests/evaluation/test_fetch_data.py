import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts/fetch_data.py"))
TOPICS_2021, TILDE, UL_FRI = SCRIPT["TOPICS_2021"], SCRIPT["TILDE"], SCRIPT["UL_FRI"]


@pytest.fixture
def hub(tree, tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    repositories = {
        "SlavicNLP/SlavicNER": {
            **{n if "." in n else f"{n}/bg/a.tsv": "" for n in SCRIPT["SLAVICNER"]},
            "ner/covid-19/bg/a.tsv": "0|2|ЕС|ЕС|ORG|1\n3|5|Ес|Ес|ORG|1\n",
            "SPLIT_cross-topic_test.txt": "raw/other/bg/a.txt\nraw/brexit/bg/a.txt",
        },
        TILDE: {
            **{f"raw/{topic}/bg/a.txt": "\ufeff007\r\nbg\r\n" for topic in TOPICS_2021},
            **{f"annotations/{topic}/bg/a.out_1.out": "007\n" for topic in TOPICS_2021},
            "raw/us_election_2020/sl/sl-11.txt": "",
        },
        UL_FRI: {f"{SCRIPT['UL_FRI_RUN']}/{topic}/bg/a.csv.out": "7\n" for topic in TOPICS_2021},
    }
    commits = {}
    for name, files in repositories.items():
        git = ["git", "-C", tree(f"hub/{name}", files), "-c", "core.autocrlf=false"]
        git += ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        for command in ("init", "add .", "commit -m a", "rev-parse HEAD"):
            output = subprocess.check_output([*git, *command.split()], stderr=subprocess.DEVNULL)
        commits[name] = output.decode().strip()
    return (tmp_path / "hub").as_uri(), commits


def test_the_2021_set_is_laid_out_and_its_key_derived(hub, tmp_path):
    data = tmp_path / "data"
    assert SCRIPT["fetch"](data, ["bsnlp2021"], *hub) == []
    expected = {
        "slavicner/SPLIT_cross-topic_test.txt": "raw/brexit/bg/a.txt\n",
        "bsnlp2021/raw/covid-19/bg/a.txt": "\ufeff007\r\nbg\r\n",
        "bsnlp2021/gold/covid-19/bg/a.txt.out": "007\nЕс\tЕс\tORG\t1\n",
        "bsnlp2021/runs/tilde/covid-19/bg/a.txt_1.txt.out": "007\n",
        "bsnlp2021/runs/ul-fri/covid-19/bg/a.txt.out": "007\n",
    }
    assert {path: (data / path).read_bytes().decode() for path in expected} == expected
    assert not (data / "bsnlp2021/raw/us_election_2020/sl").exists()
    assert SCRIPT["fetch"](data, ["bsnlp2021"], f"{hub[0]}/gone", hub[1]) == []


def test_a_failure_is_named_and_leaves_nothing(hub, tmp_path):
    data = tmp_path / "data"
    faults = SCRIPT["fetch"](
        data, ["slavicner", "bsnlp2017"], hub[0], {**hub[1], "SlavicNLP/SlavicNER": "1" * 40}
    )
    assert ["SlavicNER" in faults[0], UL_FRI in faults[1]] == [True, True]
    assert list(data.iterdir()) == []


def test_the_derived_key_is_the_one_that_figures_are_reported_on(shared):
    gold = shared / "data/bsnlp2021/gold"
    files = {path.relative_to(gold).as_posix(): path.read_bytes() for path in gold.glob("*/*/*")}
    assert dict(SCRIPT["key_2021"](shared / "data")) == files
