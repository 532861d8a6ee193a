"""Loading what fusion needs, for cues from videos and from other tools alike."""

from collections.abc import Collection
from pathlib import Path

from ..formats.name_list import read_name_list
from ..fusion.config import FusionConfig
from ..fusion.roles import checked
from ..models.mentions.attribution import AttributionModel
from ..models.propagation import PropagationModel
from ..models.roles.role_model import RoleModel
from ..records.files import AnyPath
from ..records.names.name_list import NameList
from .choices import Strategy


def load_fusion(
    names: AnyPath | None = None,
    role_model: AnyPath | None = None,
    strategy: Strategy = "clustering",
    without: Collection[str] = (),
    models: AnyPath | None = None,
) -> FusionConfig:
    """The shipped models, with the user's name list and role model where given."""
    return FusionConfig(
        name_list=read_name_list(Path(names)) if names else NameList(),
        roles=checked(RoleModel.load(role_model, models=models)),
        attribution=None if "spoken-names" in without else AttributionModel.load(),
        propagation=None if "learnt-fusion" in without else PropagationModel.load(),
        start=strategy,
    )
