"""Tesseract as the line reader, for the scripts that PP-OCR lacks."""

import csv
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pytesseract

from ...records import ModelError
from ...records.pictures import Image
from .ppocr import Reading

_HEIGHTS_PX = (26, 34, 46)
"""Of the letters, for each reading. Tesseract errs differently at each size."""
_MARGIN_PX = 8
_MAX_WIDTH_PX = 2000
"""A rule or a scratch, enlarged to the height of letters, is wider than Tesseract takes."""
_ONE_LINE = "--psm 7"
_RAW_LINE = "--psm 13"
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
    def __init__(self, language: str) -> None:
        """`language` is a two-letter code (`ru`), one of Tesseract's own (`rus`), or several joined by `+`."""
        wanted = [_CODES.get(code.strip().lower(), code.strip()) for code in language.split("+")]
        packages = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in wanted)
        advice = f"`apt install {packages}` on Debian or Ubuntu, `brew install tesseract tesseract-lang` on macOS"
        try:
            installed = pytesseract.get_languages()
        except pytesseract.TesseractNotFoundError as error:
            raise ModelError(f"Tesseract is not installed. Install it with its language data: {advice}.") from error
        if missing := [code for code in wanted if code not in installed]:
            raise ModelError(
                f"Tesseract has no data for {', '.join(map(repr, missing))}; it has {', '.join(installed) or 'none'}. "
                f"Choose one of those, or install the data: {advice}."
            )
        self.language = "+".join(wanted)
        self.name = f"tesseract {pytesseract.get_tesseract_version()} {self.language}"

    def read_all(self, prints: Sequence[Image]) -> list[list[Reading]]:
        """Several readings of each line, which is black on white and cropped to its letters.

        Starting Tesseract costs as much as many lines, so they go to it together, as the pages of one file.
        """
        pages = [_page(line, height_px) for line in prints for height_px in _HEIGHTS_PX]
        readings = self._read(pages, _ONE_LINE)
        unread = [number for number, reading in enumerate(readings) if not reading.text]
        for number, reading in zip(unread, self._read([pages[number] for number in unread], _RAW_LINE), strict=True):
            readings[number] = reading
        return [readings[first : first + len(_HEIGHTS_PX)] for first in range(0, len(pages), len(_HEIGHTS_PX))]

    def _read(self, pages: list[Image], mode: str) -> list[Reading]:
        if not pages:
            return []
        with TemporaryDirectory() as folder:
            path = Path(folder, "lines.tiff")
            path.write_bytes(cv2.imencodemulti(".tiff", pages)[1].tobytes())
            try:
                table = pytesseract.image_to_data(str(path), self.language, mode)
            except pytesseract.TesseractError as error:
                raise ModelError(f"Tesseract failed: {error.message}. Check its data for {self.language}.") from error
        words: list[list[tuple[str, float]]] = [[] for _ in pages]
        for row in csv.DictReader(str(table).split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE):
            if word := (row["text"] or "").strip().strip(_DIRECTION_MARKS):
                # A word's confidence is about that of its worst letter, and a right word often gets only 60.
                words[int(row["page_num"]) - 1].append((word, (max(float(row["conf"]), 0) / 100) ** 0.5))
        return [_reading(page) for page in words]


def _reading(words: list[tuple[str, float]]) -> Reading:
    for end in (0, -1):  # Tesseract sees a dot or a bar in the margin
        if words and len(words[end][0]) == 1 and not words[end][0].isalpha():
            del words[end]
    scores = [score for word, score in words for _ in range(len(word) + 1)]
    return Reading(" ".join(word for word, _ in words), tuple(scores[:-1]))


def _page(line: Image, height_px: int) -> Image:
    size = int(np.clip(line.shape[1] * height_px / line.shape[0], 1, _MAX_WIDTH_PX)), height_px
    scaled = np.asarray(cv2.resize(line, size, interpolation=cv2.INTER_AREA), np.uint8)
    return np.pad(scaled, _MARGIN_PX, constant_values=255)
