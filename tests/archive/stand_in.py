"""Lets `run` work on "videos" that are scripts. Only decoding and the pretrained models are stood in for."""

import base64
import json
import re
import zlib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

from castlist.archive.stages import StageCache
from castlist.pipeline import cues as saved
from castlist.pipeline import plan, runner
from castlist.records import Mention, Span
from castlist.records.pictures import Still, Stills
from tests.builders import Programme, embeddings

MODELS = {"face embedding": "built", "voice embedding": "built"}
SHOT_S = 20


def film(path, *shots, take=0):
    """Each shot is (body, the name in its caption or None, the words), with the last two optional."""
    path.parent.mkdir(parents=True, exist_ok=True)
    full = [(*shot, *(None, None, "")[len(shot) :]) for shot in shots]
    path.write_text(json.dumps({"take": take, "shots": full})[::-1])  # backwards, as a video holds no name as text
    return path


def _cues(video, shots):
    programme = Programme()
    for body, name, text in shots:
        programme.shot(SHOT_S, f"voice {body}", [f"face {body}"], name, lips=[0.9], text=text)
    titled = zip(programme.words, programme.words[1:], strict=False)
    mentions = [Mention(word.span, word.text, title.text) for title, word in titled if title.text == "Dr"]
    return programme.cues(video, mentions=mentions)


def _analyse(task):
    if not task.cache.has("script"):
        shots = json.loads(task.path.read_text()[::-1])["shots"]
        cues = _cues("", shots)
        task.cache.save("script", shots)
        task.cache.save("looks", [cues.faces, cues.voices, _stage(shots, "stills")])
    return []


def _stage(shots, stage):
    if stage == "text":
        return ()
    if stage == "faces":
        return [SimpleNamespace(portrait=f"picture of {body}.".encode()) for body, _, _ in shots]
    middles = (Span(SHOT_S * i, SHOT_S * (i + 1)).middle for i in range(len(shots)))
    return Stills(
        tuple(Still(time, f"frame of {shot[0]}.".encode()) for time, shot in zip(middles, shots, strict=True))
    )


def _shots(out, provenance):
    return StageCache(out, provenance.recording.fingerprint).load("script", list)


def stand_in(monkeypatch):
    toolkit = SimpleNamespace(identities=MODELS, prepare=lambda *_: None)
    monkeypatch.setattr(runner, "Toolkit", lambda *_: toolkit)
    for name in ("select_models", "choose_devices", "Workers"):
        monkeypatch.setattr(runner, name, MagicMock())
    monkeypatch.setattr(plan, "stage_keys", lambda *_: {})
    monkeypatch.setattr(plan.Task, "jobs", _analyse)
    monkeypatch.setattr(saved, "load_stage", lambda out, own, stage, _: _stage(_shots(out, own), stage))
    monkeypatch.setattr(
        saved,
        "load_cues",
        lambda out, own, *_: replace(_cues(own.video, _shots(out, own)), recording=own.recording),
    )


def traces_of(body):
    """The bytes by which a person's pictures and vectors show."""
    vectors = embeddings([f"face {body}", f"voice {body}"]).vectors
    packed = [vector.astype(kind).tobytes()[:24] for vector in vectors for kind in "ef"]
    return [f"picture of {body}.".encode(), f"frame of {body}.".encode(), *packed]


def left_in(folder: Path, traces):
    """The files that hold any of these bytes, in any case, as they are, compressed or in base64."""
    return sorted(
        str(path.relative_to(folder))
        for path in folder.rglob("*")
        if path.is_file() and (data := _unwrapped(path.read_bytes())) and any(t.lower() in data for t in traces)
    )


def _unwrapped(data):
    if data.startswith(b"\x78\x01"):
        return zlib.decompress(data).lower()
    coded = re.findall(rb'(?:webp|vector)\\?": ?\\?"([^"\\]*)', data)
    return b"".join([data, *map(base64.b64decode, coded)]).lower()
