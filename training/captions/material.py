"""The pools of names, titles, places and sentences that training lines are made from."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from wordfreq import top_n_list

from ...models.ocr.caption_words import CaptionLexicon
from ...records.names.keys import bare_name, name_key
from ..transcripts import Episode
from .corpora import CAPTION_MARK, ScreenText, read_overlays, read_screen_text, third_eye_lines
from .sorting import Sorter
from .vocabulary import COMMON_WORDS, Locale

_TITLED = re.compile(
    r"(?:(?:Dr|Sen|Rep|Gov)\. )?[A-Z][a-z]+ [A-Z][a-z]+ (?:[|Il,] )?([A-Z][\w ,.&'-]+)|[A-Z .>]+ \| (.+)"
)
_SUBJECT = re.compile(r"\b(?:[Hh]e|[Ss]he|[Ii]l|[Ee]lle|Trump|Obama|Macron) ([a-zà-ÿ][^.?!,]+)")
_THING = re.compile(r"\b(?:the|in|at|on|le|la|au|du|en) ([A-ZÉ][\w-]+(?: [A-ZÉ][\w-]+){1,2})(?! [A-Z]|\w)")
_HEADLINE_NAME = re.compile(r"\b(?:(?:PRESIDENT|PRES|DONALD|JOE) )?(?:TRUMP|BIDEN)\b", re.I)


@dataclass(frozen=True, slots=True)
class Material:
    locales: Sequence[Locale]
    captions: list[tuple[str, str, str]]
    """Real name lines: what stands before the name, the name, and what follows."""
    names: list[str]
    titles: list[str]
    headlines: list[str]
    named_headlines: list[str]
    """Headlines with `{name}` where someone was named."""
    sentences: dict[str, list[str]]
    predicates: dict[str, list[str]]
    """What follows a person who is the subject of a sentence."""
    things: list[str]
    """Capitalised phrases that follow an article, so are not people: the Dow Jones, le Palais Bourbon."""
    overlays: list[str]
    """Real overlays that are made of common words, whatever their kind."""
    debris: list[str]
    """Logos and scenery, as a reader garbles them."""
    words: dict[str, list[str]]
    """Common words that are nobody's name."""


def gather(
    data: Path, unseen_folds: set[int], locales: Sequence[Locale], episodes: Sequence[Episode], lexicon: CaptionLexicon
) -> Material:
    """Nothing comes from the programmes in `unseen_folds`, nor from other captions of the people named in them."""
    gold = read_screen_text(data, "aapb-gold")
    unseen = {name_key(bare_name(record.name)) for record in gold if record.name and record.fold in unseen_folds}

    def seen(records: list[ScreenText]) -> list[ScreenText]:
        return [r for r in records if r.fold not in unseen_folds and name_key(bare_name(r.name or "")) not in unseen]

    sorter = Sorter(lexicon)
    gold, silver = seen(gold), seen(read_screen_text(data, "aapb-ocr-silver"))
    screens = [lines for record in seen(read_screen_text(data, "thirdeye-ocr")) if (lines := third_eye_lines(record))]
    screen_lines, overlays = {line for lines in screens for line in lines}, read_overlays(data)
    turns = [turn for episode in episodes for turn in episode.turns]
    captions = _name_lines(gold)
    names = {turn.speaker for turn in turns if turn.speaker} | {bare_name(r.name) for r in silver if r.name}
    names = {name for name in names | {name for _, name, _ in captions} if " " in name and name_key(name) not in unseen}
    titles, surnames = _titles(gold + silver, episodes, screen_lines, sorter), {n.split()[-1].upper() for n in names}
    headlines = sorted({first for first, *_ in screens if sorter.is_headline(first) and not re.search("[{}]", first)})
    things = {thing for turn in turns for thing in _THING.findall(turn.text)}
    return Material(
        locales=[replace(locale, given=sorter.without_words(locale.given)) for locale in locales],
        captions=captions,
        names=sorted(
            names | {line.title() for line in filter(sorter.is_name, overlays) if name_key(line) not in unseen}
        ),
        titles=sorted(title for title in titles if len(title) > 2 and title.upper() not in surnames),
        headlines=headlines,
        named_headlines=[
            _HEADLINE_NAME.sub("{name}", text, count=1) for text in filter(_HEADLINE_NAME.search, headlines)
        ],
        sentences=_by_language(episodes, lambda text: [s for s in re.split(r"(?<=[.?!]) ", text) if s.count(" ") > 2]),
        predicates=_by_language(episodes, _SUBJECT.findall),
        things=sorted(thing for thing in things - names if not sorter.has_given_name(thing)),
        overlays=list(filter(sorter.is_common_phrase, overlays)),
        debris=sorted(line for line in screen_lines if sorter.holds_no_name(line) and not CAPTION_MARK.search(line)),
        words={
            language: [w for w in top_n_list(language, count) if sorter.holds_no_name(w) or sorter.ordinary(w).all()]
            for language, count in COMMON_WORDS.items()
        },
    )


def _name_lines(records: list[ScreenText]) -> list[tuple[str, str, str]]:
    lines = {name for record in records if record.name and (name := record.name.strip()) in record.lines}
    return sorted(parts for line in lines if (parts := line.partition(bare_name(line)))[1])


def _titles(records: list[ScreenText], episodes: Sequence[Episode], screen_lines: set[str], sorter: Sorter) -> set[str]:
    """Labelled titles, the publishers' descriptions of speakers, and the ends of lines that look like captions."""
    titles = {line.strip() for record in records for title in record.titles for line in title.splitlines()}
    titles |= {turn.label for episode in episodes if episode.language == "en" for turn in episode.turns}
    ends = (m[1] or m[2] for line in filter(CAPTION_MARK.search, screen_lines) if (m := _TITLED.fullmatch(line)))
    return titles | {end for end in ends if len(end) < 60 and sorter.ordinary(end).any()}


def _by_language(episodes: Sequence[Episode], find: Callable[[str], list[str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for episode in episodes:
        for turn in episode.turns:
            found[episode.language] += find(turn.text)
    return found
