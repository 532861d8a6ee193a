"""The caption model: which words of a line are the name that it introduces, or else what kind of line it is."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ...records.names.affixes import PARTICLES
from .. import WEIGHTS
from ..weights_file import WeightsFile
from .caption_words import FACTS, TRAITS, CaptionLexicon, describe, split_words, word_key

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
_MIN_LINKED_WORDS = 4
"""With fewer, a line without its links is as often a title: Maire de Brest."""
_MAX_SURNAME_FREQUENCY = 0.3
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


@cache
def caption_lexicon(folder: Path = WEIGHTS) -> CaptionLexicon:
    return CaptionLexicon(**WeightsFile.load(folder / LEXICON_FILE, {"traits": TRAITS}).arrays)


class CaptionModel:
    def __init__(self, lexicon: CaptionLexicon, network: "CaptionNetwork") -> None:
        self._lexicon, self._network = lexicon, network.eval()

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> Self:
        from .caption_network import CaptionNetwork  # torch, which reading the pictures does without

        network = CaptionNetwork()
        WeightsFile.load(folder / NETWORK_FILE, _HEADINGS).fill(network)
        return cls(caption_lexicon(folder), network)

    def save(self, folder: Path) -> None:
        WeightsFile(vars(self._lexicon), {"traits": TRAITS}).save(folder / LEXICON_FILE)
        halves = {name: weights.half().numpy() for name, weights in self._network.state_dict().items()}
        WeightsFile(halves, _HEADINGS).save(folder / NETWORK_FILE)

    def sense(self, text: str) -> LineSense:
        words = split_words(text)
        sense = self._sense(words)
        # A name with many particles is longer than the network's runs, so it is tried without them.
        kept = [position for position, word in enumerate(words) if word not in PARTICLES]
        is_linked = len(words) > len(kept) >= _MIN_LINKED_WORDS - bool({"i", "y"} & {*words})
        if is_linked and sense.name < 0.5 and all(words[position].istitle() for position in kept):
            bare = self._sense([words[position] for position in kept])
            if bare.name > 0.5 and len(bare.name_words) == len(kept):
                return replace(bare, words=sense.words, name_words=range(kept[0], kept[-1] + 1))
        return replace(sense, name_words=range(sense.name_words.start, len(words))) if self._runs_on(sense) else sense

    def _runs_on(self, sense: LineSense) -> bool:
        """Whether one last word is a second surname: nothing sets it off, and it is no everyday word or place."""
        if len(sense.name_words) < 2 or sense.name_words.stop != len(sense.words) - 1:
            return False
        before, last = sense.words[-2:]
        is_alike = (
            (before + last).isalpha()
            and len(last) > 4
            and (before.isupper(), last[0].isupper()) == (last.isupper(), True)
        )
        traits = dict(zip(TRAITS, self._lexicon.traits([word_key(last)])[0].tolist(), strict=True))
        is_rare = max(traits["english"], traits["french"], traits["place"]) <= _MAX_SURNAME_FREQUENCY
        return is_alike and is_rare and (not traits["job"] or len(sense.name_words) > 2)

    def _sense(self, words: list[str]) -> LineSense:
        if not words:
            return LineSense((), range(0), name=0.0, title=0.0, place=0.0, sentence=0.0, label=1.0)
        rows, facts = describe(words[:MAX_WORDS], self._lexicon)
        shares = self._network.shares(rows, facts)
        first, last = divmod(int(np.argmax(shares[len(KINDS) :])), len(rows))
        kinds = dict(zip(KINDS, shares, strict=False))
        return LineSense(tuple(words), range(first, last + 1), sum(shares[len(KINDS) :]), **kinds)


caption_model = cache(CaptionModel.load)
"""The shipped one."""
