"""The selected models on one device, each loaded when it is first needed and then kept."""

from functools import cached_property

from . import catalogue, face_embedding, voice_embedding
from .catalogue import Model, Slot
from .device import Device
from .face_detection import FaceDetector, Mtcnn, YuNet
from .face_embedding import FaceEmbedder
from .graphs import GRAPHS
from .lips import LipReader
from .network import Network
from .ocr import LineDetector, LineReader
from .store import ModelStore
from .voice_activity import SpeechDetector
from .voice_embedding import VoiceEmbedder
from .whisper import Recogniser, load_recogniser, prepare_recogniser

_DETECTORS = {catalogue.YUNET: YuNet, catalogue.MTCNN: Mtcnn}
GEOMETRIES = {catalogue.SFACE.name: face_embedding.SFACE, catalogue.DLIB.name: face_embedding.DLIB}
ACOUSTICS = {catalogue.CAMPP.name: voice_embedding.CAMPP, catalogue.GE2E.name: voice_embedding.GE2E}


def name_in(identity: str) -> str:
    """The model's name, from one of `Toolkit.identities`."""
    return identity.rpartition(" @")[0]


class Toolkit:
    def __init__(self, store: ModelStore, selection: dict[Slot, Model], device: Device) -> None:
        self.store, self.selection, self.device = store, selection, device

    def prepare(self, language: str | None = None) -> None:
        """Convert and check every model now, so that a fault shows before any video is started."""
        for model in self.selection.values():
            for graph in GRAPHS.get(model, ()):
                graph.path(self.store)
        prepare_recogniser(self.store, self.selection["transcript"], self.device, language)

    @cached_property
    def identities(self) -> dict[str, str]:
        """For each slot, the model's name and the hash of its weights."""
        return {slot: f"{model.name} @{self.store.identity(model.files)}" for slot, model in self.selection.items()}

    @property
    def face_geometry(self) -> face_embedding.FaceGeometry:
        return GEOMETRIES[self.selection["face embedding"].name]

    @property
    def voice_acoustics(self) -> voice_embedding.VoiceAcoustics:
        return ACOUSTICS[self.selection["voice embedding"].name]

    @cached_property
    def face_detector(self) -> FaceDetector:
        return _DETECTORS[self.selection["face detection"]](*self.networks("face detection"))

    @cached_property
    def face_embedder(self) -> FaceEmbedder:
        return FaceEmbedder(self.networks("face embedding")[0], self.face_geometry)

    @cached_property
    def lip_reader(self) -> LipReader:
        return LipReader(*self.networks("lips"))

    @cached_property
    def text_models(self) -> tuple[LineDetector, LineReader]:
        detector, reader = self.networks("text")
        return LineDetector(detector), LineReader(reader)

    @cached_property
    def speech_detector(self) -> SpeechDetector:
        return SpeechDetector(*self.networks("voice activity"))

    @cached_property
    def voice_embedder(self) -> VoiceEmbedder:
        return VoiceEmbedder(self.networks("voice embedding")[0], self.voice_acoustics)

    @cached_property
    def recogniser(self) -> Recogniser:
        return load_recogniser(self.store, self.selection["transcript"], self.device)

    def networks(self, slot: Slot) -> list[Network]:
        return [graph.load(self.store, self.device) for graph in GRAPHS[self.selection[slot]]]
