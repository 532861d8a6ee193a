"""The report's data, as script files. A page that is opened from disk may load scripts, but may not fetch."""

from typing import TypeVar

import msgspec

Content = TypeVar("Content")

_OPENING, _CLOSING = b"castlistData(", b");\n"
_ESCAPES = ((b"<", b"\\u003c"), (b">", b"\\u003e"), (b"&", b"\\u0026"))


def inert_json(content: object) -> bytes:
    """JSON in which no text can close a script element or open a tag."""
    data = msgspec.json.encode(content)
    for character, escape in _ESCAPES:
        data = data.replace(character, escape)
    return data


def data_script(content: object) -> bytes:
    """Hands `content` to the page. Browsers parse a JSON string much faster than the same data written as code."""
    return _OPENING + msgspec.json.encode(inert_json(content).decode()) + _CLOSING


def script_content(script: bytes, kind: type[Content]) -> Content | None:
    """What `data_script` was given. None if the script is damaged."""
    try:
        text = msgspec.json.decode(script.removeprefix(_OPENING).removesuffix(_CLOSING), type=str)
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
