"""Hashes of files, worked out again only when a file's size or times have changed."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from ...records.files import key_of, printable, stamp_of, write_whole


def cache_folder() -> Path:
    return Path(os.environ.get("CASTLIST_CACHE") or platformdirs.user_cache_dir("castlist")).resolve()


def file_digest(cache: Path, path: Path) -> str:
    def sha256() -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return memoised(cache, [path], sha256)


def memoised(cache: Path, files: Sequence[Path], sha256: Callable[[], str]) -> str:
    memo = cache / "digests" / key_of(*((printable(path), stamp_of(path)) for path in files))
    if memo.is_file() and len(known := memo.read_text(errors="replace")) == 64:
        return known
    digest = sha256()
    with suppress(OSError):  # a cache that is read-only still serves
        write_whole(memo, digest.encode())
    return digest
