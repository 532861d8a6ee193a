"""Gives ordinary case to a transcript in capitals, as closed captions are: the name tagger reads case."""

import re
from dataclasses import replace

from ...models.mentions.word_lists import word_kinds
from ...records import Word, name_key, tidy_name

MIN_CAPITALS_RATIO = 10  # words in capitals to the others; a captioner writes `Reporter` or `McCAIN`


def truecased(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """An ordinary word loses its capital, unless it starts a sentence or follows a given name."""
    mixed = sum(word.text != word.text.upper() for word in words)
    if sum(word.text.isupper() for word in words) <= MIN_CAPITALS_RATIO * mixed:
        return words
    cased, keeps_capital = [], True
    for word in words:
        key = name_key(re.split("['’]", word.text)[0])
        if (kind := word_kinds().get(key)) == "ordinary" or key == "i":
            text = word.text.capitalize() if keeps_capital or key == "i" else word.text.lower()
        else:
            text = tidy_name(word.text) or word.text
        cased.append(replace(word, text=text))
        keeps_capital = text.endswith((".", "?", "!")) or (kind in ("men", "women") and text[-1].isalpha())
    return tuple(cased)
