import json
from dataclasses import replace
from itertools import combinations
from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation import evaluate, evaluate_all, score_spans, span_table
from bsnlp_ner.formats.jsonl import render_jsonl

POLISH = "1\nPolsce|Polska|LOC|e1\nTuska|Tusk|PER|e2\n"
CZECH = "1\nPolsku|Polsko|LOC|e1\nBabiš|Babiš|PER|e3\n"
GOLD = {"t/pl/a.out": POLISH, "t/cs/a.out": CZECH}
PERFECT = {"p": 1, "r": 1, "f": 1}


def scores(gold, system, metric="strict", **options):
    return evaluate_all(gold, [system], **options).as_json()["overall"][metric]["all"]["all"]


def marked(text, *names, **fields):
    mentions = [
        Mention(text.index(name), text.index(name) + len(name), name, name, type, name[0])
        for name, type in names
    ]
    return Document(text=text, mentions=tuple(mentions), **{"lang": "pl", **fields})


def test_a_missing_document_is_an_empty_answer_and_is_counted_aloud(tree, run):
    gold, system = tree("gold", GOLD), tree("out", {"t/pl/x": POLISH, "t/pl/y": "9\nshort\n"})
    result = run("evaluate", gold, system, "--json")
    assert json.loads(result.stdout)["overall"]["strict"]["all"]["all"]["r"] == 0.5
    assert "1 gold document missing" in result.stderr
    assert "1 document not in the gold" in result.stderr
    assert "1 line dropped" in result.stderr
    assert scores(gold, system, official=True) == PERFECT
    with pytest.warns(UserWarning):
        evaluate(gold, system)


@pytest.mark.parametrize(
    "saved",
    [
        CZECH.replace("|", "\t").encode("utf-8-sig"),
        CZECH.replace("|", "\t").encode("utf-16"),
        CZECH.replace("\n", "\r"),
        CZECH.replace("š", "s\u030c").replace("LOC", "loc\u00a0"),
    ],
)
def test_the_way_a_file_was_saved_does_not_count(tree, saved):
    system = tree("out", {"t/pl/a": POLISH, "t/cz/a": saved, "t/pl/.DS_Store": b"\0\xff"})
    assert scores(tree("gold", GOLD), system) == PERFECT


@pytest.mark.parametrize(
    "name, files",
    [
        ("out", {"pl/a": POLISH, "cs/b": CZECH}),
        ("out", {"pl/t/a": POLISH, "cs/t/b": CZECH}),
        ("out.zip", {"out/t/pl/a": POLISH, "out/t/cs/b": CZECH, "__MACOSX/._a": b"\0"}),
    ],
)
def test_trees_of_other_depths_pair(tree, name, files):
    gold, system = tree("gold", GOLD), tree(name, files)
    assert scores(gold, system, "link_cross") == scores(gold / "t", system) == PERFECT
    assert scores(gold / "t/pl", system) == scores(gold / "t/cs/a.out", system) == PERFECT


def test_a_spreadsheets_quotes_are_not_part_of_a_mention(tree):
    gold = tree("gold", {"a": '1\n"Wprost"|Wprost|PRO|1\n'})
    some = tree("some", {"a": '1|||\n"""Wprost"""|Wprost|PRO|1\n'})
    every = tree("every", {"a": '"1"\n"""Wprost"""|"Wprost"|"PRO"|"1"\n'})
    assert scores(gold, some) == scores(gold, every) == PERFECT
    assert scores(gold, tree("bare", {"a": "1\nWprost|Wprost|PRO|1\n"}))["f"] == 0


def test_a_flat_folder_pairs_equal_ids_by_file_name_or_says_it_cannot(tree):
    gold = tree("gold", {"pl/x.txt": POLISH, "cs/y.txt": CZECH})
    assert scores(gold, tree("out", {"x.txt.out": POLISH, "y.txt.out": CZECH})) == PERFECT
    with pytest.raises(InputError, match="may answer"):
        scores(gold, tree("other", {"z": POLISH}))


@pytest.mark.parametrize("official", [False, True])
def test_a_doubled_id_is_an_error(tree, official):
    with pytest.raises(InputError, match="same document ID '1'"):
        scores(tree("gold", GOLD), tree("out", {**GOLD, "t/pl/b": POLISH}), official=official)


def test_the_edition_follows_the_gold(tree):
    old = tree("old", {"t/pl/a": "\ufeff1\nbrexit|brexit|MISC|1\n"})
    new = tree("new", {"t/pl/a": "1\nBrexit|Brexit|EVT|1\n"})
    assert scores(old, new) == scores(new, old, edition="2017") == PERFECT
    assert scores(new, old)["f"] == 0
    assert "--edition 2017" in evaluate_all(new, [old]).notes[0]
    report = evaluate(old, new, official=True, edition="2017")
    assert report["overall"]["strict"]["pl"]["MISC"] == PERFECT


def test_normalisation_as_in_2017_counts_only_recognised_mentions(tree):
    gold = tree("gold", {"a": POLISH})
    system = tree("out", {"a": "1\nPolsce|Polska|LOC|1\nWisły|Wisła|LOC|2\n"})
    assert scores(gold, system, "normalization")["f"] == 0.5
    assert scores(gold, system, "normalization_2017") == PERFECT


def test_lines_without_an_id_are_not_linked_to_each_other(tree):
    gold = tree("gold", {"t/pl/a": "1\nUE|UE|ORG|1\nUnia|Unia|ORG|1\n"})
    system = tree("out", {"t/pl/a": "1\nUE|UE|ORG\nUnia|Unia|ORG\n"})
    assert scores(gold, system, "link_document")["f"] == 0
    assert scores(gold, system, "link_document", official=True) == PERFECT


def test_lower_case_forms_can_be_left_out(tree):
    gold = tree("gold", {"a": POLISH + "polski|polski|LOC|e1\n"})
    system = tree("out", {"a": POLISH + "demokraci|demokraci|ORG|9\n"})
    assert scores(gold, system, lower_case=False) == PERFECT
    with pytest.raises(InputError, match="lower-cased"):
        scores(tree("lower", {"a": POLISH.lower()}), system, lower_case=False)


ROWS = st.sets(st.tuples(st.sampled_from(["pl", "cs", "ru"]), *[st.sampled_from("abc")] * 2))


def lea(ours, theirs, across):
    """The definition, pair by pair."""

    def entities(rows):
        return [{row[:2] for row in rows if row[2] == entity} for entity in "abc"]

    found = total = 0
    for entity in entities(ours):
        links = [{a, b} for a, b in combinations(entity, 2) if not across or a[0] != b[0]]
        if links:
            kept = sum(any(link <= other for other in entities(theirs)) for link in links)
            found += log2(len(entity)) * kept / len(links)
            total += log2(len(entity))
    return found / total if total else 0


@given(ROWS, ROWS)
def test_linking_agrees_with_listing_every_pair(gold, system):
    def documents(rows):
        return [
            Document(
                text="",
                lang=lang,
                id="1",
                mentions=tuple(Mention(0, 0, f, f, "PER", e) for at, f, e in rows if at == lang),
            )
            for lang in ("pl", "cs", "ru")
        ]

    table = evaluate(documents(gold), documents(system))["overall"]
    polish = [{row for row in rows if row[0] == "pl"} for rows in (gold, system)]
    for metric, lang, sides in (
        ("link_cross", "all", (gold, system)),
        ("link_language", "pl", polish),
    ):
        got = table[metric].get(lang, {"all": {"p": 0, "r": 0}})["all"]
        assert got["r"] == pytest.approx(lea(*sides, lang == "all"), abs=1e-5)
        assert got["p"] == pytest.approx(lea(*sides[::-1], lang == "all"), abs=1e-5)


def test_spans_count_every_occurrence_of_a_split(tree, tmp_path):
    corpus = tree(
        "slavicner",
        {
            "raw/t/pl/a.txt": "Tytuł\nTusk i Tusk",
            "ner/t/pl/a.tsv": "6|10|Tusk|Tusk|PER|T\n13|17|Tusk|Tusk|PER|T\n",
            "raw/t/pl/b.txt": "Duda",
            "ner/t/pl/b.tsv": "0|4|Duda|Duda|PER|D\n",
            "SPLIT_test.txt": "raw/t/pl/a.txt\n",
        },
    )
    tagged = marked("Tytuł\r\nTusk i Tusk", ("Tusk", "PER"), id="77", path="t/pl/a.txt")
    (jsonl := tmp_path / "out.jsonl").write_text(render_jsonl(tagged), "utf-8")
    assert scores(corpus / "SPLIT_test.txt", jsonl) == PERFECT
    assert scores(corpus / "SPLIT_test.txt", jsonl, "span")["r"] == 0.5
    for gold in (corpus, corpus / "ner", corpus / "ner/t"):
        assert scores(gold, [tagged], "span")["r"] == 0.33333
    other = evaluate_all(corpus, [[replace(tagged, text="Inny tekst o Tusku")]])
    assert "span" not in other.as_json()["overall"]
    assert "no span scores" in other.notes[-1]


def test_span_scores_and_their_table():
    text = "Donald Tusk w Polsce"
    gold = marked(text, ("Donald Tusk", "PER"), ("Polsce", "LOC"))
    result = score_spans([gold], [marked(text, ("Tusk", "PER"), ("Polsce", "LOC"))], bootstrap=True)
    assert (result.f, result.by_type["LOC"]) == (0.5, PERFECT)
    assert result.interval == {"low": 0.5, "high": 0.5}
    rows = span_table({"before": result, "after": score_spans([gold], [gold])}).splitlines()
    assert rows[3].split() == ["all", "2", *["50.0"] * 3, *["100.0"] * 3]
    assert score_spans([], [], bootstrap=True).f == 0


def test_the_bootstrap_tells_a_large_difference_from_a_small_one():
    def system(right):
        names = [("Tusk", "PER" if n < right else "ORG") for n in range(400)]
        return [marked("Tusk", name, id=str(n)) for n, name in enumerate(names)]

    def against(right):
        report = evaluate_all(system(400), [system(200)], against=system(right)).as_json()
        return report["against"]["strict"]

    near, far = against(205), against(240)
    assert (near["significant"], far["significant"]) == (False, True)
    # The binomial's central 90 % is 0.5 give or take 1.645 * 0.025.
    assert near["interval"] == pytest.approx({"low": 0.459, "high": 0.541}, abs=0.01)
    assert far["difference"]["low"] < -0.1 < far["difference"]["high"] < 0


def test_mistakes_are_sorted_into_kinds(tree, run):
    def response(*names):
        return {"pl/a": "1\n" + "".join(f"{n[4:]}|x|{n[:3]}|1\n" for n in names)}

    gold = tree("gold", response("PER Donald Tusk", "ORG Sejm", "LOC Odra", "LOC Wisła"))
    one = tree("one", response("PER Tusk", "LOC Sejm", "LOC Odra", "PER Pan\x1b[2J"))
    two = tree("two", response("PER Donald Tusk"))
    report = json.loads(run("evaluate", gold, one, two, "--errors", "--json").stdout)
    errors = report["systems"][str(one)]["errors"]
    assert {kind: [(m["gold"], m["system"]) for m in errors[kind]] for kind in errors} == {
        "missed": [("Wisła", "")],
        "spurious": [("", "Pan\x1b[2J")],
        "wrong_type": [("Sejm", "Sejm")],
        "wrong_boundary": [("Donald Tusk", "Tusk")],
    }
    assert [m["gold"] for m in report["missed_by_all"]] == ["Sejm", "Wisła"]
    assert r"Pan\x1b[2J (PER)" in run("evaluate", gold, one, "--errors").stdout


def test_responses_need_a_system(tree, run):
    assert run("evaluate", tree("gold", GOLD)).exit_code == 2
