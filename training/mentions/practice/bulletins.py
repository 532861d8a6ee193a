"""Builds short practice programmes from model-written phrases and real sentences.

The transcripts are mostly American studio talk and French debates. These add what they lack: short bulletins, French
hand-overs and sign-offs, and people who are talked about just before a stranger speaks.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from ..scripts import Script, ScriptLine
from .borrowing import borrow
from .phrases import SOURCE, Character, PhraseWriter, templates

_GOSSIP_BEFORE_NEW, _GOSSIP_BEFORE_KNOWN = 0.5, 0.03
_INTRODUCTION_TOKENS = 40
"""A turn with a name this near its end may be a real introduction, and is left alone."""
_DRILLS = {
    ("to_guest ...:0.25 question:0.4", "reply:0.1 ...", "after_guest:0.15"): 5,
    ("to_reporter ...:0.05", "reply:0.1 ... sign_off:0.15", "after_reporter:0.15"): 4,
    ("to_clip ...:0.1", "...", "after_clip:0.1"): 2,
    ("to_floor", "from_floor:0.5 ... about:0.2", "after_guest:0.1"): 1,
    ("to_questioner", "reply:0.3 ... about:0.2", ""): 1,
    ("billing", "opening:0.6 ...", ""): 1,
    ("...", "own_name ...:0.5", ""): 1,
    ("prompt", "...", ""): 1,
    ("about:0.4 about ... about:0.4 ...:0.5 question:0.2", "...", "about:0.2"): 5,
    ("welcome", "reply:0.2 ...", "after_guest:0.3"): 0.7,
    ("trailer", "advert:0.4 ...", ""): 2,
    ("advert", "... advert:0.3", ""): 1.5,
    ("...", "... sign_off:0.3", "after_reporter:0.8"): 2,
    ("about ...:0.15 question:0.15 to_stranger:0.1", "...", "about:0.2"): 9,
}
"""What the host says, what the next voice says and what the host adds, with how often each is drilled."""


def write_bulletins(scripts: Sequence[Script], counts: Mapping[str, int], random: Random) -> list[Script]:
    """`counts` programmes in each language. `scripts` lend the real sentences."""
    bulletins = []
    for language, count in counts.items():
        borrowed, phrases = borrow(scripts, language), templates(language)
        for number in range(count):
            bulletin = _Bulletin(language, phrases, borrowed, random)
            bulletins.append(bulletin.drill() if number % 2 else bulletin.write())
    return bulletins


def with_gossip(scripts: Sequence[Script], random: Random) -> list[Script]:
    """The transcripts, with an absent person talked about just before some voices are first heard.

    Edited programmes seldom do that, so without it a model takes any name before a new voice for an introduction.
    """
    writers = {
        language: _Bulletin(language, templates(language), borrow(scripts, language), random)
        for language in sorted({script.language for script in scripts})
    }
    changed = []
    for script in scripts:
        lines, heard = list(script.lines), set()
        for i, (line, following) in enumerate(pairwise(script.lines)):
            heard.add(line.speaker)
            share = _GOSSIP_BEFORE_KNOWN if following.speaker in heard else _GOSSIP_BEFORE_NEW
            if not any(line.tags[-_INTRODUCTION_TOKENS:]) and random.random() < share:
                added = writers[script.language].gossip()
                lines[i] = replace(line, tokens=line.tokens + added.tokens, tags=line.tags + added.tags)
        changed.append(replace(script, lines=lines))
    return changed


class _Bulletin(PhraseWriter):
    def write(self) -> Script:
        if self._chance(0.1):
            self._say(self._person(), "billing", next=self._host)
        if self._chance(0.15):
            self._say(self._host, "opening:0.4 self")
            self._say(self._person(), "co_host ...:0.7")
        else:
            self._say(self._host, "opening:0.8 self:0.6 ...:0.4")
        items = [self._report, self._interview] * 2 + [self._panel, self._tease, self._round_up]
        items += [self._forum, self._press_conference, self._commercial_break]
        for _ in range(self._random.randint(1, 3)):
            self._random.choice(items)()
        self._say(self._host, "about:0.2 closing:0.7")
        if self._chance(0.3):
            self._say(self._person(), "advert:0.3 ...")
        late = self._random.randrange(len(self._lines)) if self._chance(0.2) else 0  # a recording may start anywhere
        length = self._random.randint(2, 4) if self._chance(0.15) else len(self._lines)
        return Script(SOURCE, self._language, self._lines[late : late + length])

    def drill(self) -> Script:
        """Little but hand-overs and gossip. It may start just after someone has spoken."""
        earlier = self._random.choice(["after_reporter", "after_reporter", "after_clip"])
        if self._chance(0.08):
            self._interview(opening="welcome")
        else:
            self._say(self._host, earlier if self._chance(0.3) else "opening:0.3 self:0.35", last=self._person())
        for lead, reply, close in self._random.choices(
            list(_DRILLS), list(_DRILLS.values()), k=self._random.randint(1, 7)
        ):
            speaker = self._person()
            self._say(self._host, f"...:0.4 {lead}", next=speaker, you=speaker)
            self._say(speaker, reply, you=self._host)
            self._say(self._host, close, last=speaker, you=speaker)
        self._say(self._host, "closing:0.15")
        return Script(SOURCE, self._language, self._lines)

    def gossip(self) -> ScriptLine:
        self._say(self._host, "about")
        return self._lines.pop()

    def _report(self) -> None:
        host, reporter = self._host, self._person()
        self._say(host, "...:0.7 about:0.45 to_reporter:0.75 prompt:0.12 ...:0.05", next=reporter, you=reporter)
        self._say(reporter, "reply:0.3 reporter_self:0.07 ... plain:0.15 about:0.2", you=host)
        for _ in range(self._random.choice([0, 0, 1, 1, 2])):
            self._excerpt(reporter)
        self._say(reporter, "...:0.6 about:0.1 sign_off:0.55 hand_back:0.15", you=host)
        self._say(host, "after_reporter:0.5", last=reporter)

    def _excerpt(self, narrator: Character | None = None) -> None:
        narrator, speaker = narrator or self._host, self._person()
        named = self._chance(0.35)
        lead = "about:0.2 to_clip ...:0.15" if named else "about:0.8 about:0.2 plain:0.1 ...:0.25 to_stranger:0.3"
        self._say(narrator, f"...:0.6 {lead}", next=speaker)
        self._say(speaker, "own_name:0.08 about:0.07 ... about:0.12")
        self._say(narrator, "after_clip:0.2 about:0.3", last=speaker)

    def _round_up(self) -> None:
        """One voice after another, each after a name. Only the wording tells whose name it is."""
        for _ in range(self._random.randint(4, 9)):
            speaker = self._person()
            lead = self._random.choice(["to_clip", "to_guest", "to_reporter"]) if self._chance(0.3) else "about"
            self._say(self._host, f"...:0.5 {lead} question:0.1 ...:0.1", next=speaker, you=speaker)
            self._say(speaker, "...")

    def _interview(self, guest: Character | None = None, opening: str = "") -> None:
        lead = "prompt:0.4" if guest else "...:0.6 about:0.35 to_guest:0.8 ...:0.15 about:0.1 prompt:0.25 question:0.3"
        host, guest = self._host, guest or self._person()
        self._say(host, f"{opening or lead} question:0.1", next=guest, you=guest)
        self._say(guest, "reply:0.3 own_name:0.04 ...", you=host)
        for _ in range(self._random.choice([0, 0, 1, 2])):
            self._say(host, self._random.choice(["prompt", "question", "about question:0.5", "..."]), you=guest)
            self._say(guest, "reply:0.1 ... about:0.15", you=host)
        self._say(host, "after_guest:0.5", last=guest, you=guest)

    def _panel(self) -> None:
        host, guests = self._host, [self._person(), self._person()]
        self._say(host, "...:0.5 to_panel:0.8", next=guests[0], later=guests[1])
        if self._chance(0.25):
            guests.reverse()
        for turn, guest in enumerate(guests * self._random.randint(1, 2)):
            self._say(host, "prompt" if turn == 0 else "prompt:0.75", you=guest)
            self._say(guest, "reply:0.2 ... about:0.1", you=host)
            self._say(host, "after_guest:0.15", last=guest, you=guest)

    def _forum(self) -> None:
        """A guest is introduced, and first speaks after a member of the public."""
        host, guest = self._host, self._person()
        self._say(host, "to_forum ...:0.3", later=guest)
        for _ in range(self._random.randint(1, 2)):
            asker = self._person()
            self._say(host, "to_questioner:0.85", next=asker)
            self._say(asker, "reply:0.3 ...:0.8 about:0.3 prompt:0.3 question:0.6", you=guest)
            self._say(guest, "reply:0.2 ... ... about:0.2 ... ...:0.5", you=asker)
            if self._chance(0.5):
                self._say(host, "prompt:0.6 question:0.5 ...:0.3", you=guest)
                self._say(guest, "... ... ...:0.5")

    def _press_conference(self) -> None:
        """Nobody introduces whoever answers, and the questions are about other people."""
        speaker = self._person()
        for _ in range(self._random.randint(1, 3)):
            self._say(self._person(), "own_name:0.15 prompt:0.4 ...:0.3 about:0.8 question:0.5", you=speaker)
            self._say(speaker, "... about:0.25 ...:0.6")

    def _commercial_break(self) -> None:
        self._say(self._host, "trailer:0.6")
        for _ in range(self._random.randint(1, 3)):
            self._say(self._person(), self._random.choice(["...:0.7 advert", "...:0.5 trailer", "..."]))

    def _tease(self) -> None:
        guest = self._person()
        self._say(self._host, "ahead", later=guest)
        self._random.choice([self._report, self._excerpt])()
        self._interview(guest)
