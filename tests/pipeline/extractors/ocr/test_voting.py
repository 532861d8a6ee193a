from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.models.ocr.ppocr import Reading
from castlist.pipeline.ocr.lines.voting import vote


def voted(*texts, weights=None):
    return vote([Reading(text, (0.9,) * len(text)) for text in texts], weights or [1] * len(texts)).text


def test_three_wrong_readings_give_the_right_name():
    assert voted("Mar1a Keller", "MariaKeller", "Maria Kelller.") == "Maria Keller"


def test_of_two_readings_the_surer_character_wins():
    assert vote([Reading("Ibanez", (1, 1, 0.5, 1, 1, 1)), Reading("Ibánez", (1,) * 6)], [1, 1]).text == "Ibánez"


def test_a_brief_partial_reading_is_outvoted():
    assert voted("Maria Kel", "Maria Kel", "Maria Keller", weights=[0.1, 0.1, 3]) == "Maria Keller"


@settings(derandomize=True)
@given(st.text("abc ", max_size=8), st.text("abc ", max_size=8))
def test_a_majority_wins_wherever_it_stands(majority, other):
    assert voted(other, majority, majority) == voted(majority, majority, other) == majority
