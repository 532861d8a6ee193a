"""What the report's key frames and caption pictures cost, on the videos of a finished run.

python benchmarks/timing/stills.py OUT
"""

import sys
import time
from pathlib import Path

from castlist.archive.provenance import all_provenances
from castlist.pipeline.cues import load_stage
from castlist.pipeline.decoding.pictures import read_frames
from castlist.pipeline.shots.detection import ShotFinder
from castlist.pipeline.shots.stills import StillTaker
from castlist.records.captions import TextLine


def main(out: Path) -> None:
    cpu_s = hours = frames_mb = texts_mb = 0.0
    for provenance in all_provenances(out):
        lines = load_stage(out, provenance, "text", tuple[TextLine, ...])
        taker, end_s = StillTaker(), 0.0
        for frame in ShotFinder().mark(read_frames(Path(provenance.recording.path))):
            started_s, end_s = time.process_time(), frame.time
            taker.see(frame)
            cpu_s += time.process_time() - started_s
        started_s = time.process_time()
        stills = taker.finish(end_s, lines)
        cpu_s += time.process_time() - started_s
        hours += end_s / 3600
        frames_mb += sum(len(still.webp) for still in stills.frames) / 1e6
        texts_mb += sum(len(still.webp) for still in stills.texts) / 1e6
    print(f"Per hour: {cpu_s / hours:.0f} CPU s, key frames {frames_mb / hours:.1f} MB, text {texts_mb / hours:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
