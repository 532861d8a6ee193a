"""The colours of the page and of the plots."""

from ..records.roles import FoundRole

ROLE_COLOURS: dict[FoundRole, str] = {
    "host": "#2f74d0",
    "commentator": "#c0569b",
    "reporter": "#d9820b",
    "other": "#14957a",
    "": "#7a6fc0",
}
UNNAMED_COLOUR = "#858c99"
