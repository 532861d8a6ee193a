import pytest

from castlist.fusion.names.caption_claims import place_captions
from castlist.records import Cues, Span, Turn
from tests.pipeline.extractors.ocr.test_finding import FACE, find, names, stack


def running(*cues, seconds=3.0, **place):
    """Left-aligned cues, one after another. A bar breaks the line."""
    times = ((5 + seconds * i, 5 + seconds * (i + 1) - 0.2) for i in range(len(cues)))
    return [
        line
        for cue, (start, end) in zip(cues, times, strict=True)
        for line in stack(*cue.split("|"), start=start, end=end, **place)
    ]


@pytest.mark.parametrize(
    ("cues", "seconds"),
    [
        (
            [
                "We waited for hours.",
                "Then the door opened and out came|Peter Lindgren.",
                "He said nothing.",
                "We left.",
            ],
            3,
        ),
        (["Il a fallu attendre", "la décision de", "Claire Fontaine", "pour rouvrir l'école.", "C'est long."], 2.5),
        (["AND THEN", "OUT OF NOWHERE", "PETER LINDGREN", "TAKES THE LEAD", "AGAIN"], 1.2),
        (["Мы долго ждали,", "когда приедет", "Ольга Смирнова", "и всё объяснит.", "Она не приехала."], 3),
        (["今天天氣很好|我們出門", "王小明", "他說不想去", "大家都很失望|只好回家", "明天再說"], 3),
    ],
)
@pytest.mark.parametrize("top", [0.3, 0.8])
def test_a_name_in_running_subtitles_is_talk(cues, seconds, top):
    assert names(running(*cues, seconds=seconds, top=top)) == []


def test_name_captions_in_a_row_are_no_subtitles():
    people = ["Peter Lindgren", "Claire Fontaine", "Omar Haddad", "Dora McKenna"]
    assert names(running(*people, seconds=1.5)) == people


def test_a_caption_beside_subtitles_or_among_headlines_stays():
    talk = running("We waited for hours.", "Nobody came to see us.", "So we went home.", "That was it.", top=0.88)
    assert names([*talk, *stack("Omar Haddad", top=0.65)]) == ["Omar Haddad"]
    assert names(running("STORM HITS COAST", "OMAR HADDAD", "ROADS ARE CLOSED", "MORE RAIN AHEAD", seconds=6)) == [
        "Omar Haddad"
    ]


def test_a_caption_that_stays_while_the_subtitles_above_it_change_is_none_of_them():
    talk = running("we waited", "for hours", "and nobody", "came to", "see us", "at all", seconds=1.2, top=0.7)
    assert names([*talk, *stack("Omar Haddad", top=0.77, start=6.2, end=10)]) == ["Omar Haddad"]


def test_headlines_that_flip_slowly_are_no_subtitles():
    lines = running("La grève continue", "Les écoles fermées", "Claire Fontaine", "Un vote ce soir", seconds=7)
    assert names(lines) == ["Claire Fontaine"]


def test_a_speaker_label_names_the_voice_and_not_the_face_on_screen():
    lines = running(">> OMAR HADDAD: We waited.", "Nobody came to see us.", "[Dora McKenna] That is untrue.", "We did.")
    captions = find(lines)
    assert [caption.name for caption in captions] == ["Omar Haddad", "Dora McKenna"]
    turns = Turn(Span(5, 11), "a"), Turn(Span(11, 17), "b")
    placings = place_captions(Cues("v", 100, tracks=(FACE,), captions=captions, turns=turns))
    assert [(placing.tracks, list(placing.turns)) for placing in placings] == [({}, [0]), ({}, [1])]


def test_a_quotation_among_flipping_headlines_labels_nobody():
    lines = running("La grève continue", "Claire Fontaine : il faut négocier", "Les écoles fermées", "Un vote ce soir")
    assert names(lines) == []


def test_a_video_calls_name_tags_may_touch_the_edge():
    tags = [*stack("Omar Haddad", left=0.0, top=0.45), *stack("Dora McKenna", left=0.5, top=0.45)]
    assert sorted(names(tags)) == ["Dora McKenna", "Omar Haddad"]
    assert names(tags[:1]) == []
