"""Where some words are said or written. The page itself finds who is seen and heard."""

from pathlib import Path

from ..archive.searching import Hit, search

MAX_HITS = 300
# A name is also found among the words that it is part of. Each kind on the left says more than its twin.
_TWINS = {"captioned": "screen", "title": "screen", "transcript": "mentioned"}


def hits_for(out: Path, query: str) -> dict[str, object]:
    """Names and words are looked for apart, so that a regular's captions do not crowd out the rest."""
    kinds = ("captioned", "mentioned"), ("title", "transcript", "screen")
    names, words = (search(out, query, hows, MAX_HITS + 1, rescan=False) for hows in kinds)
    found = sorted((*names, *words), key=lambda hit: (hit.video, hit.start))
    hits = [hit for hit in found if not any(_repeats(hit, other) for other in found)]
    return {"hits": hits[:MAX_HITS], "is_cut": max(len(hits), len(names), len(words)) > MAX_HITS}


def _repeats(hit: Hit, other: Hit) -> bool:
    return (
        hit.video == other.video
        and _TWINS.get(other.how) == hit.how
        and hit.start < other.end
        and other.start < hit.end
    )
