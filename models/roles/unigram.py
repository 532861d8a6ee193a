"""A Unigram tokenizer that starts at once, since it is built for some texts from only the pieces that they hold."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

MAX_PIECES = 48
"""Of one text."""
_PIECE_LETTERS = 16
_SPECIAL = 4
"""The vocabulary begins with the marks for the start, the padding, the end and what is unknown."""
_SETTINGS, _PIECES, _ENTRIES = "tokenizer.json", "pieces.npy", "entries.npy"


def index_vocabulary(paths: list[Path], target: Path) -> None:
    """Parts a `tokenizer.json` into its settings and a sorted vocabulary, which is searched without being read."""
    settings = json.loads(paths[0].read_bytes())
    pieces, scores = zip(*settings["model"]["vocab"], strict=True)
    del settings["model"]["vocab"][_SPECIAL:]
    order = np.argsort(spelt := np.array(pieces, f"U{_PIECE_LETTERS}"))
    target.mkdir()
    (target / _SETTINGS).write_text(json.dumps(settings | {"added_tokens": [], "padding": None}), encoding="ascii")
    np.save(target / _PIECES, spelt[order])
    np.save(target / _ENTRIES, np.rec.fromarrays([order, np.array(scores)[order]], [("id", int), ("score", float)]))


def tokenized(index: Path, texts: Sequence[str]) -> list[list[int]]:
    """The ids that the whole tokenizer would give."""
    from tokenizers import Tokenizer, models

    tokenizer = Tokenizer.from_file(str(index / _SETTINGS))
    tokenizer.enable_truncation(MAX_PIECES)
    texts = [text[: MAX_PIECES * _PIECE_LETTERS].encode(errors="replace").decode() for text in texts]
    words = {
        word
        for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(tokenizer.normalizer.normalize_str(" ".join(texts)))
    }
    runs = {word[at : at + 1 + more] for word in words for at in range(len(word)) for more in range(_PIECE_LETTERS)}
    pieces, wanted = np.load(index / _PIECES, "r"), np.array(sorted(runs), f"U{_PIECE_LETTERS}")
    rows = np.searchsorted(pieces, wanted) % len(pieces)
    rows = rows[pieces[rows] == wanted]
    entries = np.load(index / _ENTRIES, "r")[rows]
    special = [(str(tokenizer.id_to_token(id)), 0.0) for id in range(_SPECIAL)]
    held = zip(pieces[rows].tolist(), entries["score"].tolist(), strict=True)
    tokenizer.model = models.Unigram([*special, *held], _SPECIAL - 1, False)
    ids = np.r_[:_SPECIAL, entries["id"]]
    return [ids[tokenizer.encode(text).ids].tolist() for text in texts]
