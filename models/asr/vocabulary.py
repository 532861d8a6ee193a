"""Whisper's tokens as text. It only ever writes, so none of a tokenizer's encoding is needed."""

import codecs
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

# A byte-level vocabulary spells a printable byte as itself, and the others as the characters from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_BYTES = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(0x100 + place): byte for place, byte in enumerate(sorted(set(range(0x100)) - set(_PRINTABLE)))
}


class Vocabulary:
    def __init__(self, path: Path) -> None:
        tokenizer = json.loads(path.read_bytes())
        self._spellings: dict[int, str] = {token: text for text, token in tokenizer["model"]["vocab"].items()}
        self._special: dict[str, int] = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}

    def prompt(self, language: str) -> list[int]:
        return [self._special[f"<|{name}|>"] for name in ("startoftranscript", language, "transcribe", "notimestamps")]

    def pieces(self, tokens: Sequence[int]) -> Iterator[tuple[str, int]]:
        """The shortest runs of tokens that hold whole characters: each one's text, and how many tokens it has."""
        decoder, text, count = codecs.getincrementaldecoder("utf-8")("replace"), "", 0
        for position, token in enumerate(tokens, 1):
            text += decoder.decode(bytes(_BYTES[each] for each in self._spellings[token]), position == len(tokens))
            count += 1
            if not decoder.getstate()[0]:
                yield text, count
                text, count = "", 0
