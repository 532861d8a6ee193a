"""The caption model: which words of a line are the name that it introduces, or else what kind of line it is."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from .. import WEIGHTS
from ..weights_file import WeightsFile
from .caption_words import FACTS, TRAITS, CaptionLexicon, describe, split_words

if TYPE_CHECKING:
    from .caption_network import CaptionNetwork

LEXICON_FILE = "caption_lexicon.safetensors"
NETWORK_FILE = "caption_network.safetensors"

KINDS = ("title", "place", "sentence", "label")
"""What a line without a caption's name can be. A headline is a sentence; a logo or a show's name is a label."""
MAX_WORDS = 14
"""The words of a line that are read. A name and its title seldom take more."""
MAX_NAME_WORDS = 6
"""As in Maria de los Angeles van Dijk."""
_HEADINGS = {"facts": FACTS, "kinds": KINDS}


@dataclass(frozen=True, slots=True)
class LineSense:
    """What a line says. The five probabilities add up to one."""

    words: tuple[str, ...]
    name_words: range
    """The likeliest name, if the line has one."""
    name: float
    title: float
    place: float
    sentence: float
    label: float


class CaptionModel:
    def __init__(self, lexicon: CaptionLexicon, network: "CaptionNetwork") -> None:
        self._lexicon, self._network = lexicon, network.eval()

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> Self:
        from .caption_network import CaptionNetwork  # torch, which reading the pictures does without

        lexicon = CaptionLexicon(**WeightsFile.load(folder / LEXICON_FILE, {"traits": TRAITS}).arrays)
        network = CaptionNetwork()
        WeightsFile.load(folder / NETWORK_FILE, _HEADINGS).fill(network)
        return cls(lexicon, network)

    def save(self, folder: Path) -> None:
        WeightsFile(vars(self._lexicon), {"traits": TRAITS}).save(folder / LEXICON_FILE)
        halves = {name: weights.half().numpy() for name, weights in self._network.state_dict().items()}
        WeightsFile(halves, _HEADINGS).save(folder / NETWORK_FILE)

    def sense(self, text: str) -> LineSense:
        words = split_words(text)
        if not words:
            return LineSense((), range(0), name=0.0, title=0.0, place=0.0, sentence=0.0, label=1.0)
        rows, facts = describe(words[:MAX_WORDS], self._lexicon)
        shares = self._network.shares(rows, facts)
        first, last = divmod(int(np.argmax(shares[len(KINDS) :])), len(rows))
        kinds = dict(zip(KINDS, shares, strict=False))
        return LineSense(tuple(words), range(first, last + 1), sum(shares[len(KINDS) :]), **kinds)
