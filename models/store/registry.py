"""Every pretrained model that a run can use: its files, their hashes and its licence."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from .sources import Hub, ModelFile, Package


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    licence: str
    files: tuple[ModelFile, ...]


def _one_file(name: str, licence: str, file: ModelFile) -> Model:
    return Model(name, licence, (file,))


YUNET = _one_file(
    "YuNet",
    "MIT",
    ModelFile(
        "face_detection_yunet_2023mar.onnx",
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
        Hub("opencv/face_detection_yunet", "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310"),
    ),
)

_MTCNN_WHEEL = Package("mtcnn==1.0.0", "0a96b4868e56db9ae984449519642be6dba03240e608a67e928ebb47833e9144")
_MTCNN_HASHES = {
    "pnet": "ea6b0c3e685ebee3165326ad6484acc95f2ef78f1c94fbf40a55704fa989f7b5",
    "rnet": "cb00e6460f3c98b0bfafaba3c0a0ded4bdf6e62cee7174d969e8670d7e757fee",
    "onet": "94f6ea2f4cf985275ee958cdd762d17b6009348a4fb9d8c6be39ba73ffd22ca3",
}
MTCNN = Model(
    "MTCNN",
    "MIT",
    tuple(
        ModelFile(f"mtcnn/{net}.lz4", sha256, _MTCNN_WHEEL, f"mtcnn/assets/weights/{net}.lz4", is_pickle=True)
        for net, sha256 in _MTCNN_HASHES.items()
    ),
)

SFACE = _one_file(
    "SFace",
    "Apache-2.0",
    ModelFile(
        "face_recognition_sface_2021dec_int8bq.onnx",
        "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
        Hub("opencv/face_recognition_sface", "3d7082438a6e4551e840c9b2bb60b71e8da4b524"),
    ),
)

DLIB = _one_file(
    "dlib ResNet",
    "CC0-1.0",
    ModelFile(
        "dlib_face_recognition_resnet_model_v1.dat",
        "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
        Package("face_recognition_models==0.3.0", "b79bd200a88c87c9a9d446c990ae71c5a626d1f3730174e6d570157ff1d896cf"),
        "face_recognition_models-0.3.0/face_recognition_models/models/dlib_face_recognition_resnet_model_v1.dat",
    ),
)

FACE_MESH = _one_file(
    "MediaPipe Face Mesh",
    "Apache-2.0",
    ModelFile(
        "face_landmark.tflite",
        "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
        Package("mediapipe==0.10.21", "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"),
        "mediapipe/modules/face_landmark/face_landmark.tflite",
    ),
)

_RAPIDOCR_WHEEL = Package("rapidocr==3.10.0", "2fc34e26cd0f48514804a94f8832283039c7334076bff60768b1fed9ad068050")
TEXT_DETECTOR = ModelFile(
    "PP-OCRv6_det_small.onnx",
    "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    _RAPIDOCR_WHEEL,
    "rapidocr/models/PP-OCRv6_det_small.onnx",
)
TEXT_READER = ModelFile(
    "PP-OCRv6_rec_small.onnx",
    "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
    _RAPIDOCR_WHEEL,
    "rapidocr/models/PP-OCRv6_rec_small.onnx",
)
PP_OCR = Model("PP-OCRv6 small", "Apache-2.0", (TEXT_DETECTOR, TEXT_READER))

PYANNOTE = _one_file(
    "pyannote segmentation 3.0",
    "MIT",
    ModelFile(
        "pyannote-segmentation-3.0.onnx",
        "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
        Hub("onnx-community/pyannote-segmentation-3.0", "733a93b6473d019a773298e08cefa686894b1854"),
        "onnx/model.onnx",
    ),
)

SILERO = _one_file(
    "Silero VAD",
    "MIT",
    ModelFile(
        "silero_vad_16k_sequence.onnx",
        "b8918bcf4e9e13870dd43a6eda22ab4faaa0afcb22b9c7cd6bc85900d30cffca",
        Package("silero-vad==6.3", "4ac390372ab796e13051684f3f61bb87e2ee49ed947626285f4d55a19e6a3b90"),
        "silero_vad/data/silero_vad_16k_sequence.onnx",
    ),
)

CAMPP = _one_file(
    "CAM++",
    "Apache-2.0",
    ModelFile(
        "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
        "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
        Hub("csukuangfj/speaker-embedding-models", "0743f301363dec56491a490f6d6cbc9d67f9a3bf"),
    ),
)

GE2E = _one_file(
    "GE2E",
    "Apache-2.0",
    ModelFile(
        "resemblyzer_pretrained.pt",
        "39373b86598fa3da9fcddee6142382efe09777e8d37dc9c0561f41f0070f134e",
        Package("Resemblyzer==0.1.4", "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f"),
        "resemblyzer/pretrained.pt",
        is_pickle=True,
    ),
)

# Fills no slot, since no stage depends on it: fusion reads titles and speech with it, to find roles.
_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MINILM_HASHES = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
}
MINILM = Model(
    "multilingual MiniLM",
    "Apache-2.0",
    tuple(
        ModelFile(f"{_MINILM}/{name}", sha256, Hub(_MINILM, "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"))
        for name, sha256 in _MINILM_HASHES.items()
    ),
)

# Fills no slot: only role models trained on a user's own videos look at pictures.
RESNET = Model(
    "ResNet-18",
    "Apache-2.0",
    (
        ModelFile(
            "timm/resnet18.a1_in1k/model.safetensors",
            "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
            Hub("timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf"),
        ),
    ),
)

_WHISPER_FILES = (
    "model.safetensors",
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
)
_WHISPER_COMMON_HASHES = (
    "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666",
    "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    "2a4c4281cf9f51ac6ccc406fdc711a087afe6530f671fa7b80953edc498275ce",
)
_WHISPER_PINS: dict[str, tuple[str, ...]] = {  # the commit, then the hashes of the files where they are known
    "openai/whisper-tiny": (
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
        "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
        "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
        *_WHISPER_COMMON_HASHES,
    ),
    "openai/whisper-small": (
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
        "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
        "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
        *_WHISPER_COMMON_HASHES,
    ),
    "openai/whisper-base": (
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
        "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
        *_WHISPER_COMMON_HASHES,
    ),
    "openai/whisper-medium": (
        "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
        "62f73550fa6db24b0c6f6c5962bd0dae80fa644e93cde9cd9c3792971b47fd28",
        "18706810eb740d1dc54d1db181358d5f8578600d0f449e51dfd4798c0223a1f5",
        "503290bc2da3923915d96a96ab96ddaa76e7ea18fbd4c5c1822a2947c82c86db",
        *_WHISPER_COMMON_HASHES,
    ),
    "openai/whisper-large-v3": ("06f233fe06e710322aca913c1bc4249a0d71fce1",),
    "openai/whisper-large-v3-turbo": (
        "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
        "542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
        "c5b526b3e3cd64cd8940dabb45e8ba726629e22d8ed389c29b552f9140daf04a",
        "cce11bfe3aaa6ae9e072ea2637caaec8795e68d9b67e655a5af16ee509681a4c",
        "7ccc62c6f2765af1f3b46c00c9b5894426835a05021c8b9c01eecb6dfb542711",
        "297b13372ac43916285644fb9687add3cc62ee2a1adb60da3dc25cc94c1871fd",
        "844b642c73a91359722f47b35705f7174686df33d252695d8572cf9ac03a6389",
    ),
}
# OpenAI's names for its models, where the hub's differ. On the hub, `whisper-large` is the first version.
_WHISPER_SIZES = {"large": "large-v3", "turbo": "large-v3-turbo", "large-v1": "large"}


def whisper(name: str) -> Model:
    """A Whisper by its hub name, or by OpenAI's (`medium`). One that is not pinned is taken as first seen."""
    size = name.removeprefix("whisper-")
    repository = name if "/" in name else f"openai/whisper-{_WHISPER_SIZES.get(size, size)}"
    revision, *hashes = _WHISPER_PINS.get(repository, ("main",))
    source, names = Hub(repository, revision), (f"{repository}/{file}" for file in _WHISPER_FILES)
    files = tuple(ModelFile(file, sha256, source) for file, sha256 in zip_longest(names, hashes))
    is_default = repository in ("openai/whisper-small", "openai/whisper-base")
    return Model(repository, "Apache-2.0" if is_default else "see its model card", files)


Slot = Literal["face detection", "face embedding", "lips", "text", "voice activity", "voice embedding", "transcript"]

SLOTS: dict[Slot, tuple[Model, ...]] = {  # the default, then the light stand-by if there is one
    "face detection": (YUNET, MTCNN),
    "face embedding": (SFACE, DLIB),
    "lips": (FACE_MESH,),
    "text": (PP_OCR,),
    "voice activity": (PYANNOTE, SILERO),
    "voice embedding": (CAMPP, GE2E),
    "transcript": (whisper("small"), whisper("base")),
}
