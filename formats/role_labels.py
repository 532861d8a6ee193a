"""How other people write roles."""

from rapidfuzz.distance import OSA

from ..records import ROLES, Role, name_key
from .text import Place

REPERE_ROLES: dict[str, Role] = {
    "R1": "host",  # anchor
    "R2": "commentator",  # columnist
    "R3": "reporter",
    "R4": "other",  # guest
    "R5": "other",
}
"""The corpus's papers list five categories in this order. That R1 to R5 follow the order is an assumption."""

_WORDS: dict[Role, str] = {
    "host": "anchor presenter moderator presentateur presentatrice animateur animatrice",
    "commentator": "columnist analyst pundit chroniqueur chroniqueuse",
    "reporter": "correspondent",
    "other": "guest interviewee invite invitee autre",
}
_ROLES_BY_WORD: dict[str, Role] = {
    **{word: role for role, words in _WORDS.items() for word in (role, *words.split())},
    **{name_key(code): role for code, role in REPERE_ROLES.items()},
}


def is_job_title(text: str) -> bool:
    """Whether it is neither a role nor, like `hots`, a slip for one."""
    word = name_key(text)
    return bool(word) and all(OSA.distance(word, role) > (role in ROLES) for role in _ROLES_BY_WORD)


def parse_role(place: Place, text: str) -> Role | None:
    """The role that a cell or an attribute gives; None if it is empty."""
    if not (role := _ROLES_BY_WORD.get(name_key(text))) and name_key(text):
        raise place.error(f"the role is {text[:40]!r}; write one of {', '.join(ROLES)}, or R1 to R5")
    return role
