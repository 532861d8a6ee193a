"""How long the report of an output folder takes to open and to search, in a real browser.

    python -m benchmarks.timing.report OUT

`benchmarks.timing.large_archive` generates a folder of 10,000 results.
"""

import statistics
import sys
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from castlist.archive import load
from castlist.archive.folder import Folder
from tests.report.chromium import QUIET_FLAGS, find_chromium

REPEATS = 5
# The page times itself, from the navigation to the first frame with the content: a driver's polling would add to it.
WATCH = """window.shown = new Promise((resolve) => new MutationObserver(() => {
    if (document.querySelector(".names strong, .lane")) requestAnimationFrame(() => resolve(performance.now() / 1000));
}).observe(document, { childList: true, subtree: true }))"""


def main(out: Path) -> None:
    """Each step is taken in a new browser context, so nothing is cached."""
    results, url = load(out), Folder(out).page.resolve().as_uri()
    video = min(results)
    name = [person.name for person in results[video].people if person.name][-1]
    steps = {"open": {}, "open at a search for one name": {"q": name}, "open at a video": {"video": video}}
    print(f"{len(results)} results; the page has {Folder(out).page.stat().st_size / 1e3:.0f} kB")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_FLAGS)
        for label, place in steps.items():
            wall_s, cpu_s = [], []
            for _ in range(REPEATS):
                with browser.new_page() as page:
                    (tools := page.context.new_cdp_session(page)).send("Performance.enable")
                    page.add_init_script(WATCH)
                    page.goto(f"{url}#{urlencode(place)}")
                    wall_s.append(page.evaluate("window.shown"))
                    metrics = tools.send("Performance.getMetrics")["metrics"]
                    cpu_s.append(next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime"))
            median_s, median_cpu_s = statistics.median(wall_s), statistics.median(cpu_s)
            print(f"{label}: median {median_s:.2f} s, slowest {max(wall_s):.2f} s; the tab's CPU {median_cpu_s:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
