"""Names that are set on two lines, or in two boxes side by side: `Jean-Marc` and `LE GALL`."""

from collections.abc import Callable

from ...models.ocr.caption_model import LineSense
from ...records.captions import TextLine
from ...records.geometry import SpanIndex
from ...records.names.affixes import HONORIFICS
from ...records.names.keys import name_key
from .layout import Line, around, neighbours, shown_with


def rejoin_names(lines: list[Line], read: Callable[[str], LineSense]) -> list[Line]:
    """The lines, with the two halves of each such name made into one."""
    index = SpanIndex([line.span for line in lines])
    joined: dict[Line, Line | None] = {}
    for first in sorted(lines, key=lambda line: line.box.top):
        broken = first.text.endswith("-")
        if first in joined or not (broken or _may_be_given_name(first, read)):
            continue
        others = [line for line in shown_with(first, lines, index) if line not in joined and line.in_step_with(first)]
        for second in neighbours(first, others, "right", 0.4)[:1] + neighbours(first, others, "below", 0.5)[:1]:
            text = first.text + ("" if broken else " ") + second.text
            sense = read(text)
            bridges = broken or sense.name_words.start < len(first.sense.words) < sense.name_words.stop
            whole = not broken and len(second.sense.name_words) > 1 and _is_given_name(second.sense.words[0], read)
            titles_it = second.sense.title > 0.9 or second.box.height < 0.75 * first.box.height
            if bridges and sense.name > 0.9 and not whole and not titles_it:
                confidence = min(first.seen.confidence, second.seen.confidence)
                joined[first] = Line(TextLine(first.span, around(first.box, second.box), text, confidence), sense)
                joined[second] = None
                break
    return [kept for line in lines if (kept := joined.get(line, line))]


def _may_be_given_name(line: Line, read: Callable[[str], LineSense]) -> bool:
    """With or without an honorific. Initials count."""
    *before, last = line.sense.words or ("",)
    return all(name_key(word) in HONORIFICS for word in before) and (len(last) <= 2 or _is_given_name(last, read))


def _is_given_name(word: str, read: Callable[[str], LineSense]) -> bool:
    return len(name_key(word)) > 2 and read(word).name > 0.1
