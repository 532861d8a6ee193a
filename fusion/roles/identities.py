"""Who is who in a video, which is all that the role model is told besides the cues."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...records import Caption, Result
from ...records.names.comparison import is_same_name


@dataclass(frozen=True, slots=True, eq=False)
class Identities:
    speakers: Sequence[str]
    """A person id for each turn."""
    faces: Sequence[str] = ()
    """A person id for each face track, or for none."""
    names: Mapping[str, str] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def of(result: Result) -> "Identities":
        return Identities(
            [turn.person for turn in result.turns],
            [face.person for face in result.faces],
            {person.id: person.name for person in result.people if person.name},
            {person.id: person.title for person in result.people if person.title},
        )

    def all_titles(self, captions: Sequence[Caption]) -> dict[str, list[str]]:
        """For each person who is captioned. One caption may give a place, and the next a job."""
        shown = sorted({(caption.name, caption.title) for caption in captions})
        titles = {person: {title} for person, title in self.titles.items()}
        for person, name in self.names.items():
            if own := {title for written, title in shown if is_same_name(written, name)}:
                titles.setdefault(person, set()).update(own)
        return {person: sorted(own) for person, own in titles.items()}
