"""An output folder's `sample.csv`: moments drawn at random, and the verdicts on who speaks in them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...formats.packed import load_json, save_json
from ...formats.result_file import require_results
from ...formats.role_labels import parse_role
from ...formats.text import OtherCells, Place, csv_file_with_others, read_table
from ...formats.video_ids import find_ids
from ...records import InputError, name_key
from ...records.files import AnyPath, write_whole
from ...records.timecodes import clock
from ..folder import Folder, locked
from ..index import Database, with_fresh_index
from ..index.facts import Facts, Time, load_facts, load_spans, spelling_of
from ..register import Register
from .people import UNNAMED
from .selection import Selection

NO_SPEECH = "(nobody)"
MAX_MOMENTS = 100_000
_COLUMNS = "video", "at", "speaker", "role", "verdict", "role_verdict"
_AND = " + "
_RIGHT = {"right", "ok", "okay", "correct", "yes", "y", "true", "1", "✓", "✔", "oui", "vrai", "ja", "wahr", "si"}
_WRONG = {"wrong", "incorrect", "no", "n", "false", "x", "non", "faux", "nein", "falsch", "unsure", "skip"}
_NOBODY = {"nobody", "no_one", "noone", "none", "silence", "music"}
_UNNAMED = {"?", "unnamed", "unknown", "someone"}


@dataclass(frozen=True, slots=True)
class Moment:
    video: str
    at_s: float
    speaker: str
    """What castlist said when the moment was drawn. People who speak at once are joined by a plus."""
    role: str
    verdict: str = ""
    role_verdict: str = ""
    others: OtherCells = ()
    line: int = field(default=0, compare=False)

    def speakers(self, place: Place, *, judged: bool) -> list[Time]:
        """By the verdicts, or else as they were drawn."""
        names = self.verdict if judged and _word(self.verdict) not in _RIGHT else self.speaker
        roles = self.role_verdict if judged and _word(self.role_verdict) not in _RIGHT else self.role
        found = [part.strip() for part in names.replace(";", "+").split("+") if _word(part) not in _NOBODY]
        if any(_word(name) in _WRONG | _RIGHT or not (name == "?" or any(map(str.isalpha, name))) for name in found):
            raise place.error(
                f"{names[:40]!r} does not say who speaks; write right, a name, ? for someone whom you cannot name, "
                "or nobody. Leave it empty if you cannot tell"
            )
        given = [
            (part.strip() and _word(part) not in _NOBODY and parse_role(place, part)) or "" for part in roles.split("+")
        ]
        named = ("" if _word(name) in _UNNAMED else name for name in found)
        return [Time(name, spelling_of(name), given[min(i, len(given) - 1)]) for i, name in enumerate(named)]


def load_sample(out: AnyPath) -> list[Moment]:
    """Empty if none was drawn."""
    if not (file := Folder(Path(out)).sample).exists():
        return []
    moments = []
    for row in read_table(file, ("video", "at", "speaker", "verdict"), _COLUMNS):
        role, verdict, role_verdict = map(row.given, _COLUMNS[3:])
        at_s = row.parse_seconds(row["at"], "the time")
        video, speaker = row.filled("video"), row.filled("speaker")
        moments.append(Moment(video, at_s, speaker, role, verdict, role_verdict, row.others, row.line))
    return moments


def judge(out: AnyPath, position: int, verdict: str, role_verdict: str = "") -> Moment:
    """An empty verdict takes the last one back."""
    with locked(Path(out)):
        if position not in range(len(moments := load_sample(out))):
            raise InputError(f"The sample of {out} has no moment {position + 1}.")
        verdict, role_verdict = (" ".join(text.split()) for text in (verdict, role_verdict))
        moments[position] = moment = replace(moments[position], verdict=verdict, role_verdict=role_verdict)
        if any(letter < " " for letter in verdict + role_verdict):
            raise InputError("The verdict holds a control character; type it again.")
        moment.speakers(Place(Folder(Path(out)).sample, moment.line), judged=bool(moment.verdict))
        _save(Path(out), moments)
    return moment


def draw_sample(out: AnyPath, size: int, seed: int | None = None, **selection: Any) -> list[Moment]:
    """Adds moments until there are `size`. Every second of sound in the videos of a `Selection` has the same chance.

    Videos that are new since the last draw first get moments at the rate that the others have.
    """
    out, chosen = Path(out), Selection(**selection)
    if not 0 < size <= MAX_MOMENTS:
        raise InputError(f"A sample has from 1 to {MAX_MOMENTS} moments.")

    def draw(database: Database) -> list[Moment]:
        facts, earlier = load_facts(database), load_sample(out)
        random = np.random.default_rng(None if seed is None else [abs(seed), len(earlier)])
        old = _lengths(facts, sampled_videos(out, facts) if earlier else ())
        new = _lengths(facts, _videos_of(chosen, out, facts) - old.keys())
        if not old and not new:
            raise InputError(f"No video of {out} that was chosen has any sound to draw from.")
        earlier = located(out, earlier, facts)
        due = random.poisson(sum(m.video in old for m in earlier) / sum(old.values()) * sum(new.values())) if old else 0
        if len(earlier) + due > max(size, 2 * len(earlier)):
            raise InputError(
                f"The new videos need about {due} moments to be sampled as densely as the others. Ask for "
                f"{2 * due + len(earlier)}, or move {Folder(out).sample} away to start a new sample."
            )
        places = [*_places(new, due, random), *_places(old | new, max(size - len(earlier) - due, 0), random)]
        files = {entry.video: entry.path for entry in Register(out).entries()}
        moments = earlier + [_moment(database, facts, files, *places[i]) for i in random.permutation(len(places))]
        if places:
            _save(out, moments)
        save_json(Folder(out).sampled, sorted(old | new))
        return moments

    require_results(out)  # before the lock makes a folder
    with locked(out):
        return with_fresh_index(out, draw)


def sampled_videos(out: Path, videos: Collection[str]) -> set[str]:
    """Those that the sample was drawn from. Where that record is lost, they are taken to be all."""
    return load_json(Folder(out).sampled, set[str]) or set(videos)


def located(out: Path, moments: Sequence[Moment], videos: Collection[str]) -> list[Moment]:
    """With each video's true id, which a spreadsheet may have changed."""
    ids = find_ids({moment.video for moment in moments}, {*videos, *sampled_videos(out, ())})
    for moment in moments:
        if moment.video not in ids:
            raise Place(Folder(out).sample, moment.line).error(f"there is no video {moment.video!r} here")
    return [replace(moment, video=ids[moment.video]) for moment in moments]


def speakers_at(database: Database, video: str, facts: Facts, at_s: float) -> list[Time]:
    spans, at_ms = load_spans(database, video), round(1000 * at_s)
    columns = spans[(spans[:, 1] <= at_ms) & (at_ms < spans[:, 2]), 0].tolist()
    return [facts.times[column // 2] for column in columns if not column % 2]


def unname_in_sample(out: Path, is_gone: Callable[[str], bool], edit: Callable[[str], str]) -> None:
    """Call it with the folder locked. Whoever is gone still speaks, unnamed. `edit` is for the user's own columns."""

    def unnamed(cell: str) -> str:
        names = [name.strip() for name in cell.replace(";", "+").split("+")]
        return _AND.join(UNNAMED if is_gone(name) else name for name in names) if any(map(is_gone, names)) else cell

    moments = load_sample(out)
    cleared = [
        replace(
            m, speaker=unnamed(m.speaker), verdict=unnamed(m.verdict), others=tuple((h, edit(c)) for h, c in m.others)
        )
        for m in moments
    ]
    if cleared != moments:
        _save(out, cleared)


def _videos_of(selection: Selection, out: Path, facts: Mapping[str, Facts]) -> set[str]:
    """With no selection, repeats are among them, since a manifest may yet show them to be rebroadcasts."""
    if not (selection.where or selection.since or selection.until):
        return set(facts)
    slots, keys = selection.slots(out, facts, (), [])
    if unknown := [condition.key for condition in selection.conditions() if condition.key not in keys]:
        raise InputError(f"A sample is of whole videos, which have no {unknown[0]!r}. Choose from {', '.join(keys)}.")
    return {slot.airing.video for slot in slots}


def _lengths(facts: Mapping[str, Facts], videos: Collection[str]) -> dict[str, float]:
    return {
        video: own.duration_s for video, own in facts.items() if video in videos and own.is_heard and own.duration_s
    }


def _places(lengths: Mapping[str, float], count: int, random: np.random.Generator) -> Iterator[tuple[str, float]]:
    videos, seconds = list(lengths), np.array(list(lengths.values()))
    for i in random.choice(len(videos), count, p=seconds / seconds.sum()) if count else ():
        yield videos[i], int(10 * random.uniform(0, seconds[i])) / 10


def _moment(
    database: Database, facts: Mapping[str, Facts], files: Mapping[str, str], video: str, at_s: float
) -> Moment:
    times = speakers_at(database, video, facts[video], at_s)
    speaker, role = _AND.join(time.name or UNNAMED for time in times), _AND.join(time.role for time in times)
    where = ("player_time", f"{clock(at_s)}.{round(10 * at_s) % 10}"), ("file", files.get(video, ""))
    return Moment(video, at_s, speaker or NO_SPEECH, role.strip(), others=where)


def _save(out: Path, moments: Sequence[Moment]) -> None:
    rows = [((m.video, m.at_s, m.speaker, m.role, m.verdict, m.role_verdict), m.others) for m in moments]
    write_whole(Folder(out).sample, csv_file_with_others(_COLUMNS, rows))


def _word(text: str) -> str:
    return name_key(text) or text.strip()
