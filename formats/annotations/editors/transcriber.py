"""Transcriber's `.trs` files, in which REPERE gives speaker turns, words and spoken names."""

import re
from collections import defaultdict
from pathlib import Path

from ....records import Span
from ..labels import UNDECLARED, Annotations, Label, Region, covering, video_of
from ..repere import tagged_names, untagged
from .xml_files import Element, read_xml


def read_trs(path: Path) -> Annotations:
    """A speaker label for each speaker of each turn, with that speaker's words, and a spoken label for each name."""
    document, video = read_xml(path, "Trans"), video_of(path)
    speakers = {
        speaker.require("id"): speaker.get("name") or f"speaker#{number}_{speaker.get('id')}"
        for number, speaker in enumerate(document.descendants("Speaker"), 1)
    }
    labels, regions = [], []
    for section in document.descendants("Section"):
        if section.get("type") != "nontrans":
            regions.append(Region(video, _span(section)))
            labels += [label for turn in section.descendants("Turn") for label in _labels(video, turn, speakers)]
    coverage = covering([video], ["speaker", *(label.modality for label in labels)])
    return Annotations(coverage, tuple(labels), transcribed=tuple(regions))


def _span(element: Element) -> Span:
    return element.parse_span(element.require("startTime"), element.require("endTime"))


def _labels(video: str, turn: Element, speakers: dict[str, str]) -> list[Label]:
    span, ids = _span(turn), turn.get("speaker").split()
    if speakers and (unknown := [speaker for speaker in ids if speaker not in speakers]):
        raise turn.error(f"the speaker {unknown[0]!r} is not among the file's <Speakers>")
    by_speaker: defaultdict[int, str] = defaultdict(str)
    starts, by_sync, who = [span.start], [""], 1
    for part in turn.content:
        if isinstance(part, str):
            by_speaker[who] += part
            by_sync[-1] += part
        elif part.tag == "Sync":
            starts.append(min(max(part.parse_seconds(part.require("time"), "the time"), starts[-1]), span.end))
            by_sync.append("")
            by_speaker[who] += " "
        elif part.tag == "Who":
            who = part.parse_integer(part.require("nb"), "the speaker's number")
    if not ids and re.search(r"\w", re.sub(r"\[[^]]*]", "", "".join(by_sync))):  # with no words, it is music or silence
        ids = [UNDECLARED]
    return [
        *(
            Label(video, span, "speaker", speakers.get(speaker, speaker), text=untagged(by_speaker[number]))
            for number, speaker in enumerate(ids, 1)
        ),
        *(
            Label(video, Span(start, end), "spoken", name)
            for start, end, text in zip(starts, [*starts[1:], span.end], by_sync, strict=True)
            for name in tagged_names(text)
        ),
    ]
