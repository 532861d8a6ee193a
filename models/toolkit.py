"""The selected models on one device, each loaded when it is first needed and then kept."""

from functools import cached_property

from .asr import Recogniser, load_recogniser, prepare_recogniser
from .face import embedding as face_embedding
from .face.detection import FaceDetector, Mtcnn, YuNet
from .face.embedding import FaceEmbedder
from .face.lips import LipReader
from .ocr.ppocr import LineDetector, LineReader
from .runtime.device import Device
from .runtime.network import Network
from .store import registry
from .store.graphs import GRAPHS
from .store.model_store import ModelStore
from .store.registry import Model, Slot
from .voice import embedding as voice_embedding
from .voice.embedding import VoiceEmbedder
from .voice.segmentation import SpeakerSegmenter
from .voice.vad import SpeechDetector

_DETECTORS = {registry.YUNET: YuNet, registry.MTCNN: Mtcnn}
_SEGMENTERS = {registry.PYANNOTE: SpeakerSegmenter, registry.SILERO: SpeechDetector}
GEOMETRIES = {registry.SFACE.name: face_embedding.SFACE, registry.DLIB.name: face_embedding.DLIB}
ACOUSTICS = {registry.CAMPP.name: voice_embedding.CAMPP, registry.GE2E.name: voice_embedding.GE2E}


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
        if "transcript" in self.selection:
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
    def segmenter(self) -> SpeakerSegmenter | SpeechDetector:
        return _SEGMENTERS[self.selection["voice activity"]](*self.networks("voice activity"))

    @cached_property
    def voice_embedder(self) -> VoiceEmbedder:
        return VoiceEmbedder(self.networks("voice embedding")[0], self.voice_acoustics)

    @cached_property
    def recogniser(self) -> Recogniser:
        return load_recogniser(self.store, self.selection["transcript"], self.device)

    def networks(self, slot: Slot) -> list[Network]:
        return [graph.load(self.store, self.device) for graph in GRAPHS[self.selection[slot]]]
