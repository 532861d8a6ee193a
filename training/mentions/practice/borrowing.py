"""Real sentences from the transcripts, for practice programmes to be filled with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....models.mentions.tagger import FIRST, FURTHER, OUTSIDE
from ....models.mentions.tokens import SENTENCE_ENDS
from ..scripts import Script, ScriptLine

_LENGTHS = range(6, 28)
_PRONOUNS = frozenset({"he", "she", "him", "il", "elle"})
_IMPERSONAL = frozenset({"y", "faut", "faudra", "faudrait", "fallait", "n'", "ne", "s'", "me"})
"""After these, French `il` is seldom a person."""
_ADDRESSING = frozenset({"you", "your", "us", "me", "i", "thank", "thanks", "vous", "votre", "merci", "nous"})


@dataclass(frozen=True, slots=True)
class Borrowed:
    nameless: list[list[str]]
    gossip: list[tuple[list[str], list[str]]]
    """What comes before and after the name, in sentences about someone who is not there."""


def borrow(scripts: Sequence[Script], language: str) -> Borrowed:
    borrowed = Borrowed([], [])
    for script in (script for script in scripts if script.language == language):
        present = {word for line in script.lines for word in (line.name or "").split()}
        for tokens, tags in (sentence for line in script.lines for sentence in _sentences(line)):
            if set(tags) == {OUTSIDE}:
                borrowed.nameless.append(tokens)
            if gap := _absent_person(tokens, tags, present):
                borrowed.gossip.append((tokens[: gap.start], tokens[gap.stop :]))
    return borrowed


def _sentences(line: ScriptLine) -> Iterator[tuple[list[str], list[int]]]:
    start = 0
    for end, token in enumerate(line.tokens, 1):
        if token in SENTENCE_ENDS:
            if end - start in _LENGTHS:
                yield line.tokens[start:end], line.tags[start:end]
            start = end


def _absent_person(tokens: list[str], tags: list[int], present: set[str]) -> range | None:
    """Where the sentence has its one name, if that is no speaker's, or else a pronoun that a name can replace."""
    named = [i for i, tag in enumerate(tags) if tag != OUTSIDE]
    if not named:
        lower = [token.lower() for token in tokens]
        pronouns = (i for i, word in enumerate(lower[:-1]) if word in _PRONOUNS and lower[i + 1] not in _IMPERSONAL)
        return next((range(i, i + 1) for i in pronouns), None)
    if [tags[i] for i in named] != [FIRST] + [FURTHER] * (len(named) - 1) or present & {tokens[i] for i in named}:
        return None
    set_apart = tokens[named[-1] + 1] in ",.?!" and (named[0] == 0 or tokens[named[0] - 1] == ",")
    if set_apart and (len(named) == 1 or _ADDRESSING & {token.lower() for token in tokens}):
        return None  # spoken to, though the transcript lacks their name
    return range(named[0], named[-1] + 1)
