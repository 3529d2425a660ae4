import json

from bsnlp_ner.evaluation import evaluate_all


def test_official_scores_are_the_organisers_on_every_case(shared):
    cases = sorted((shared / "scoring/cases").glob("*/expected.json"))
    assert len(cases) == 16
    for case in cases:
        expected = json.loads(case.read_text("utf-8"))
        del expected["description"]
        result = evaluate_all(case.parent / "gold", [case.parent / "system"], official=True)
        assert result.as_json() == expected, case.parent.name


def test_column_scores_are_conllevals_to_the_letter(shared):
    folder = shared / "data/conll/conlleval-example"
    printed = evaluate_all(folder / "output.txt", []).as_text()
    assert printed.splitlines() == (folder / "result.txt").read_text("utf-8").splitlines()
