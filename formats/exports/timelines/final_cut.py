"""FCPXML 1.8, for Final Cut Pro, and the XML of Final Cut Pro 7, which Premiere Pro reads."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ....records.timecodes import Timebase
from ..xml_writing import element, xml_text
from .edit_list import Edit, EditList


def fcpxml_text(timeline: EditList) -> str:
    rate, counting = timeline.timebase.rate, "DF" if timeline.timebase.drops_frames else "NDF"

    def time(frames: int) -> str:
        return f"{frames * rate.denominator}/{rate.numerator}s"

    def asset(edit: Edit) -> Element:
        footage, recording = edit.footage, edit.footage.recording
        return element(
            "asset",
            id=assets[footage],
            name=footage.path.name,
            src=footage.path.as_uri(),
            start=time(edit.available.start),
            duration=time(len(edit.available)),
            hasVideo=int(recording.has_picture),
            hasAudio=int(recording.has_sound),
            format=formats[footage.size] if recording.has_picture else None,
        )

    def clip(edit: Edit) -> Element:
        return element(
            "asset-clip",
            edit.text and element("note", edit.text),
            ref=assets[edit.footage],
            name=edit.footage.path.name,
            offset=time(edit.record.start),
            start=time(edit.source.start),
            duration=time(len(edit.source)),
            tcFormat=counting,
        )

    examples = {edit.footage: edit for edit in timeline.edits}
    assets = {footage: f"a{number}" for number, footage in enumerate(examples, 1)}
    formats = {footage.size: "f{}x{}".format(*footage.size) for footage in examples}
    resources = element(
        "resources",
        *(element("format", id=id, frameDuration=time(1), width=w, height=h) for (w, h), id in formats.items()),
        *map(asset, examples.values()),
    )
    sequence = element(
        "sequence",
        element("spine", *map(clip, timeline.edits)),
        format=formats[timeline.size],
        duration=time(timeline.edits[-1].record.stop),
        tcStart="0s",
        tcFormat=counting,
    )
    event = element("event", element("project", sequence, name=timeline.title), name=timeline.title)
    return xml_text(element("fcpxml", resources, element("library", event), version="1.8"), doctype=True)


def xmeml_text(timeline: EditList) -> str:
    timebase, files = timeline.timebase, {}

    def file(edit: Edit) -> Element:
        """Described in full where it is first used."""
        footage = edit.footage
        if footage in files:
            return element("file", id=files[footage])
        streams = element("video", _picture(footage.size, timebase)), element("audio")
        return element(
            "file",
            *_values(name=footage.path.name, pathurl=footage.path.as_uri(), duration=len(edit.available)),
            _rate(timebase),
            _timecode(edit.available.start, timebase),
            element("media", *(stream for stream in streams if footage.has(stream.tag))),
            id=files.setdefault(footage, f"file-{len(files) + 1}"),
        )

    def clip(kind: str, number: int, edit: Edit) -> Element:
        first, recording = edit.source.start - edit.available.start, edit.footage.recording
        partners = ("video", "audio") if recording.has_picture and recording.has_sound else ()
        return element(
            "clipitem",
            *_values(name=edit.footage.path.name, duration=len(edit.available)),
            _rate(timebase),
            *_values(start=edit.record.start, end=edit.record.stop, **{"in": first}, out=first + len(edit.source)),
            file(edit),
            element("sourcetrack", *_values(mediatype=kind, trackindex=1)),
            *(element("link", *_values(linkclipref=f"{each}-{number}", mediatype=each)) for each in partners),
            element("comments", *_values(mastercomment1=edit.text)),
            id=f"{kind}-{number}",
        )

    def track(kind: str) -> Element:
        edits = ((n, edit) for n, edit in enumerate(timeline.edits, 1) if edit.footage.has(kind))
        return element("track", *(clip(kind, number, edit) for number, edit in edits))

    video = element("video", element("format", _picture(timeline.size, timebase)), track("video"))
    sequence = element(
        "sequence",
        *_values(name=timeline.title, duration=timeline.edits[-1].record.stop),
        _rate(timebase),
        _timecode(0, timebase),
        element("media", video, element("audio", track("audio"))),
    )
    return xml_text(element("xmeml", sequence, version=4), doctype=True)


def _values(**values: object) -> Iterator[Element]:
    return (element(tag, value) for tag, value in values.items())


def _rate(timebase: Timebase) -> Element:
    return element("rate", *_values(timebase=timebase.nominal, ntsc=str(timebase.rate.denominator == 1001).upper()))


def _timecode(frame: int, timebase: Timebase) -> Element:
    counting = "DF" if timebase.drops_frames else "NDF"
    return element(
        "timecode", _rate(timebase), *_values(string=timebase.timecode(frame), frame=frame, displayformat=counting)
    )


def _picture(size: tuple[int, int], timebase: Timebase) -> Element:
    return element("samplecharacteristics", _rate(timebase), *_values(width=size[0], height=size[1]))
