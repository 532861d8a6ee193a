"""Tesseract as the line reader, for the scripts that PP-OCR lacks."""

import csv
import os
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from ...records import ModelError
from ...records.pictures import Image
from .ppocr import Reading

_HEIGHTS_PX = (34, 26, 22)
"""Of the letters, for each reading. Tesseract errs differently at each size, and more from 40 on."""
_MAX_CAPTION_WORDS = 6
"""A longer line is a headline, and one reading of it is enough."""
_MIN_SCRIPT_SCORE, _MIN_SCRIPT_LETTERS = 0.85, 10
"""Tesseract finds this many letters, in words as sure as this, only in a script that it has."""
_OWN_LETTERS = {
    "ara": "ة",
    "fas": "پچژگ",
    "urd": "ٹڈڑںے",
    "rus": "ыэё",
    "ukr": "їєґ",
    "bel": "ў",
    "srp": "ђћ",
    "mkd": "ѓќѕ",
    "kaz": "әғқңөұү",
}
"""Languages of one script read each other's text almost as surely."""
_MARGIN_PX = 8
_MAX_WIDTH_PX = 2000
"""A rule or a scratch, enlarged to the height of letters, is wider than Tesseract takes."""
_ONE_LINE = "--psm 7 -c tessedit_do_invert=0"
_RAW_LINE = "--psm 13 -c tessedit_do_invert=0"
"""Skips the layout analysis, which often finds no line in a few words of a joined script."""
_DIRECTION_MARKS = "\u200e\u200f"
_CODES = {
    pair[:2]: pair[3:]
    for pair in """
    am:amh ar:ara be:bel bg:bul bn:ben ca:cat cs:ces da:dan de:deu el:ell en:eng es:spa fa:fas fi:fin fr:fra he:heb
    hi:hin hu:hun hy:hye it:ita ja:jpn ka:kat kk:kaz ko:kor mk:mkd nl:nld no:nor pl:pol pt:por ro:ron ru:rus sr:srp
    sv:swe ta:tam th:tha tr:tur uk:ukr ur:urd vi:vie zh:chi_sim
    """.split()  # noqa: SIM905
}
"""Tesseract's names for the two-letter codes that `--language` takes."""


class TesseractReader:
    def __init__(self, language: str = "", candidates: Sequence[str] = ()) -> None:
        """`language` is a two-letter code (`ru`), one of Tesseract's own (`rus`), or several joined by `+`.

        Without it, `choose_language` takes one of the candidates that are installed.
        """
        wanted = [_CODES.get(code.strip().lower(), code.strip()) for code in language.split("+") if code]
        packages = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in wanted)
        advice = f"`apt install {packages}` on Debian or Ubuntu, `brew install tesseract tesseract-lang` on macOS"
        if (installed := installed_languages()) is None:
            raise ModelError(f"Tesseract is not installed. Install it with its language data: {advice}.")
        if missing := [code for code in wanted if code not in installed]:
            raise ModelError(
                f"Tesseract has no data for {', '.join(map(repr, missing))}; it has {', '.join(installed) or 'none'}. "
                f"Choose one of those, or install the data: {advice}."
            )
        self.language = "+".join(wanted)
        self.candidates = [_CODES[code] for code in candidates if _CODES[code] in installed]
        self.name = f"tesseract {_version()} {self.language or ' or '.join(self.candidates)}"

    def choose_language(self, prints: Sequence[Image]) -> None:
        """Takes the candidate that is sure of the most letters, if any is sure of enough."""
        pages = [_page(line, _HEIGHTS_PX[0]) for line in prints]
        weights = {code: _weight(self._read_lines(pages, code), code) for code in self.candidates}
        best = max(weights, key=weights.__getitem__)
        self.language = best if weights[best] >= _MIN_SCRIPT_LETTERS else ""

    def read_all(self, prints: Sequence[Image]) -> list[list[Reading]]:
        """One or several readings of each line, which is black on white and cropped to its letters.

        Starting Tesseract costs as much as many lines, so they go to it together, as the pages of one file.
        """
        first, *others = _HEIGHTS_PX
        readings = [[reading] for reading in self._read_lines([_page(line, first) for line in prints], self.language)]
        short = [n for n, (reading,) in enumerate(readings) if len(reading.text.split()) <= _MAX_CAPTION_WORDS]
        again = iter(
            self._read_lines([_page(prints[number], height) for number in short for height in others], self.language)
        )
        for number in short:
            readings[number] = _corroborated([*readings[number], *(next(again) for _ in others)])
        return readings

    def _read_lines(self, pages: list[Image], language: str) -> list[Reading]:
        readings = self._read(pages, _ONE_LINE, language)
        unread = [number for number, reading in enumerate(readings) if not reading.text]
        for number, reading in zip(unread, self._read([pages[n] for n in unread], _RAW_LINE, language), strict=True):
            readings[number] = reading
        return readings

    def _read(self, pages: list[Image], mode: str, language: str) -> list[Reading]:
        if not pages:
            return []
        import pytesseract  # it imports pandas

        with TemporaryDirectory() as folder, _one_thread():
            path = Path(folder, "lines.tiff")
            path.write_bytes(cv2.imencodemulti(".tiff", pages)[1].tobytes())
            try:
                table = pytesseract.image_to_data(str(path), language, mode)
            except pytesseract.TesseractError as error:
                raise ModelError(f"Tesseract failed: {error.message}. Check its data for {language}.") from error
        words: list[list[tuple[str, float]]] = [[] for _ in pages]
        for row in csv.DictReader(str(table).split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE):
            if word := (row["text"] or "").strip().strip(_DIRECTION_MARKS):
                # A word's confidence is about that of its worst letter, and a right word often gets only 60.
                words[int(row["page_num"]) - 1].append((word, (max(float(row["conf"]), 0) / 100) ** 0.5))
        return [_reading(page) for page in words]


@cache
def installed_languages() -> list[str] | None:
    """None without Tesseract. Every run asks, so it is not through pytesseract, which is slow to import."""
    try:
        return _answer("--list-langs").splitlines()[1:]
    except OSError:
        return None


@cache
def _version() -> str:
    return _answer("--version").partition("\n")[0].removeprefix("tesseract ").lstrip("v")


def _answer(option: str) -> str:
    return subprocess.run(["tesseract", option], capture_output=True, errors="replace", check=False).stdout


@contextmanager
def _one_thread() -> Iterator[None]:
    """Tesseract starts four threads, whatever the cores, which on a line spend most of their time waiting."""
    is_ours = "OMP_THREAD_LIMIT" not in os.environ
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    try:
        yield
    finally:
        if is_ours:
            os.environ.pop("OMP_THREAD_LIMIT", None)


def _weight(readings: list[Reading], language: str) -> float:
    """The letters outside ASCII in the lines that are sure, and more if some are the language's own."""
    text = "".join(reading.text for reading in readings if reading.text and fmean(reading.scores) >= _MIN_SCRIPT_SCORE)
    own = sum(letter in _OWN_LETTERS.get(language, "") for letter in text.lower())
    return sum(not letter.isascii() for letter in text) * (1 + min(own, 3) / 2)


def _reading(words: list[tuple[str, float]]) -> Reading:
    for end in (0, -1):  # Tesseract sees a dot or a bar in the margin
        if words and len(words[end][0]) == 1 and not words[end][0].isalpha():
            del words[end]
    scores = [score for word, score in words for _ in range(len(word) + 1)]
    return Reading(" ".join(word for word, _ in words), tuple(scores[:-1]))


def _corroborated(readings: list[Reading]) -> list[Reading]:
    """A word that comes out the same at several sizes is surer than Tesseract says."""
    counts = Counter(word for reading in readings for word in set(reading.text.split()))
    shares = ([counts[word] for word in reading.text.split() for _ in range(len(word) + 1)] for reading in readings)
    return [
        Reading(
            reading.text, tuple(1 - (1 - score) / count for score, count in zip(reading.scores, share, strict=False))
        )
        for reading, share in zip(readings, shares, strict=True)
    ]


def _page(line: Image, height_px: int) -> Image:
    size = int(np.clip(line.shape[1] * height_px / line.shape[0], 1, _MAX_WIDTH_PX)), height_px
    scaled = np.asarray(cv2.resize(line, size, interpolation=cv2.INTER_AREA), np.uint8)
    return np.pad(scaled, _MARGIN_PX, constant_values=255)
