"""Feeds damaged copies of the samples to every reader. Each must be read and used, or be refused with a message.

python -m tests.formats.fuzzing MINUTES [SEED]
"""

import io
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import redirect_stdout, suppress
from functools import cache
from pathlib import Path

import msgspec

from castlist.cli.score_tables import print_evaluation
from castlist.evaluation import Settings, evaluate
from castlist.formats.annotations.aliases import read_aliases
from castlist.formats.corrections import read_corrections
from castlist.formats.cue_files import read_cues
from castlist.formats.exports.files import EXPORTS
from castlist.formats.name_list import read_name_list
from castlist.formats.result_file import read_result
from castlist.formats.schedules.manifest import read_manifest
from castlist.formats.schedules.segments import read_segments
from castlist.fusion.fuse import fuse
from castlist.pipeline.fusion_config import load_fusion
from castlist.records import Candidate, InputError
from tests.builders import result
from tests.formats.samples import CUE_SAMPLES, SAMPLES

RESULT = result(speaking=[(0, 20, "Léa Petit")], seen=[(0, 9, "?")], candidates=(Candidate(1, "Léa Petit", 1, 1, 1),))
CUES = {name: text.encode() for name, text in CUE_SAMPLES.items()} | {
    "face.MESeg": b"vid 6 9 na na 7 c_4 na\nvid 1 3 na na 8 c_5 na\n",
    "captions.csv": b"video,start,end,name,title,confidence\nvid,1,4,Ann Lee,Pilot,0.9\n",
}
PIECES = [
    *(bytes([byte]) for byte in b'\0\n\r\t "-,;<&?0:|.\xff'),
    *(b"", b"9" * 400, b"9" * 14, b"1e999", b"1e-320", b"-1", b"nan", b"null", b"&#10;", b"utf-16"),
    "²٣ \u2028".encode(),
]
_fusion = cache(load_fusion)


def export(path):
    read = read_result(path)
    for kind in EXPORTS.values():
        kind.text(read)


OTHERS = {
    "aliases.txt": (read_aliases, b"a b\nc d = e f\n"),
    "aliases.csv": (read_aliases, b"alias,name\na;b,c\n"),
    "names.txt": (read_name_list, b"Maria Keller\nGray, Robert\n"),
    "names.csv": (
        read_name_list,
        b"name,aliases,role,party,from\nMaria Keller,Mia Keller;Mia,host,,\nRob Gray,,,Green,2024-03-25\n",
    ),
    "corrections.csv": (
        read_corrections,
        b"video,at,speaker,face,role,x,scope,was,name\nmon/news,83,Ann Lee,,host,,,,\n"
        b"mon/news,0:04:10,,Bob Ray,,0.7,part,,\n,,,,,,,Anne Leigh,Ann Lee\n",
    ),
    "manifest.csv": (
        read_manifest,
        b"video,channel,date,time,duration\na,One,25/03/2024,20:00,1:00:00\nb,Two,2024-03-26,8:15:00,60\n",
    ),
    "segments.csv": (read_segments, b"video,channel,start,end,kind\na,,0:05,30,advert\n,One,2024-03-25 23:00,0:30,\n"),
    "result.json": (export, msgspec.json.encode(RESULT)),
}


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        kind = chance.random()
        if kind < 0.5:
            parts = re.split(rb'([\s",<>=:]+)', data)
            parts[chance.randrange(0, len(parts), 2)] = chance.choice(PIECES + parts[::2][:40])
            data = b"".join(parts)
        elif kind < 0.6:
            lines = data.split(b"\n")
            lines[chance.randrange(len(lines))] = chance.choice([*lines, b""])
            data = b"\n".join(lines)
        else:
            position = chance.randrange(len(data) + 1)
            data = data[:position] + chance.choice(PIECES) + data[position + chance.choice([0, 1, 1, 3, 12]) :]
    return data


def try_annotations(folder, chance):
    names = chance.sample(sorted(SAMPLES), chance.randint(1, 6))
    for name in names:
        (folder / name).write_bytes(damaged(SAMPLES[name], chance) if name == names[0] else SAMPLES[name])
    paths = [folder / name for name in names]
    settings = Settings(collar_s=chance.choice([0, 0.4]), resamples=5, anonymous=chance.random() < 0.5)
    scores = evaluate(chance.choice([RESULT, paths[0]]), paths, settings)
    assert all(not value < 0 for value in scores.total.values())
    scores.to_json()
    with redirect_stdout(io.StringIO()):
        print_evaluation(scores, 5)


def try_cues(folder, chance):
    chosen = chance.choice(sorted(CUES))
    for name, data in CUES.items():
        (folder / name).write_bytes(damaged(data, chance) if name == chosen else data)
    for cues in read_cues(folder):
        fuse(cues, _fusion())


def try_others(folder, chance):
    read, data = OTHERS[name := chance.choice(sorted(OTHERS))]
    (folder / name).write_bytes(damaged(data, chance))
    read(folder / name)


def trial(seed):
    """Raises whatever a user would have seen as a traceback or a warning."""
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder, suppress(InputError), warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        chance.choices([try_annotations, try_cues, try_others], [4, 1, 4])[0](Path(folder), chance)


if __name__ == "__main__":
    first = seed = int(sys.argv[2]) if sys.argv[2:] else 0
    places = set()
    while time.process_time() < 60 * float(sys.argv[1]):
        try:
            trial(seed)
        except Exception as error:
            if (place := traceback.extract_tb(error.__traceback__)[-1][:2]) not in places:
                places.add(place)
                print(f"seed {seed}:", *traceback.format_exception(error)[-3:], flush=True)
        seed += 1
    print(f"{seed - first} trials, {len(places)} faults")
    sys.exit(bool(places))
