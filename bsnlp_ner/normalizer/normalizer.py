"""The base forms of one language's names."""

from collections.abc import Mapping, Sequence

from bsnlp_ner.document import Name
from bsnlp_ner.language import Language
from bsnlp_ner.normalizer.features import STEPS
from bsnlp_ner.normalizer.lattice import Lattice, Phrase, step_potentials, telling_word
from bsnlp_ner.normalizer.model import read_model
from bsnlp_ner.normalizer.readings import Reader
from bsnlp_ner.normalizer.spelling import fold, plain, respell, respell_name, split, unquoted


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
                phrase = Phrase(parts, name.type, telling_word(before, self._reader))
                phrases.append((-len(parts), name, phrase))
        if not phrases:
            return bases
        phrases.sort()
        lattice = Lattice([phrase for _, _, phrase in phrases], self._reader)
        marginals = lattice.marginals(lattice.potentials(self._model.weights), self._steps)
        chosen = zip(lattice.words, lattice.best(marginals), strict=True)
        for _, name, phrase in phrases:
            parts = phrase.parts
            for at, (word, best) in zip(range(1, len(parts), 2), chosen, strict=False):
                if best:
                    parts[at] = respell(parts[at], word.bases[best])
            bases[name] = "".join(parts)
        return bases
