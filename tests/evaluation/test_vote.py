from bsnlp_ner.evaluation.voting import search


def test_responses_vote_on_forms_types_and_bases(tree, run, tmp_path):
    a = tree("a", {"t/pl/x.out": "1\nTuska|Tuska|ORG|a1\nPan|Pan|PER|a2\n"})
    b = tree("b.zip", {"t/pl/y": "1\nTUSKA|Tusk|PER|b1\nTusk|Tusk|PER|b1\nUE|UE|EVT|a1\n"})
    c = tree("c", {"pl/z": "1\nTuska|Tusk|PER|7\nTusk|Tusk|PER|7\nUE|UE|MISC|8\n", "pl/w": "2\n"})
    result = run("vote", a, b, c, "--out", tmp_path / "out")
    assert (tmp_path / "out/t/pl/x.out").read_text("utf-8") == (
        "1\nTuska\tTusk\tPER\ta1\nTusk\tTusk\tPER\ta1\nUE\tUE\tMISC\tS2xa1\n"
    )
    assert "1 document missing" in result.stderr


def test_the_search_drops_systems_that_spoil_the_vote(tree, run, tmp_path):
    def system(name, forms):
        return tree(name, {"pl/a": "1\n" + "".join(f"{f}|{f}|PER|{f}\n" for f in forms)})

    systems = [system(f"s{n}", forms) for n, forms in enumerate(["XY", "XY", "AB", "BC", "AC"])]
    result = run("vote", *systems, "--dev-gold", system("gold", "ABC"), "--out", tmp_path / "out")
    assert result.stdout.splitlines()[1].split() == ["3", "4", "5", "100.00"]
    assert (tmp_path / "out/pl/a").read_text("utf-8").count("PER") == 3


def test_the_search_also_removes():
    good = {(0,): 1, (0, 1): 2, (0, 1, 2): 3, (0, 1, 2, 3): 4, (0, 1, 2, 3, 4): 5, (1, 2, 3, 4): 6}
    tried = search(16, lambda subset: good.get(subset, 0))
    assert next(iter(tried)) == (1, 2, 3, 4)
    assert len(tried) < 2000


def test_columns_vote_by_token_across_schemes(tree, run, tmp_path):
    def columns(labels):
        rows = zip(["Jan", "Hus", "Brno"], labels.split(), strict=True)
        return "".join(f"{word} X {label}\n" for word, label in rows)

    labels = {"a": "O O B-LOC", "b": "I-PER I-PER O", "c": "B-PER L-PER U-LOC", "gold": "O O B-LOC"}
    folder, out = tree("in", {name: columns(labels[name]) for name in labels}), tmp_path / "out"
    systems = [folder / name for name in "abc"]
    run("vote", *systems, "--out", out)
    assert out.read_text("utf-8") == columns("B-PER I-PER B-LOC")
    dev = [word for system in systems for word in ("--dev", system)]
    run("vote", *systems, "--dev-gold", folder / "gold", *dev, "--out", out)
    assert out.read_text("utf-8") == columns("O O B-LOC")


def test_nothing_is_written_over_an_input_or_outside_the_output(tree, run, tmp_path):
    a, b = tree("a", {"x": "1\n"}), tree("b.zip", {"t/../../pl/x": "2\n"})
    assert "overlaps the input" in run("vote", a, b, "--out", a).stderr
    assert run("vote", b, tree("c.zip", {"/x": "3\n"}), "--out", tmp_path / "out").exit_code == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b.zip", "c.zip"]
