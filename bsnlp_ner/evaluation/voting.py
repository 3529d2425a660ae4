"""A majority vote over several systems, and the search for those that vote best together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bsnlp_ner.document import Edition, category
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation import columns
from bsnlp_ner.evaluation.answers import Answer, read_answers
from bsnlp_ner.evaluation.pairing import match, note, pair, read_key, refuse_doubles
from bsnlp_ner.evaluation.scores import figures
from bsnlp_ner.evaluation.spans import unit_counts
from bsnlp_ner.formats import conll
from bsnlp_ner.formats.response import Line, render_lines, stand_in_id
from bsnlp_ner.formats.staging import whole_file, whole_folder

_BEAM = 9

Subset = tuple[int, ...]  # of the systems, in the order that settles ties


@dataclass(frozen=True)
class Vote:
    """`voters` are in the order that settled ties. `tried` has each subset's development F1."""

    voters: list[Path]
    tried: dict[Subset, float]
    notes: list[str]


def _majority[Choice](choices: Sequence[Choice]) -> Choice:
    """The commonest choice; of equally common ones, the first."""
    return max(choices, key=choices.count)


def search(systems: int, score: Callable[[Subset], float]) -> dict[Subset, float]:
    """Start from no system, and add or remove one at a time. The best subset comes first.

    A beam carries the search over pairs, whose vote is seldom better than their better half's.
    """
    tried: dict[Subset, float] = {(system,): score((system,)) for system in range(systems)}
    ranked = sorted(range(systems), key=lambda system: -tried[system,])
    expanded: set[Subset] = set()
    while True:
        tried = dict(sorted(tried.items(), key=lambda item: (-item[1], len(item[0]))))
        fresh = [subset for subset in list(tried)[:_BEAM] if subset not in expanded]
        if not fresh:
            return tried
        expanded.update(fresh)
        # A second step finds the trio even when more than a beam of subsets ties with its pair.
        steps = [{a} for a in ranked] + [{a, b} for a in ranked[:_BEAM] for b in ranked[:_BEAM]]
        for subset in fresh:
            for step in steps if subset == next(iter(tried)) else steps[:systems]:
                near = tuple(system for system in ranked if (system in subset) != (system in step))
                if near and near not in tried:
                    tried[near] = score(near)


def _label_ballots(systems: Sequence[columns.Labelling]) -> list[list[tuple[str, ...]]]:
    """Each token's labels, all in IOB2 so that schemes can be mixed."""
    labels = [
        map(conll.iob2, system.chunks, map(len, system.labels), strict=True) for system in systems
    ]
    return [list(zip(*sentence, strict=True)) for sentence in zip(*labels, strict=True)]


def _voted_chunks(ballots: list[list[tuple[str, ...]]], subset: Subset) -> list[list[conll.Chunk]]:
    winner = cache(lambda ballot: _majority([ballot[system] for system in subset]))
    return [conll.chunks(list(map(winner, sentence))) for sentence in ballots]


def _column_scorer(gold: Path, paths: Sequence[Path]) -> Callable[[Subset], float]:
    key = columns.read_gold(gold)
    ballots = _label_ballots([columns.align(columns.read_system(path), key) for path in paths])
    names = key.chunks

    def score(subset: Subset) -> float:
        units = list(zip(names, _voted_chunks(ballots, subset), strict=True))
        return figures(unit_counts(units).sum(axis=0))["f"]

    return score


def _vote_columns(paths: Sequence[Path], output: Path) -> None:
    first = columns.read_system(paths[0])
    others = [columns.align(columns.read_system(path), first) for path in paths[1:]]
    voted = _voted_chunks(_label_ballots([first, *others]), tuple(range(len(paths))))
    sentences = map(conll.iob2, voted, map(len, first.labels), strict=True)
    with whole_file(output) as file:
        for index, source in enumerate(first.files):
            labels = [label for _ in source.sentences for label in next(sentences)]
            text = conll.add_column(source, labels, instead_of=conll.answer_column(source))
            file.write(b"\n" * (index > 0) + text.encode())


def _by_form(answer: Answer) -> dict[str, list[Line]]:
    forms = defaultdict(list)
    for line in answer.lines:
        forms[line.form.lower()].append(line)
    return dict(forms)


def _types(lines: Iterable[Line]) -> frozenset[str]:
    return frozenset(line.type for line in lines)


def _voted_types(ballot: Sequence[frozenset[str]]) -> frozenset[str]:
    """First whether the form is a name at all, then, among those who say so, of which type."""
    if not ballot or not _majority([bool(types) for types in ballot]):
        return frozenset()
    return _majority([types for types in ballot if types])


def _response_scorer(
    gold: Path, paths: Sequence[Path], edition: Edition | None, notes: list[str]
) -> Callable[[Subset], float]:
    key = read_key(gold, edition=edition)
    pairings = [pair(key, path) for path in paths]
    for pairing in pairings:
        if not any(answer for _, answer in pairing.pairs):
            raise InputError(
                f"{pairing.name}: answers no document of {gold}; name its --dev output"
            )
        missing = [ours.path for ours, answer in pairing.pairs if not answer]
        notes += note(pairing.name, missing, "development document(s)", "missing")
    # Most forms get one of a few ballots, so each distinct ballot is counted once.
    ballots: Counter[tuple[frozenset[str], tuple[frozenset[str] | None, ...]]] = Counter()
    for pairs in zip(*(pairing.pairs for pairing in pairings), strict=True):
        right = _by_form(pairs[0].gold)
        said = [_by_form(answer) if answer else None for _, answer in pairs]
        for form in set(right).union(*filter(None, said)):
            ballot = tuple(None if forms is None else _types(forms.get(form, ())) for forms in said)
            ballots[_types(right.get(form, ())), ballot] += 1

    def score(subset: Subset) -> float:
        correct = wanted = found = 0
        for (types, ballot), count in ballots.items():
            voted = _voted_types([v for system in subset if (v := ballot[system]) is not None])
            correct += count * len(types & voted)
            wanted += count * len(types)
            found += count * len(voted)
        return figures((correct, wanted, correct, found))["f"]

    return score


Ballot = dict[int, dict[str, list[Line]]]  # for one document: system, lower-cased form, its lines


def _gather(
    paths: Sequence[Path], edition: Edition | None, notes: list[str]
) -> list[tuple[Answer, Ballot]]:
    systems = [read_answers(path) for path in paths]
    misc = [any(line.type == "MISC" for a in answers for line in a.lines) for answers in systems]
    if edition == "2021" and any(misc):
        raise InputError(f"{paths[misc.index(True)]}: has MISC, so the vote needs --edition 2017")
    called = edition or ("2017" if any(misc) else "2021")
    documents: list[tuple[Answer, Ballot]] = []
    for system, (path, answers) in enumerate(zip(paths, systems, strict=True)):
        if not answers:
            raise InputError(f"{path}: holds no responses")
        refuse_doubles(answers, str(path), official=False)
        notes += note(str(path), [p for a in answers for p in a.dropped], "line(s)", "dropped")
        places = match([answer for answer, _ in documents], answers, str(path))
        for answer, place in zip(answers, places, strict=True):
            if place is None:
                place = len(documents)
                documents.append((answer, {}))
            lines = [line._replace(type=category(line.type, called)) for line in answer.lines]
            documents[place][1][system] = _by_form(replace(answer, lines=lines))
    for system, path in enumerate(paths):
        missing = [answer.path for answer, ballot in documents if system not in ballot]
        notes += note(str(path), missing, "document(s)", "missing, left to the others' vote")
    return documents


def _entity_names(documents: list[tuple[Answer, Ballot]]) -> Callable[[str, int, Line], str]:
    """Systems' IDs cannot be compared, so each becomes the first system's for the same forms."""
    shared: dict[tuple[str, int, str], Counter[str]] = defaultdict(Counter)
    for answer, ballot in documents:
        first = ballot.get(0, {})
        for system, forms in ballot.items():
            for form in forms:
                if system and form in first:
                    shared[answer.topic, system, forms[form][0].entity][first[form][0].entity] += 1

    def name(topic: str, system: int, line: Line) -> str:
        if not line.entity:
            return stand_in_id(line.base)
        if not system:
            return line.entity
        known = shared.get((topic, system, line.entity))
        return (known and known.most_common(1)[0][0]) or f"S{system + 1}x{line.entity}"

    return name


def _voted_lines(
    topic: str, ballot: Ballot, name: Callable[[str, int, Line], str]
) -> Iterator[Line]:
    for form in dict.fromkeys(form for forms in ballot.values() for form in forms):
        said = {system: forms.get(form, []) for system, forms in ballot.items()}
        speaker = next(system for system in said if said[system])
        bases = [lines[0].base or lines[0].form for lines in said.values() if lines]
        folded = [base.lower() for base in bases]
        base = bases[folded.index(_majority(folded))]
        for type in sorted(_voted_types([_types(lines) for lines in said.values()])):
            own = [line for line in said[speaker] if line.type == type] or said[speaker][:1]
            for entity in dict.fromkeys(name(topic, speaker, line) for line in own):
                yield Line(own[0].form, base, type, entity)


def _vote_responses(documents: list[tuple[Answer, Ballot]], output: Path) -> None:
    name = _entity_names(documents)
    with whole_folder(output) as draft:
        for answer, ballot in documents:
            path = answer.path or answer.id
            file = draft / (f"{path}.out" if answer.document else path)
            if not file.resolve().is_relative_to(draft.resolve()):
                raise InputError(f"{path}: a document's path must stay in {output}")
            if file.exists():
                raise InputError(f"{path}: two systems give this file different document IDs")
            file.parent.mkdir(parents=True, exist_ok=True)
            lines = _voted_lines(answer.topic, ballot, name)
            file.write_bytes(render_lines(answer.id or "-", lines).encode())


def vote(
    systems: Sequence[Path],
    output: Path,
    *,
    dev_gold: Path | None = None,
    dev: Sequence[Path] = (),
    edition: Edition | None = None,
) -> Vote:
    """Write the systems' vote. Given `dev_gold`, only the subset that does best on it votes.

    `dev` holds the same systems' development output, if `systems` do not hold that too.
    """
    for path in [*systems, *dev, *filter(None, [dev_gold])]:
        ours, theirs = output.resolve(), path.resolve()
        if ours.is_relative_to(theirs) or theirs.is_relative_to(ours):
            raise InputError(f"{output}: overlaps the input {path}; name another place")
    kinds = [columns.is_columns(path) for path in [*systems, *dev]]
    if len(set(kinds)) > 1:
        raise InputError(f"{[*systems, *dev][kinds.index(True)]}: a column file among responses")
    notes: list[str] = []
    voters, tried = list(systems), {}
    if dev_gold:
        tried = search(
            len(systems),
            _column_scorer(dev_gold, dev or systems)
            if kinds[0]
            else _response_scorer(dev_gold, dev or systems, edition, notes),
        )
        voters = [systems[system] for system in next(iter(tried))]
    if kinds[0]:
        _vote_columns(voters, output)
    else:
        _vote_responses(_gather(voters, edition, notes), output)
    return Vote(voters, tried, notes)
