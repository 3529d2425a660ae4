"""The base forms of one language's names."""

from collections.abc import Iterator, Mapping, Sequence

from bsnlp_ner.document import Name
from bsnlp_ner.language import Language
from bsnlp_ner.normalizer import evidence
from bsnlp_ner.normalizer.features import STEPS
from bsnlp_ner.normalizer.lattice import Lattice, Phrase, step_potentials, telling_word
from bsnlp_ner.normalizer.model import read_model
from bsnlp_ner.normalizer.readings import Reader
from bsnlp_ner.normalizer.spelling import (
    QUOTES,
    fold,
    plain,
    respell,
    respell_name,
    split,
    unquoted,
)

# Words are chosen one by one. Favouring the likeliest paths keeps them in agreement.
SHARP = 1.5
ROUNDS = 3  # of names informing each other


class Normalizer:
    """`files` are those of a model folder, by their names in it."""

    def __init__(self, files: Mapping[str, bytes], language: Language) -> None:
        self._model = read_model(files, language.code)
        self._reader = Reader(language, self._model)
        self._steps = step_potentials(self._model.weights[STEPS])

    def bases(
        self,
        names: Mapping[Name, Mapping[str, int]],
        *,
        analyses: Mapping[Name, Sequence[tuple[str, str]]] | None = None,
    ) -> dict[Name, str]:
        """The base form of each name, given how often each lower-cased word came before it."""
        bases: dict[Name, str] = {}
        phrases: list[tuple[int, Name, Phrase]] = []
        for name, before in names.items():
            text = unquoted(plain(name.text))
            remembered = self._model.memory.get(name.type, {}).get(fold(text))
            if remembered is not None:
                bases[name] = respell_name(text, remembered) if remembered else text
                continue
            bases[name] = text or name.text
            parts = split(text, self._reader.endings)
            if len(parts) > 1:
                analysis = _by_word(parts, analyses.get(name, ())) if analyses else ()
                phrase = Phrase(parts, name.type, telling_word(before, self._reader), analysis)
                phrases.append((-len(parts), name, phrase))
        if phrases:
            phrases.sort()
            found = self._work_out([phrase for _, _, phrase in phrases])
            bases.update(zip([name for _, name, _ in phrases], found, strict=True))
        return bases

    def possible_bases(self, word: str) -> set[str]:
        """All that a word may be a form of, however unlikely, in lower case."""
        return set(self._reader.candidates(word).bases)

    def _work_out(self, phrases: list[Phrase]) -> Iterator[str]:
        lattice = Lattice(phrases, self._reader)
        potentials = lattice.potentials(self._model.weights)
        if any(phrase.analysis for phrase in phrases):
            potentials *= evidence.from_parser(lattice, phrases, self._reader)
        marginals = lattice.marginals(potentials, self._steps)
        for _ in range(ROUNDS if len(phrases) > 1 else 1):
            factors = evidence.from_other_names(lattice, marginals) if len(phrases) > 1 else 1
            marginals = lattice.marginals((potentials * factors) ** SHARP, self._steps**SHARP)
        chosen = zip(lattice.words, lattice.best(marginals), strict=True)
        for parts, *_ in phrases:
            for at, (word, best) in zip(range(1, len(parts), 2), chosen, strict=False):
                if best:
                    parts[at] = respell(parts[at], word.bases[best])
            yield "".join(parts)


def _by_word(parts: list[str], analysis: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The analysis of each of our words, from that of each stretch between spaces."""
    if not analysis:
        return []
    found, at = [], 0
    for gap, after in zip(parts[:-1:2], parts[2::2], strict=True):
        at += gap.count(" ")
        lemma, case = analysis[at] if at < len(analysis) else ("", "")
        whole = "-" not in (gap, after)
        found.append((lemma.strip(QUOTES) if whole else "", case))
    return found
