"""Output folders with a report, built without any model."""

import json
from dataclasses import replace

import cv2
import msgspec
import numpy as np

from castlist.archive.stills import save_stills
from castlist.formats.result_file import RESULT_FILE
from castlist.records import Evidence, Mention, Recording, Span
from castlist.records.files import write_whole
from castlist.records.pictures import Still, Stills
from castlist.report import write_report
from tests import builders


def picture(extension, width=64, height=36):
    return cv2.imencode(extension, np.full((height, width, 3), 90, np.uint8))[1].tobytes()


def with_person(result, name, **changes):
    return replace(result, people=tuple(replace(p, **changes) if p.name == name else p for p in result.people))


def programme(video="news", path=None):
    """Twelve seconds: Zoé captioned, Bob named aloud and doubtfully, a long unnamed voice, and a silent face."""
    texts = ["Good evening to you all. Here is Bob Ray.", "The harbour is closed.", "I saw the storm."]
    result = builders.result(
        video,
        speaking=[(0, 4, "Zoé Lee"), (4, 6, "Bob Ray"), (6, 12, "?voice")],
        seen=[(0, 4, "Zoé Lee"), (4, 6, "Bob Ray"), (11, 12, "?face")],
        roles={"Zoé Lee": "host", "Bob Ray": "reporter"},
        cuts=(0, 4, 6, 11, 12),
        captions=(builders.caption(1, 3, "Zoé Lee", "Presenter"),),
        mentions=(Mention(Span(3, 4), "Bob Ray"),),
        words=builders.words(0, 4, texts[0]),
        recording=path and Recording(str(path), "fingerprint"),
    )
    result = replace(result, turns=tuple(replace(t, text=text) for t, text in zip(result.turns, texts, strict=True)))
    captioned, said = (
        Evidence("caption", Span(1, 3), "Zoé Lee, Presenter"),
        Evidence("speech", Span(3, 4), "is Bob Ray . The"),
    )
    result = with_person(result, "Zoé Lee", title="Presenter", evidence=(captioned,))
    return with_person(result, "Bob Ray", confidence=0.6, evidence=(said,))


def publish(out, *results):
    """Each key frame is 100 pixels wider than its shot's number, so a test can tell which is shown."""
    for result in results:
        write_whole(out / result.video / RESULT_FILE, msgspec.json.encode(result))
        for face in result.faces:
            write_whole(out / result.video / "faces" / f"{face.person}.jpg", picture(".jpg"))
        frames = tuple(Still(shot.span.middle, picture(".webp", 100 + shot.number)) for shot in result.shots)
        texts = tuple(Still(one.span.middle, picture(".webp"), one.box) for one in result.captions)
        save_stills(out, result, Stills(frames, texts))
    write_report(out)
    return out


def read_script(path):
    """What a data file hands to the page."""
    return json.loads(json.loads(path.read_text(encoding="utf-8").removeprefix("castlistData(").removesuffix(");\n")))
