"""Builds output folders from timelines in which each person's face and voice are known."""

from dataclasses import replace

import pytest

from castlist.archive import load
from castlist.archive.folder import layout_of
from castlist.archive.update import save_result, update
from castlist.cli.app import main
from castlist.fusion.revision import Biometrics
from castlist.records import Candidate, Recording
from tests.builders import embeddings, result, speaker_at

TURN_S = 10.0


def programme(video, *cast, **changes):
    """A shot and a turn of 10 s for each of the cast, with the biometrics.

    Each is (who, body) or (who, face, voice). `who` is a name, or starts with "?"; None leaves a side out.
    """
    rows = [(TURN_S * i, TURN_S * (i + 1), who, bodies[0], bodies[-1]) for i, (who, *bodies) in enumerate(cast)]
    heard, seen = [row for row in rows if row[4]], [row for row in rows if row[3]]
    changes.setdefault("recording", Recording(f"{video}.mp4", video.encode().hex()))
    cuts = [TURN_S * i for i in range(len(cast) + 1)]
    own = result(video, [row[:3] for row in heard], [row[:3] for row in seen], cuts=cuts, **changes)
    names = {person.id: person.name for person in own.people}
    ranked = tuple(Candidate(a.shot, names[a.person], 0.9, 0.9, 0.9) for a in own.appearances if names[a.person])
    own = replace(own, candidates=own.candidates or ranked)
    voices, faces = embeddings([f"voice {row[4]}" for row in heard]), embeddings([f"face {row[3]}" for row in seen])
    return own, Biometrics(layout_of(own), voices, faces, tuple(f"picture of {row[3]}".encode() for row in seen))


def add(out, *programmes):
    """As a run does."""
    for own, biometrics in programmes:
        save_result(out, own, biometrics)
    return update(out)


def speakers(out, video):
    found = load(out)[video]
    return [speaker_at(found, turn.span.middle) for turn in found.turns]


def faces(out, video):
    found = load(out)[video]
    return [found.people_by_id()[face.person].name for face in found.faces]


def castlist(capsys, *arguments, status=0):
    """What the command prints, on standard output or, if it fails, on standard error."""
    capsys.readouterr()
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    printed = capsys.readouterr()
    assert (stop.value.code or 0) == status, printed.err
    return printed.err if status else printed.out
