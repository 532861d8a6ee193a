"""Programmes as text, with the speakers and the person names known."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...models.mentions.tagger import FIRST, FURTHER, OUTSIDE
from ...models.mentions.tokens import tokens_of
from ...records.names.affixes import PARTICLES
from ..degrade import spoken_tokens
from ..transcripts import Episode
from .name_stock import name_stock
from .teacher import Run, capitalised_runs

UNSURE = -100
"""The tag of a token that teaches nothing."""
_NEVER_NAMES = re.compile(
    r"(?:m|mrs?|ms|dr|mme|mlle|sen)\.?|monsieur|madame|mademoiselle|sir|senator|pr[eé]sident|g[eé]n[eé]ral|governor"
    r"|judge|professor|maître|minister|ministre|congressman|god|dieu|merci|bonsoir|bonjour",
    re.IGNORECASE,
)
"""Words that the teacher, which knows only English news, often takes into a name."""


@dataclass(frozen=True, slots=True)
class ScriptLine:
    """One turn."""

    speaker: str
    name: str | None
    tokens: list[str]
    tags: list[int]


@dataclass(frozen=True, slots=True)
class Script:
    source: str
    language: str
    lines: list[ScriptLine]


def untagged_script(episode: Episode) -> Script:
    lines = []
    for turn, speaker in zip(episode.turns, episode.speakers(), strict=True):
        if tokens := spoken_tokens(turn.text):
            lines.append(ScriptLine(turn.speaker or speaker, turn.speaker, tokens, [OUTSIDE] * len(tokens)))
    return Script(episode.source, episode.language, lines)


def tag_scripts(scripts: Sequence[Script], verdicts: Mapping[Run, Sequence[float]], common: set[str]) -> None:
    """Fills in the tags from the teacher's verdicts, which the known speakers overrule.

    The teacher saw a lone word in one context only. So it counts as a name only if it is also part of a full name.
    """
    speakers = {tuple(tokens_of(line.name)) for script in scripts for line in script.lines if line.name}
    parts = {name for names in name_stock().given.values() for name in names} | {w for name in speakers for w in name}
    for run, chances in verdicts.items():
        if len(words := [word for word, chance in zip(run, chances, strict=True) if chance > 0.9]) > 1:
            parts.update(words)
    for line in (line for script in scripts for line in script.lines):
        for start, end in capitalised_runs(line.tokens, common):
            run = tuple(line.tokens[start:end])
            chances = [1.0] * len(run) if run in speakers and len(run) > 1 else verdicts.get(run)
            line.tags[start:end] = _tags(run, chances, parts, common) if chances else [UNSURE] * len(run)


def _tags(run: Run, chances: Sequence[float], parts: set[str], common: set[str]) -> list[int]:
    inside = [chance > 0.3 and not _NEVER_NAMES.fullmatch(word) for word, chance in zip(run, chances, strict=True)]
    for i in range(1, len(run) - 1):
        inside[i] = inside[i] or (run[i] in PARTICLES and inside[i - 1] and inside[i + 1])
    tags = []
    for i, word in enumerate(run):
        follows, leads = i > 0 and inside[i - 1], i + 1 < len(run) and inside[i + 1]
        doubted = chances[i] < 0.7 or (word.lower() in common and word not in parts)
        if not inside[i]:
            tags.append(OUTSIDE)
        elif word not in PARTICLES and (doubted or not (follows or leads or word in parts)):
            tags.append(UNSURE)
        else:
            tags.append(FURTHER if follows else FIRST)
    return tags
