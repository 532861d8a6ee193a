from castlist.records import Span, Word
from castlist.records.speech import turns_of_words

LONG, INTERJECTION, LATER = Span(0, 10), Span(4, 5), Span(10.4, 12)


def test_a_word_in_two_turns_goes_to_the_one_that_it_was_heard_in():
    words = [Word(Span(4.2, 4.6), "yes", turn_start_s=start) for start in (4, 0, None)]
    assert turns_of_words(words, [LONG, INTERJECTION]) == [1, 0, 0]


def test_a_word_of_no_known_turn_goes_to_the_nearest_if_one_is_near():
    words = [Word(Span(start, start + 0.2), "so") for start in (9.95, 10.2, 12.5, 20)]
    assert turns_of_words(words, [LONG, LATER]) == [0, 1, 1, None]
    assert turns_of_words(words, []) == [None] * 4


def test_words_follow_a_turn_that_was_divided():
    words = [Word(Span(start, start + 0.3), "so", turn_start_s=0) for start in (1, 2, 8)]
    assert turns_of_words(words, [Span(0, 2), Span(2, 10), INTERJECTION]) == [0, 1, 1]
