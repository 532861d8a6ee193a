"""Annotations that someone typed in a spreadsheet."""

import re
from dataclasses import replace
from pathlib import Path

from ...records import InputError, Span, name_key
from ...records.names.affixes import GENERATIONS, PARTICLES
from ...records.names.comparison import is_full
from ...records.names.keys import is_tag
from ..role_labels import parse_role
from ..text import Record, read_table
from ..video_ids import first_spellings
from .labels import MODALITY_WORDS, Annotations, Label, Modality, PersonRole, from_labels, video_of
from .repere import parse_modality

_HEADINGS = {
    "video": "file filename file_name video_id video_file uri recording show programme program fichier",
    "name": "person speaker who full_name person_name speaker_name nom personne",
    "start": "from in begin debut time_in",
    "end": "to out stop fin time_out",
    "duration": "length duree",
    "modality": "type kind layer what modalite",
    "role": "speaker_role",
    "text": "transcript words",
}
_UNITS = ("", "_s", "_sec", "_secs", "_seconds", "_time", "_time_s", "time", "_mm_ss", "_hh_mm_ss", "_h_mm_ss")
_SYNONYMS = {
    heading + unit: column
    for column, headings in _HEADINGS.items()
    for heading in (column, *headings.split())
    for unit in (_UNITS if column in ("start", "end", "duration") else ("",))
}


def read_annotation_table(path: Path) -> Annotations:
    """A row with times is a label, of a speaker unless it says otherwise. A row with none gives a person's role.

    In castlist's own tables, the `person` id stands in for an empty name.
    """
    records = read_table(path, ["name"], [column for column in _HEADINGS if column != "name"], _SYNONYMS)
    if records and not {"start", "role"} & records[0].cells.keys():
        raise InputError(f"{path} has no start column and no role column; it needs start and end, or role, or both")
    labels, roles = [], []
    ids, own_video = first_spellings(record["video"] for record in records), video_of(path).removesuffix(".roles")
    for record in records:
        video = ids[record.filled("video")] if "video" in record.cells else own_video
        role, name = parse_role(record, record["role"]), record["name"] or record["person"]
        if record["start"] or record["end"] or record["duration"] or ("start" in record.cells and not role):
            if not name:
                raise record.error('the name is empty; write "unknown" for someone whom you cannot name')
            span = _span(record)
            for modality in _modalities(record):
                who, title = name_and_title(name) if modality == "written" else (name, "")
                labels.append(Label(video, span, modality, who, role, record["text"] or title))
        elif role and name:
            roles.append(PersonRole(video, name, role))
    return replace(from_labels(labels), roles=tuple(roles))


def name_and_title(caption: str) -> tuple[str, str]:
    """The parts of a cell that holds a whole caption. The name is the first part that is written as a full name."""
    parts = []
    for line in re.split(r"\\n|[\r\n|]|<br ?/?>|\s[-–—/]\s|[:;]\s", caption):
        head, _, rest = line.partition(",")
        is_suffix = name_key(rest) in GENERATIONS or is_tag(rest.strip())
        parts += [head, rest] if is_full(head.strip()) and not is_suffix else [line]  # but `Lee, Ann` is one name
    parts = [" ".join(part.split()) for part in parts if part.strip()] or [caption]
    names = (p for p in parts if is_full(p) and all(word in PARTICLES or not word.islower() for word in p.split()))
    name = next(names, parts[0])
    return name, ", ".join(part for part in parts if part != name)


def _span(record: Record) -> Span:
    if record["end"] or "duration" not in record.cells:
        return record.parse_span(record.filled("start"), record.filled("end"))
    return record.parse_lasting(record.filled("start"), record.filled("duration"))


def _modalities(record: Record) -> list[Modality]:
    """`both` is speaker and head. Several may also be listed: `speaker + head`."""
    text = record.filled("modality") if "modality" in record.cells else "speaker"
    if name_key(text) == "both":
        return ["speaker", "head"]
    words = [text] if name_key(text) in MODALITY_WORDS else re.split(r"\s+and\s+|\s*[+,&/]\s*|\s+", text)
    return list(dict.fromkeys(parse_modality(record, word) for word in words))
