"""Kills a run at random moments, runs it again, and compares the outcome with that of a run left alone.

python benchmarks/timing/kills.py VIDEOS [--kills 30]
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from castlist.archive.folder import Folder


def run(videos: Path, out: Path, limit_s: float | None = None) -> None:
    command = [sys.executable, "-P", "-m", "castlist.cli", "run", str(videos), "-o", str(out)]
    with suppress(subprocess.TimeoutExpired):  # by which time it has been killed
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=limit_s, check=True)


def visible_files(out: Path) -> dict[Path, bytes]:
    """All but the caches, and the page's mark of when the results were written."""
    paths = (path for path in out.rglob("*") if path.is_file() and ".castlist" not in path.parts)
    kept = (path for path in paths if path != Folder(out).page_summaries)
    return {path.relative_to(out): re.sub(rb'"edition":"[^"]*"', b"", path.read_bytes()) for path in kept}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--kills", type=int, default=30)
    arguments, chance, same = parser.parse_args(), random.Random(0), 0
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        run(arguments.videos, out := Path(scratch, "clean", "out"))  # the report shows the folder's name
        whole_s, clean = time.perf_counter() - start, visible_files(out)
        for trial in range(arguments.kills):
            out, moment_s = Path(scratch, str(trial), "out"), chance.uniform(0, whole_s)
            run(arguments.videos, out, moment_s)
            run(arguments.videos, out)
            found = visible_files(out)
            if differing := sorted(str(path) for path in clean | found if clean.get(path) != found.get(path)):
                print(f"killed at {moment_s:.2f} s of {whole_s:.2f} s: {', '.join(differing)} differ")
            same += not differing
    print(f"{same} of {arguments.kills} killed runs ended, once run again, with the same bytes as the clean one")


if __name__ == "__main__":
    main()
