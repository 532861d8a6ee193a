"""Telling which ids in two sets of files stand for the same video."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from .annotations.labels import token

MEDIA_EXTENSIONS = frozenset(
    """.3gp .asf .avi .divx .dv .f4v .flv .gxf .m2t .m2ts .m2v .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .rm .rmvb
    .tp .trp .ts .vob .webm .wmv .wtv .aac .ac3 .aif .aiff .flac .m4a .mka .mp2 .mp3 .oga .ogg .opus .wav
    .wma""".split()  # noqa: SIM905
)


def typed_form(video: str) -> str:
    """What is left of an id, however a person types it."""
    return token(unicodedata.normalize("NFKC", video)).casefold().replace("\\", "/").rstrip(".")


def first_spellings(videos: Iterable[str]) -> dict[str, str]:
    """Each of a table's ids as it was first typed there, so that `News` and `news` are one video."""
    first: dict[str, str] = {}
    return {video: first.setdefault(typed_form(video), video) for video in dict.fromkeys(videos)}


def without_extension(video: str) -> str:
    stem, dot, extension = video.rpartition(".")
    return stem if dot + extension.lower() in MEDIA_EXTENSIONS else video


def _loose(video: str) -> str:
    return without_extension(typed_form(video))


def _name(video: str) -> str:
    return _loose(video).rpartition("/")[2]


_FORMS: tuple[Callable[[str], str], ...] = (str, token, _loose, _name)


def match_videos(given: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each given id that has one, its known id.

    Ids match as they are; then whatever their spaces, case and media extension; then without the folders that only
    one of the two has. Where several would match, none does.
    """
    left, right = set(given), set(known)
    matches: dict[str, str] = {}
    for form in _FORMS:
        groups: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, videos in enumerate((left - matches.keys(), right - set(matches.values()))):
            for video in sorted(videos):
                groups[form(video)][side].append(video)
        matches |= {a[0]: b[0] for a, b in groups.values() if len(a) == len(b) == 1 and _nested(a[0], b[0])}
    return matches


def find_ids(typed: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """The same for ids that each refer to a known video, so that several ways of typing one all find it."""
    ids = {video: video for video in typed}
    if not (left := [video for video in ids if video not in known]):
        return ids
    by_name = defaultdict(list)
    for video in known:
        by_name[_name(video)].append(video)
    for video in left:
        del ids[video]
        ids |= match_videos([video], by_name[_name(video)])
    return ids


def unify_videos(videos: Iterable[str]) -> dict[str, str]:
    """One id for those that differ only as `My show.mp4` and `My_show` do. Case is kept apart."""
    first: dict[str, str] = {}
    return {
        video: first.setdefault(without_extension(token(video)), video)
        for video in sorted(set(videos), key=lambda video: (len(video), video))
    }


def _nested(first: str, second: str) -> bool:
    short, long = sorted((f"/{_loose(first)}", f"/{_loose(second)}"), key=len)
    return long.endswith(short)
