"""The hard cases once more, on a video that goes through the real models.

Real people play the parts: each line is one of their own clips, so lips and voice go together.
"""

from dataclasses import replace

import pytest
from PIL import Image

from castlist.archive.provenance import all_provenances
from castlist.fusion.fuse import fuse
from castlist.pipeline import run
from castlist.pipeline.cues import load_cues
from castlist.records import Similarities
from demo.staging import SAMPLE_RATE, SIZE, Show, footage, lower_third, read_sound, side_by_side, still
from tests.builders import faces_at, speaker_at
from tests.shared_data import shared

pytestmark = pytest.mark.real_models

ACTORS = {"anchor": "01", "ann": "03", "bo": "15", "silent": "07", "reporter": "09", "dubbed": "11", "next": "13"}
BACKDROPS = {"ann": "#b03030", "bo": "#2f8f4f", "next": "#d0b040"}
LINE_S = 3.6


class Studio:
    def __init__(self):
        self.show, self.times = Show(), {}
        self.clips = {who: sorted(shared(f"data/talking-heads/person{n}").glob("*.mp4")) for who, n in ACTORS.items()}

    def talking(self, who):
        return footage(self.clips[who][0], background=BACKDROPS.get(who, "#1d2b45"))

    def listening(self, who):
        picture = self.talking(who)
        return lambda moment: picture(replace(moment, shot_s=0.0))

    def wide(self, *seated):
        """The close-ups' views, as small parts of one picture."""
        views = [self.listening(who) for who in seated]

        def picture(moment):
            screen = Image.new("RGB", SIZE, "#777c88")
            for seat, view in enumerate(views):
                screen.paste(view(moment).resize((144, 81)), (200 + 400 * seat, 220))
            return screen

        return picture

    def line(self, label, who, picture=None, name=None, left=60, seconds=LINE_S, cut=True):
        """`who` speaks their next clip, over their own face unless another picture is given."""
        if cut:
            self.show.cut(picture or self.talking(who))
        if name:
            self.show.overlay(lower_third(name, "Harbour pilot", left), seconds - 0.6, after_s=0.3)
        self.times[label] = self.show.now_s + seconds / 2
        self.show.say(who, read_sound(self.clips[who][0])[: round(seconds * SAMPLE_RATE)], pause_s=0.4)
        self.clips[who].append(self.clips[who].pop(0))


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    """The cues, and the time of each line."""
    s, folder = Studio(), tmp_path_factory.mktemp("staged")
    s.line("anchor", "anchor", name="Henry Wallace")
    s.line("ann", "ann", name="Maria Kelier")
    s.line("split", "ann", side_by_side(s.talking("ann"), s.listening("bo")), "Robert Chen", left=510)
    s.line("bo", "bo")
    s.line("reaction", "bo", s.listening("ann"))
    s.line("wide", "anchor", s.wide("bo", "ann"))
    s.line("ann again", "ann", name="Maria Keller")
    s.line("ann once more", "ann", name="Marla Keller")
    s.line("pictures", "reporter", still("#406080"))
    s.line("voice-over", "reporter", s.listening("bo"))
    s.line("silent", "reporter", s.listening("silent"), "Susan Parker")
    s.line("anchor again", "anchor")
    s.line("original", "dubbed", seconds=1.8)
    s.line("dub", "reporter", name="Tomasz Wieczorek", cut=False)
    s.line("next story", "anchor", s.wide("next"))
    s.show.write(folder / "staged.mp4")
    run([folder / "staged.mp4"], folder / "out", language="en")
    (provenance,) = all_provenances(folder / "out")
    return load_cues(folder / "out", provenance), s.times


@pytest.fixture(scope="module")
def result(staged, fusion):
    return fuse(staged[0], fusion)


@pytest.mark.parametrize(
    ("line", "speaker", "faces"),
    [
        ("split", "Maria Keller", ["Maria Keller", "Robert Chen"]),
        ("bo", "Robert Chen", ["Robert Chen"]),
        ("reaction", "Robert Chen", ["Maria Keller"]),
        ("silent", None, ["Susan Parker"]),
        ("dub", None, ["Tomasz Wieczorek"]),
        ("anchor again", "Henry Wallace", ["Henry Wallace"]),
        ("ann", "Maria Keller", ["Maria Keller"]),
        ("ann once more", "Maria Keller", ["Maria Keller"]),
        ("next story", "Henry Wallace", [None]),
    ],
)
def test_who_speaks_and_who_is_seen(staged, result, line, speaker, faces):
    time = staged[1][line]
    assert (speaker_at(result, time), faces_at(result, time)) == (speaker, faces)


@pytest.mark.parametrize(
    ("line", "speaker", "faces"),
    [("voice-over", None, ["Robert Chen"]), ("wide", "Henry Wallace", ["Robert Chen", "Maria Keller"])],
)
def test_a_face_that_the_light_model_may_miss_gets_no_other_name(staged, result, line, speaker, faces):
    time = staged[1][line]
    assert speaker_at(result, time) == speaker
    assert all(name in (right, None) for name, right in zip(faces_at(result, time), faces, strict=True))


def test_the_face_mends_the_anchor_s_voice_when_that_is_split(staged, fusion):
    cues, times = staged
    late = [turn.span.end > times["anchor again"] for turn in cues.turns]
    doubted = cues.voices.probabilities()
    for i, row in enumerate(doubted):
        row[[other != late[i] for other in late]] = row[[other != late[i] for other in late]].clip(max=0.25)
    turns = tuple(
        replace(turn, voice=turn.voice + "+" * is_late) for turn, is_late in zip(cues.turns, late, strict=True)
    )
    split = replace(cues, turns=turns, voices=Similarities(doubted))
    blind = replace(split, tracks=(), faces=None, speaking_faces=())
    unlearnt = replace(fusion, propagation=None)
    assert speaker_at(fuse(split, unlearnt), times["anchor again"]) == "Henry Wallace"
    assert speaker_at(fuse(blind, unlearnt), times["anchor again"]) is None
