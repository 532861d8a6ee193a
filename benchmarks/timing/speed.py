"""Runs castlist and a baseline in turn on the same videos, and prints time, memory and accuracy.

    python benchmarks/timing/speed.py VIDEOS [--reference TRUTH] [--baseline 'COMMAND {videos} {hypothesis}'] [-- ...]

Options after `--` go to `castlist run`.
The baseline command writes REPERE lines to {hypothesis}. If it prints a last line `total SECONDS`, that is taken as its
time, which lets it leave its start-up out. castlist's time always includes its own. No baseline is included.
"""

import argparse
import os
import platform
import re
import shlex
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from castlist.archive import load
from castlist.evaluation import Settings, evaluate


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_bytes: int
    """Of all its processes together, with pages that they share counted once."""
    output: str


def measure(command: list[str]) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        before, start, peak = os.times(), time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output, stderr=output, env=os.environ | {"ORT_DISABLE_TELEMETRY": "1"})
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_full_info().pss for p in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(1)
        wall_s, after = time.perf_counter() - start, os.times()
        output.seek(0)
        if process.returncode:
            sys.exit(f"{shlex.join(command)} failed:\n{output.read()}")
        cpu_s = after.children_user + after.children_system - before.children_user - before.children_system
        return Cost(wall_s, cpu_s, peak, output.read())


def accuracy(hypothesis: Path, reference: Path | None) -> str:
    if not reference:
        return ""
    scores = evaluate(hypothesis, reference, Settings(step_s=1, collar_s=0.4, resamples=0))
    return "; ".join(
        f"{side} EGER {100 * scores[f'{side}_eger']:.1f}, precision {100 * scores[f'{side}_precision']:.1f}"
        for side in ("speaker", "head")
        if f"{side}_eger" in scores.total
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--reference", type=Path)
    parser.add_argument("--baseline")
    parser.add_argument("options", nargs="*")
    arguments = parser.parse_intermixed_args()
    print(f"{psutil.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        out, hypothesis = Path(scratch, "out"), Path(scratch, "baseline.hyp")
        ours = measure(
            [
                sys.executable,
                "-P",
                "-m",
                "castlist.cli",
                "run",
                str(arguments.videos),
                "-o",
                str(out),
                "--isolated",
                "--timings",
                *arguments.options,
            ]
        )
        seconds = sum(result.duration_s for result in load(out).values())
        print(f"{seconds:.0f} s of video")
        report("castlist", ours, seconds, accuracy(out, arguments.reference))
        if arguments.baseline:
            theirs = measure(
                [
                    part.format(videos=arguments.videos, hypothesis=hypothesis)
                    for part in shlex.split(arguments.baseline)
                ]
            )
            report("baseline", theirs, seconds, accuracy(hypothesis, arguments.reference))
            stated = re.search(r"^total ([\d.]+)$", theirs.output, re.MULTILINE)
            their_s = float(stated[1]) if stated else theirs.wall_s
            print(
                f"castlist is {their_s / ours.wall_s:.2f} times as fast ({their_s:.1f} s against {ours.wall_s:.1f} s)"
            )


def report(name: str, cost: Cost, seconds: float, scores: str) -> None:
    wall = f"wall {cost.wall_s:.1f} s ({seconds / cost.wall_s:.1f} x real time)"
    print(f"{name}: {wall}, CPU {cost.cpu_s:.1f} s, peak {cost.peak_bytes / 1e9:.2f} GB")
    for line in (
        *re.findall(r"^(?:Seconds by stage: )?(?:[a-z -]+ [\d.]+, )+[a-z -]+ [\d.]+$", cost.output, re.MULTILINE),
        scores,
    ):
        if line:
            print(f"  {line}")


if __name__ == "__main__":
    main()
