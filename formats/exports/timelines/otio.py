"""OpenTimelineIO's JSON. Its library has no builds for the newest Python, and writing needs little of it."""

import json

from .edit_list import Edit, EditList


def otio_text(timeline: EditList) -> str:
    def time(frames: int) -> dict[str, object]:
        return _of("RationalTime.1", rate=float(timeline.timebase.rate), value=float(frames))

    def stretch(frames: range) -> dict[str, object]:
        return _of("TimeRange.1", start_time=time(frames.start), duration=time(len(frames)))

    def item(edit: Edit, kind: str) -> dict[str, object]:
        if not edit.footage.has(kind):
            return _of("Gap.1", source_range=stretch(range(len(edit.source))))
        path = edit.footage.path
        return _of(
            "Clip.1",
            name=path.name,
            source_range=stretch(edit.source),
            media_reference=_of(
                "ExternalReference.1", target_url=path.as_uri(), available_range=stretch(edit.available)
            ),
            metadata={"castlist": {"speaker": timeline.title, "text": edit.text}},
        )

    tracks = [
        _of("Track.1", name=kind.title(), kind=kind.title(), children=[item(edit, kind) for edit in timeline.edits])
        for kind in ("video", "audio")
    ]
    stack = _of("Stack.1", name="tracks", children=tracks)
    whole = _of("Timeline.1", name=timeline.title, global_start_time=time(0), tracks=stack)
    return json.dumps(whole, indent=2) + "\n"


def _of(schema: str, **fields: object) -> dict[str, object]:
    return {"OTIO_SCHEMA": schema, **fields}
