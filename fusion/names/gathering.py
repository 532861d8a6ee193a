"""Everything that a video says about names, in one spelling each."""

from dataclasses import dataclass, replace

from ...records import Cues, name_key
from ..config import FusionConfig
from ..probability import updated
from ..propagation.linking.cooccurrence import Sightings, find_sightings
from .attribution import Spoken, attribute
from .attribution.attribute import Disowning
from .caption_claims import place_captions
from .claims import Claim
from .speech_claims import speech_claims
from .spelling import respell
from .variants import agreed_spellings, other_spellings

# Factors on a spoken claim's odds, fitted on REPERE's development set. Someone who is captioned is known to take part.
# Any other name that another tool heard, and gave with a few words around it, is often misheard or only talked about.
CAPTIONED_TOO, NO_TRANSCRIPT = 3.0, 0.4


@dataclass(frozen=True, slots=True, eq=False)
class Gathered:
    cues: Cues
    """With their captions and mentions respelt."""
    claims: list[Claim]
    disownings: list[Disowning]
    other_spellings: dict[str, list[str]]
    """For a name, the readings and hearings of it that were passed over."""

    @property
    def sightings(self) -> Sightings:
        return find_sightings(self.cues, self.claims)


def gather(cues: Cues, fusion: FusionConfig) -> Gathered:
    def is_listed(name: str) -> bool:
        return fusion.name_list.find(name) is not None

    def spelt(name: str) -> str:
        return spellings.setdefault(name_key(name), name)

    def weighed(claim: Claim) -> Claim:
        otherwise = 1.0 if cues.words or claim.partial else NO_TRANSCRIPT
        ratio = CAPTIONED_TOO if name_key(claim.name) in spellings else otherwise
        return replace(claim, turns={turn: updated(p, ratio) for turn, p in claim.turns.items()})

    cues = respell(cues, fusion.name_list)
    spoken = attribute(cues, fusion.name_list, fusion.attribution) if fusion.attribution else Spoken()
    shown = place_captions(cues)
    spellings = agreed_spellings(cues, shown, is_listed)
    said = speech_claims(cues, spoken.attributions, lambda name: name_key(name) in spellings or is_listed(name))
    said = [weighed(claim) for claim in said]
    claims = [replace(claim, name=spelt(claim.name)) for claim in (*shown, *said)]
    disownings = [one._replace(name=name) for one in spoken.disownings if (name := spellings.get(name_key(one.name)))]
    return Gathered(cues, claims, disownings, other_spellings(cues, spellings))
