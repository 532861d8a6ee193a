"""castlist's private files, as JSON or as compressed MessagePack. Only their owner may read them: some are biometric.

One that is missing, closed to this user, cut short or damaged is loaded as None.
"""

import zlib
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from ..records.files import write_whole

Content = TypeVar("Content")

_OUT_OF_REACH = FileNotFoundError, NotADirectoryError, PermissionError


def save_json(path: Path, content: object) -> None:
    write_whole(path, msgspec.json.encode(content), closed=True)


def load_json(path: Path, kind: type[Content]) -> Content | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (*_OUT_OF_REACH, msgspec.DecodeError, UnicodeDecodeError):
        return None


def save_packed(path: Path, content: object) -> None:
    write_whole(path, zlib.compress(msgspec.msgpack.encode(content, enc_hook=_plain), 1), closed=True)


def load_packed(path: Path, kind: type[Content]) -> Content | None:
    packed = unpacked(path)
    return None if packed is None else msgspec.msgpack.decode(packed, type=kind, dec_hook=_array)


def unpacked(path: Path) -> bytes | None:
    try:
        return zlib.decompress(path.read_bytes())  # which checks a checksum
    except (*_OUT_OF_REACH, zlib.error):
        return None


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else (value.dtype.str, value.shape, value.tobytes())


def _array(_: type, stored: Any) -> Any:
    dtype, shape, data = stored
    return np.frombuffer(data, dtype).reshape(shape)
