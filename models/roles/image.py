"""The pretrained image network behind the role model's image branch."""

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file

from ...records import Floats, ModelError
from ..runtime.device import Device
from ..store.model_store import ModelStore
from ..store.registry import RESNET

PICTURE_FEATURES = 512
LONG_SIDE = 320
"""A wide picture then has about as many pixels as the square ones that the network was trained on."""
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class PictureNetwork:
    def __init__(self, store: ModelStore, device: Device) -> None:
        from torchvision.models import resnet18
        from torchvision.transforms import Normalize

        path, network = store.path(RESNET.files[0]), resnet18()
        try:
            network.load_state_dict(load_file(path))
        except (SafetensorError, RuntimeError) as error:
            raise ModelError(f"{path} is not a ResNet-18. Remove it, and the right one is downloaded.") from error
        layers = torch.nn.Sequential(Normalize(_MEAN, _DEVIATION), *list(network.children())[:-1])
        self._network, self._device = layers.to(device.name).eval(), device.name

    @torch.no_grad()
    def embed(self, image: NDArray[np.uint8]) -> Floats:
        """The penultimate layer for one picture in blue, green, red."""
        rgb = torch.from_numpy(image[:, :, ::-1].copy()).permute(2, 0, 1)[None].to(self._device) / 255
        return self._network(rgb).flatten().cpu().numpy()
