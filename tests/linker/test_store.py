import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from bsnlp_ner.cli import main
from bsnlp_ner.errors import InputError
from bsnlp_ner.linker import open_store
from bsnlp_ner.linker.store import list_entities


@pytest.fixture
def path(tmp_path):
    return tmp_path / "мои имена?.db"


@pytest.fixture
def run(link, path):
    def run(*lines):
        with open_store(path) as store:
            return link(*lines, store=store)

    return run


def test_tomorrows_names_get_todays_ids(run):
    run("ru PER Александр Вучич; ORG Белый дом; LOC Сербия")
    assert run("hr PER Aleksandar Vučić; ORG Bijela kuća; LOC Srbija", "cs PER Vučić") == [
        ["PERAleksandrVuchich", "ORGBelyiDom", "LOCSerbia"],
        ["PERAleksandrVuchich"],
    ]


def test_the_same_texts_change_nothing(run, path):
    day = "pl PER Donald Trump", "pl PER Trump; ORG Senat"
    ids = run(*day)
    run(*[f"pl PER Melania Trump; PER Trump; LOC USA; ORG Senat; ORG A{n}" for n in range(9)])
    before = path.read_bytes()
    assert run(*day) == ids
    assert path.read_bytes() == before


def test_an_id_is_never_given_to_another_entity(run):
    assert run("pl PER Trump") == [["PERTrump"]]
    assert run("pl PER Donald Trump; PER Trump") == [["PERTrump", "PERTrump"]]
    assert run("pl PER Melania Trump; PER Trump") == [2 * ["PERMelaniaTrump"]]
    assert run("pl ORG +++", "pl ORG ???") == [["ORG"], ["ORGx2"]]
    assert run("pl ORG ???; ORG ***") == [["ORGx2", "ORGx3"]]


def test_an_acronym_does_not_hand_its_id_to_another_long_name(run):
    first = run("pl ORG Polska Agencja Prasowa; ORG PAP")[0]
    second = run("pl ORG Partia Alfa Plus; ORG PAP")[0]
    assert first[0] == first[1] != second[0] == second[1]
    assert run("pl ORG PAP") == [first[:1]]
    assert run("pl ORG Partia Alfa Plus") == [second[:1]]


def test_two_entities_that_prove_to_be_one_keep_both_ids(run, path):
    run("pl ORG NFZ")
    second = "ORGNatsionalnyiFondZdorovia"
    assert run("ru ORG Национальный фонд здоровья") == [[second]]
    assert run("pl ORG Narodowy Fundusz Zdrowia; ORG NFZ") == [["ORGNFZ", "ORGNFZ"]]
    assert run("ru ORG Национальный фонд здоровья") == [[second]]
    assert run("ru ORG Национальный фонд здоровья; LOC Польша")[0][0] == "ORGNFZ"
    entity = list_entities(path)[0]
    assert (entity.id, entity.other_ids, entity.documents) == ("ORGNFZ", (second,), 4)


def test_a_given_id_takes_over_and_is_remembered(run, path):
    run("pl PER Jan Kowalski")
    assert run("pl PER Jan Kowalski = K-1") == [["K-1"]]
    assert run("ru PER Ян Ковальский") == [["K-1"]]
    assert run("cs PER Jan Kowalski = K-2") == [["K-2"]]
    ids = [(entity.id, entity.other_ids) for entity in list_entities(path)]
    assert ids == [("K-1", ("PERJanKowalski",)), ("K-2", ())]


def test_a_failed_run_writes_nothing(run, link, path):
    for _ in range(2):  # to a new store, and to one in use
        before = list_entities(path) if path.exists() else []
        with pytest.raises(KeyboardInterrupt), open_store(path) as store:
            link("pl PER Anna Nowak", store=store)
            raise KeyboardInterrupt
        assert list_entities(path) == before
        run("pl PER Jan Kowalski")
    assert list(path.parent.iterdir()) == [path]


def test_the_store_survives_a_kill_in_mid_write(run, path):
    run("pl PER Jan Kowalski")
    before, size = list_entities(path), path.stat().st_size
    script = """
import os, pathlib, sys
from bsnlp_ner.linker import open_store
with open_store(pathlib.Path(sys.argv[1])) as store:
    for number in range(5000):
        store.add_entity(str(number), "PER", "x" * 1000, listed=False, weight=1)
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.stat().st_size > size
    assert list_entities(path) == before


def test_a_second_writer_is_told_to_wait(path, monkeypatch):
    monkeypatch.setattr("bsnlp_ner.linker.store.WAIT", 0.05)
    with open_store(path), pytest.raises(InputError, match="another run"), open_store(path):
        pass


def refused(path, message):
    before = path.read_bytes()
    with pytest.raises(InputError, match=message), open_store(path):
        pass
    result = CliRunner().invoke(main, ["entities", str(path)])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"x", b"Jan Kowalski\tPER\n" * 99])
def test_another_file_is_refused(path, content):
    path.write_bytes(content)
    refused(path, "not an entity store")


def test_another_database_is_refused(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE entities (id)")
    refused(path, "not an entity store")


def test_a_newer_format_is_refused(run, path):
    run("pl LOC Polska")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    refused(path, "format 99")


def test_a_truncated_store_is_refused(run, path):
    run("pl LOC Polska")
    path.write_bytes(path.read_bytes()[:5000])
    refused(path, "damaged")


def test_entities_lists_json_and_a_table(run, path):
    run("pl LOC Polsce > Polska; LOC Polska", "ru LOC Польша; ORG Zła\x1b[2J")
    listed = json.loads(CliRunner().invoke(main, ["entities", str(path), "--json"]).stdout)
    assert listed[0] == {
        "id": "LOCPoland",
        "type": "LOC",
        "name": "Polska",
        "documents": 2,
        "other_ids": [],
        "names": {"pl": {"Polska": 1}, "ru": {"Польша": 1}},
    }
    assert CliRunner().invoke(main, ["entities", str(path)]).stdout.splitlines() == [
        "ID         TYPE  NAME        DOCUMENTS  NAMES",
        "LOCPoland  LOC   Polska      2          pl: Polska; ru: Польша",
        r"ORGZla2J   ORG   Zła\x1b[2J  1          ru: Zła\x1b[2J",
    ]
