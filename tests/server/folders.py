"""A small archive in which each person's face and voice are known."""

from dataclasses import replace

from castlist.archive.corrections import load_corrections
from castlist.records import Box, Candidate, Span
from castlist.records.captions import TextLine
from castlist.report import write_report
from tests import builders
from tests.archive.folders import add, programme
from tests.report.folders import with_person

WORDS = "Over to Cy Young at the harbour, where the Café is closed."


def archive(out):
    """In `news`, the fourth turn is not Ann's, Bob is doubtful, and the third speaker is also unnamed in `late`."""
    cast = ("Ann Lee", "ann"), ("Bob Ray", "bob"), ("?", "cy"), ("Ann Lee", "dee"), ("Ann Lee", "dee"), ("?2", "eve")
    news, biometrics = programme(
        "news",
        *cast,
        words=builders.words(10, 20, WORDS),
        mentions=(builders.mention(12, "Cy Young", "Over to", "at the harbour"),),
        candidates=(Candidate(3, "Cy Young", 0.3, 0.3, 0.3),),
        text_lines=(TextLine(Span(41, 45), Box(0, 0, 1, 0.1), "STORM SHUTS HARBOUR"),),
    )
    turns, faces = [replace(turn, text="Well.") for turn in news.turns], list(news.faces)
    turns[1], faces[1] = replace(turns[1], text=WORDS, confidence=0.6), replace(faces[1], confidence=0.6)
    news = with_person(replace(news, turns=tuple(turns), faces=tuple(faces)), "Bob Ray", confidence=0.6)
    add(out, (news, biometrics), programme("2024/late", ("Ann Lee", "ann"), ("?", "cy")))
    write_report(out)
    return out


def rows(out):
    """Each correction's name or role, with its scope."""
    return [(c.speaker or c.face or c.name or c.role, c.scope) for c in load_corrections(out).values()]
