"""What fusion needs besides the cues."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ..models.mentions.attribution import AttributionModel
from ..models.propagation import PropagationModel
from ..records.names.name_list import NameList

if TYPE_CHECKING:
    from ..models.roles.role_model import RoleModel

Start = Literal["direct", "one-to-one", "tf-idf", "clustering"]

MIN_CONFIDENCE = 0.5
"""A name is given only when it is likelier right than wrong."""


@dataclass(frozen=True, slots=True, eq=False)
class FusionConfig:
    """Leaving a model or a step out shows what it adds."""

    roles: "RoleModel"
    attribution: AttributionModel | None = None
    """Without it, names said aloud name nobody."""
    propagation: PropagationModel | None = None
    """Without it, the strategies' own probabilities are final."""
    name_list: NameList = field(default_factory=NameList)
    start: Start = "clustering"
    """The strategy that first spreads the names: one of the three rules, or constrained clustering."""
    min_confidence: float = MIN_CONFIDENCE

    def settings(self) -> dict[str, str | float | bool | None]:
        """As a result records them."""
        return {
            "strategy": self.start,
            "spoken_names": self.attribution is not None,
            "learnt_fusion": self.propagation is not None,
            "min_confidence": self.min_confidence,
            "names": bool(self.name_list.people),
        }
