"""How long a correction takes to show, and a seek to play, in the served page and a real browser.

    python -m benchmarks.timing.serve OUT [--hours 3] [--repeats 9]

`benchmarks.timing.large_archive` generates a folder of 10,000 results; an empty folder will do too. A result for a long
transport stream is added to it, which stays: 20 s of 576-line MPEG-2, repeated on one running clock. The
corrections are undone.
"""

import argparse
import math
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from urllib.parse import urlencode

import av
import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from castlist.archive import publish
from castlist.archive.register import fingerprint_of
from castlist.formats.result_file import result_stamps
from castlist.records import Recording
from tests import builders, media_files
from tests.report.chromium import QUIET_FLAGS, find_chromium

PIECE_S, SIZE, LONG = 19.2, (720, 576), "long-stream"  # a whole number of groups of pictures, and of sound frames
# The page times itself, from the key or the new address to the first frame with the outcome.
CORRECT = """(name) => new Promise((done) => {
    const [field, started] = [document.querySelector(".person form input"), performance.now()];
    field.value = name;
    field.form.requestSubmit();
    const look = () => [...document.querySelectorAll(".person h3 button")].some((one) => one.textContent === name)
        ? done((performance.now() - started) / 1000) : requestAnimationFrame(look);
    look();
})"""
SEEK = """([address, at]) => new Promise((done) => {
    const [video, started] = [document.querySelector("video"), performance.now()];
    location.hash = address;
    const look = () => !video.seeking && at + 0.1 < video.currentTime && video.currentTime < at + 10
        ? done((performance.now() - started) / 1000) : requestAnimationFrame(look);
    look();
})"""


def long_stream(path: Path, duration_s: float) -> None:
    """A textured picture that moves, so that it costs what a programme does to convert."""
    texture = np.kron(
        np.random.default_rng(0).integers(0, 255, (SIZE[1] // 16, SIZE[0] // 16, 3)), np.ones((16, 16, 1))
    )
    piece = media_files.write(
        path.with_name("piece.ts"),
        part=(0, PIECE_S),
        codec="mpeg2video",
        size=SIZE,
        draw=lambda time, _: np.roll(texture.astype(np.uint8), round(50 * time), axis=1),
        tracks=(media_files.Track("mp2", tone=True),),
    )
    with av.open(piece) as source, av.open(path, "w") as target:
        streams = {stream.index: target.add_stream_from_template(stream) for stream in source.streams}
        packets = [
            (p.stream.index, bytes(p), p.pts, p.dts, p.time_base, p.is_keyframe) for p in source.demux() if p.size
        ]
        for repeat in range(round(duration_s / PIECE_S)):
            for index, data, pts, dts, time_base, is_keyframe in packets:
                packet, shift = av.Packet(data), round(repeat * PIECE_S / time_base)
                packet.stream, packet.time_base, packet.is_keyframe = streams[index], time_base, is_keyframe
                packet.pts, packet.dts = pts + shift, dts + shift
                target.mux(packet)
    piece.unlink()


def add_long_stream(out: Path, duration_s: float) -> None:
    out.mkdir(parents=True, exist_ok=True)
    long_stream(file := out / f"{LONG}.ts", duration_s)
    turns = [(start, start + 18, f"Guest {start // 18 % 20}") for start in range(0, int(duration_s) - 18, 18)]
    result = replace(builders.result(LONG, turns, turns), duration_s=duration_s)
    publish(out, [replace(result, recording=Recording(str(file.absolute()), fingerprint_of(file)))])


def report(label: str, seconds: Sequence[float]) -> None:
    print(
        f"{label}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s of {len(seconds)}",
        flush=True,
    )


def measure(page: Page, address: str, videos: Sequence[str], duration_s: float, repeats: int, pid: int) -> None:
    """Each correction comes while the follow-up of the one before is at work, as it does in a queue."""
    random, server, seconds, cpu_s = Random(0), psutil.Process(pid), [], []
    for number in range(repeats):
        page.goto(f"{address}#{urlencode({'video': (video := random.choice(videos))})}")
        page.get_by_role("heading", name=video).wait_for()
        page.wait_for_timeout(2000)
        before_s = sum(server.cpu_times()[:2])
        seconds.append(page.evaluate(CORRECT, f"Someone New{'abcdefghij'[number % 10]}"))
        cpu_s.append(sum(server.cpu_times()[:2]) - before_s)
    report("a correction shows", seconds)
    report("the server's CPU for it", cpu_s)
    started_s = time.perf_counter()
    page.get_by_text("Looking in the other videos").wait_for(state="detached")
    print(f"the last one has reached the other videos after {time.perf_counter() - started_s:.1f} s more")
    for _ in range(repeats):
        with page.expect_response(lambda response: "/undo" in response.url):
            page.keyboard.press("u")
        page.get_by_text("Undone").wait_for()

    page.goto(f"{address}#video={LONG}")
    page.locator("video").wait_for()
    page.keyboard.press("Space")
    times, before_s = (
        [round(random.uniform(0, duration_s - 60), 2) for _ in range(repeats)],
        sum(server.cpu_times()[:2]),
    )
    report("a seek plays", [page.evaluate(SEEK, [f"video={LONG}&t={at}", at]) for at in times])
    print(
        f"the server's CPU for one, reading ahead included: {(sum(server.cpu_times()[:2]) - before_s) / repeats:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--hours", type=float, default=3)
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()
    out, duration_s = arguments.out, PIECE_S * math.ceil(3600 * arguments.hours / PIECE_S)
    if not (out / LONG).is_dir():
        add_long_stream(out, duration_s)
    videos, started_s = list(result_stamps(out)), time.perf_counter()
    command = [sys.executable, "-m", "castlist.cli", "serve", out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            address = server.stdout.readline().strip() if server.stdout else ""
            print(f"{len(videos)} results; the address is printed after {time.perf_counter() - started_s:.1f} s")
            page = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_FLAGS).new_page()
            page.set_default_timeout(300_000)
            measure(page, address, videos, duration_s, arguments.repeats, server.pid)
            print(f"the server holds {psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB")
        finally:
            server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
