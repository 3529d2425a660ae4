"""Other taggers for the benchmark to time: `python scripts/peers.py natasha|xlm-r FILE...`."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_ENCODER = "FacebookAI/xlm-roberta-base"


def installed() -> dict[str, tuple[str, int]]:
    """Each peer's label, and how many documents it can get through in about a minute."""
    peers = {
        "natasha": ("natasha", "Natasha with base forms", 200),
        "xlm-r": ("transformers", "XLM-R-base, encoder only", 30),
    }
    return {name: (label, n) for name, (module, label, n) in peers.items() if find_spec(module)}


def natasha(texts: list[str]) -> None:
    import natasha

    embedding, vocabulary = natasha.NewsEmbedding(), natasha.MorphVocab()
    segmenter, tagger = natasha.Segmenter(), natasha.NewsNERTagger(embedding)
    morphology, syntax = natasha.NewsMorphTagger(embedding), natasha.NewsSyntaxParser(embedding)
    for text in texts:
        document = natasha.Doc(text)
        document.segment(segmenter)
        document.tag_morph(morphology)
        document.parse_syntax(syntax)
        document.tag_ner(tagger)
        for span in document.spans:
            span.normalize(vocabulary)


def xlm_r(texts: list[str]) -> None:
    """A fine-tuned tagger costs what its encoder does, so the pretrained one stands in."""
    import torch
    import transformers

    library: Any = transformers
    library.logging.set_verbosity_error()
    torch.set_num_threads(1)
    tokenizer = library.AutoTokenizer.from_pretrained(_ENCODER)
    model = library.AutoModel.from_pretrained(_ENCODER).eval()
    with torch.inference_mode():
        for text in texts:
            cut = tokenizer(text, max_length=256, truncation=True, return_overflowing_tokens=True)
            for pieces in cut["input_ids"]:
                model(torch.tensor([pieces]))


if __name__ == "__main__":
    run = {"natasha": natasha, "xlm-r": xlm_r}[sys.argv[1]]
    run([Path(name).read_text("utf-8") for name in sys.argv[2:]])
