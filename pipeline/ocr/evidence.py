"""What layout, timing and the rest of the screen say about a name: reasons for and against, in log odds.

The weights are set by hand against the model's own odds, which count for `MAX_WORDS_ODDS` at most. So a reason of -6
overrules any name, -3 only a doubtful one, and two of -3 any name without a title.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from ...models.ocr.caption_model import LineSense
from ...models.ocr.script_model import CHINESE
from ...records import Box
from ...records.names.affixes import PARTICLES
from .layout import NEAR, Line, Side, column, neighbours
from .name_parts import NameParts, is_brand, is_craft, is_credit, leads_in, marks_absence
from .titles import Title

MAX_WORDS_ODDS = 4.5

_LOOSE = 2.5
"""The gap between the lines of a card or of credits, in line heights."""
_LONG_S = 30.0
"""Captions last 4.5 s at the median, and a debate's may stay for a whole answer."""
_CLEAR_READING, _TITLED_CLEAR_READING, _BLUR_RANGE = 0.9, 0.8, 0.2
"""Overlays are read at 0.9 and more, signs in the scenery seldom above 0.75."""
_NOT_IN_NAMES = re.compile(r"[@#%$=]|\d.*\d|[2-46-9]|\.(?:com|org|net|gov|fr)\b", re.I)
_PHRASE_WITHOUT_SPACES = re.compile(r"[\u3040-\u309f\u4e00-\u9fff]{6}")
"""The model counts words by spaces, and a Chinese or Japanese name has fewer characters in a row than this."""
_SPOKEN = re.compile(r"(?:[?!…]|\.\.\.)\W*$|^[-–—\"“«].*[.\"”»]$| vs?\. ")
"""A lone subtitle, a work's title or a lawsuit."""
_LINKS = ("of", "to", "for", "on", "against", "and", "de", "à", "pour", "contre", "sur", "et")
_QUOTATION_MARKS = "\"“”«„'‘"


@dataclass(frozen=True, slots=True)
class Setting:
    """A name, and what goes with it on screen."""

    line: Line
    parts: NameParts
    others: list[Line]
    """The lines that are on screen with it."""
    title: Title
    faces: list[Box | None] | None
    """The faces on screen with it. None for a video in which no face was found at all."""
    cuts: int
    """How many cuts it stays through."""
    fills_shots: bool
    """Whether it comes and goes with the picture, never within a shot."""
    in_subtitles: bool
    sense: Callable[[str], LineSense]
    """The model, for lines read together."""

    def next_to(self, *sides: Side, reach: float = NEAR) -> list[Line]:
        """The nearest line on each side."""
        return [line for side in sides for line in neighbours(self.line, self.others, side, reach)[:1]]

    @property
    def untitled(self) -> float:
        return 1 - self.title.score


def reasons(setting: Setting) -> dict[str, float]:
    """The log odds that each reason adds, for those that apply."""
    weighed = {
        "title": 2.0 * setting.title.lines_score,
        "credit": -9.0 * _is_credited(setting),
        "absent": -9.0 * _is_absent(setting),
        "brand": -7.0 * is_brand(setting.parts.name) * setting.untitled,
        "list": -9.0 * _is_listed(setting),
        "quotation": -9.0 * _signs_quotation(setting),
        "page": -9.0 * _is_on_page(setting),
        "headline": -7.0 * _is_in_headline(setting) * setting.untitled,
        "topic": -2.0 * _heads_story(setting) * setting.untitled,
        "subtitle": -9.0 * setting.in_subtitles * setting.untitled,
        "punctuation": -6.0 * bool(_SPOKEN.search(setting.line.text)) * setting.untitled,
        "logo": -9.0 * _is_logo(setting),
        "cut off": -5.0 * _is_cut_off(setting) * setting.untitled,
        "top": -3.0 * (setting.line.box.bottom < 0.2) * setting.untitled,
        "backdrop": -6.0 * _is_backdrop(setting) * setting.untitled,
        "nobody": -(1.0 + 2.0 * setting.untitled) * (setting.faces == []),
        "blurred": -5.0 * _blur(setting),
        "small letter": -3.0 * _lacks_a_capital(setting.parts.written) * setting.untitled,
        "overwritten": -9.0 * _is_overwritten(setting),
        "address": -9.0 * bool(_NOT_IN_NAMES.search(setting.parts.written.split("(")[0])),
        "too long": -9.0 * bool(_PHRASE_WITHOUT_SPACES.search(setting.parts.name)),
        "no capitals": -9.0 * (_has_no_case(setting.parts.name) and not _is_laid_out_as_caption(setting)),
        "one word": -9.0 * _is_half_a_name(setting),
    }
    return {reason: odds for reason, odds in weighed.items() if odds}


def _is_credited(setting: Setting) -> bool:
    """`Producer` is a credit above a name. Below it, it is a title, unless nobody is seen or more credits follow.

    With the name of a firm or another title, it is always a title.
    """
    heads = [setting.parts.before, *(line.text for line in setting.next_to("above", "left", reach=1.5))]
    tails = [setting.parts.after, *(line.text for line in setting.next_to("below", "right"))]
    credit_lines = [line for line in setting.others if line.in_step_with(setting.line) and is_credit(line.text)]
    if any(leads_in(head) and not _ends_title(head, setting) for head in heads) or any(map(is_craft, heads + tails)):
        return True
    if len(credit_lines) > 1 and len(setting.faces or ()) < len(credit_lines):
        return True
    overlay = _stack(setting, "above", NEAR) + _stack(setting, "below", NEAR)
    if any(not is_credit(line.text) and line.sense.name < 0.5 for line in overlay):
        return False
    return any(map(is_credit, heads)) or (setting.faces == [] and any(map(is_credit, tails)))


def _ends_title(head: str, setting: Setting) -> bool:
    """`Interview with` and `Entretien avec` do introduce someone."""
    return bool(setting.faces) and bool(re.match(r"(?i)interview|entretien|rencontre|in conversation", head))


def _is_absent(setting: Setting) -> bool:
    parts, near = setting.parts, setting.next_to("above", "below", "left", "right")
    overlay = [line.text for line in near if line.in_step_with(setting.line)]
    return any(map(marks_absence, [parts.before, parts.after, parts.written.partition("(")[2], *overlay]))


def _stack(setting: Setting, side: Side, reach: float = _LOOSE) -> list[Line]:
    in_step = [line for line in setting.others if line.in_step_with(setting.line)]
    return list(column(setting.line, in_step, side, reach))


def _is_listed(setting: Setting) -> bool:
    """Three names in a column are a cast, a team or a ballot."""
    return sum(line.sense.name > 0.9 for line in _stack(setting, "above") + _stack(setting, "below")) >= 2


def _is_prose(line: Line) -> bool:
    return line.sense.sentence > 0.5 and sum(word.isalpha() and word == word.lower() for word in line.sense.words) >= 3


def _signs_quotation(setting: Setting) -> bool:
    """A quotation comes and goes with the name under it, which subtitles and a running headline don't."""
    above = _stack(setting, "above")
    sentences = [line for line in above if line.sense.sentence > 0.5]
    if not sentences:
        return False
    opened = any(line.text[0] in _QUOTATION_MARKS for line in sentences)
    runs_on = sum(map(_is_prose, above)) >= 2 and any(line.text[0].islower() for line in sentences)
    dashed = setting.line.text[0] in "-–—"
    return runs_on or dashed or len(sentences) >= 3 or (opened and (len(sentences) > 1 or setting.line.box.top < 0.7))


def _is_on_page(setting: Setting) -> bool:
    """A post or an article has prose where subtitles never go."""
    in_step = [line for line in setting.others if line.in_step_with(setting.line)]
    return sum(_is_prose(line) and line.box.bottom < 0.6 for line in in_step) >= 2


def _touching(setting: Setting, *sides: Side) -> list[Line]:
    """Parts of sentences that touch the name, and come and go with it."""
    near = setting.next_to(*sides, reach=0.6)
    return [other for other in near if other.in_step_with(setting.line) and other.sense.sentence > 0.5]


def _is_in_headline(setting: Setting) -> bool:
    """A headline on two lines keeps its size and its case, is broken near its middle, and reads as one sentence."""
    line = setting.line
    for other in _touching(setting, "above", "below"):
        upper, lower = (each.text for each in sorted((line, other), key=lambda each: each.box.top))
        text = f"{upper} {lower}"
        linked = upper.split()[-1].lower() in _LINKS or (text.isupper() and len(other.sense.words) > 2)
        runs_on = (text.isupper() or lower[0].islower()) if line.text == upper else linked
        alike = other.same_size_as(line) and other.text.isupper() == line.text.isupper()
        if runs_on and alike and other.box.width < 2.2 * line.box.width and setting.sense(text).sentence > 0.9:
            return True
    return False


def _heads_story(setting: Setting) -> bool:
    """A name can be the topic of the sentence under it. But that may also say who the person is: `Lost her home`."""
    tallest = 1.25 * setting.line.box.height
    return any(other.sense.sentence > 0.9 and other.box.height < tallest for other in _touching(setting, "below"))


def _blur(setting: Setting) -> float:
    clear = _TITLED_CLEAR_READING + (_CLEAR_READING - _TITLED_CLEAR_READING) * setting.untitled
    return min(max((clear - setting.line.seen.confidence) / _BLUR_RANGE, 0), 1)


def _lacks_a_capital(name: str) -> bool:
    """A design may do without capitals, but none leaves out only one."""
    words = name.split()
    ends = {*words[:1], *words[-1:]} - PARTICLES
    return not name.islower() and any(word.isalpha() and word.islower() for word in ends)


def _is_overwritten(setting: Setting) -> bool:
    """A reading of a line that was still arriving, where a surer and longer one stands in the same place."""
    seen = setting.line.seen
    rivals = (other.seen for other in setting.others if other.box.iou(seen.box) > 0.4)
    return any(rival.confidence > seen.confidence and rival.span.duration > seen.span.duration for rival in rivals)


def _is_half_a_name(setting: Setting) -> bool:
    """One word names someone only as a first name by itself, with a title and a face: `Samia`, then `Infirmière`."""
    first_name = setting.faces and setting.title.score > 0.8 and setting.line.sense.name_words.start == 0
    return " " not in setting.parts.name and not first_name and not CHINESE.match(setting.parts.name)


def _has_no_case(name: str) -> bool:
    return any(unicodedata.category(letter) == "Lo" for letter in name)


def _is_laid_out_as_caption(setting: Setting) -> bool:
    """Where words say little, a name needs a face, a title that comes or goes with it, and a caption's length."""
    is_brief = setting.line.span.duration <= _LONG_S or setting.line.sense.name > 0.5
    return bool(setting.faces) and setting.title.score > 0.5 and is_brief


def _is_cut_off(setting: Setting) -> bool:
    """Text at the picture's edge may be the end of something longer, unless it is one of a video call's name tags."""
    line = setting.line
    tags = (other for other in setting.others if other.sense.name > 0.9 and other.same_size_as(line))
    return (line.box.left < 0.002 or line.box.right > 0.998) and not any(map(line.in_step_with, tags))


def _is_backdrop(setting: Setting) -> bool:
    """A sponsor's wall or a sign behind someone is there for as long as the camera is, and reaches above the chin."""
    chins = [face.bottom for face in setting.faces or () if face]
    return setting.fills_shots and bool(chins) and setting.line.box.bottom < min(chins)


def _is_logo(setting: Setting) -> bool:
    """A show named after its host stays through the cuts, or is tucked into a corner on the right."""
    box = setting.line.box
    stays = setting.line.span.duration > _LONG_S * (1 + 3 * setting.title.score) and setting.cuts >= 3
    under_face = any(face and face.left < box.centre[0] < face.right for face in setting.faces or ())
    cornered = box.left > 0.75 and (box.top > 0.85 or box.bottom < 0.15) and setting.title.score < 0.5
    return stays or (cornered and not under_face)
