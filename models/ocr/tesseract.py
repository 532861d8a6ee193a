"""Tesseract as the line reader, for the scripts that PP-OCR lacks."""

import cv2
import numpy as np
import pytesseract

from ...records import ModelError
from ...records.pictures import Image
from .ppocr import Reading

_LINE_HEIGHT_PX = 48
"""Gives capitals of about 30 pixels, which Tesseract reads best."""
_MARGIN_PX = 12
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

    def read(self, line: Image) -> Reading:
        picture = _dark_on_light(line)
        reading = self._read(picture, _ONE_LINE)
        return reading if reading.text else self._read(picture, _RAW_LINE)

    def _read(self, picture: Image, mode: str) -> Reading:
        try:
            table = pytesseract.image_to_data(picture, self.language, mode, output_type=pytesseract.Output.DICT)
        except pytesseract.TesseractError as error:
            raise ModelError(f"Tesseract failed: {error.message}. Check its data for {self.language}.") from error
        cells = zip(table.get("text", ()), table.get("conf", ()), strict=True)
        words = [(word, max(float(score), 0) / 100) for text, score in cells if (word := _plain(str(text)))]
        for end in (0, -1):  # Tesseract sees a dot or a bar in the margin
            if words and len(words[end][0]) == 1 and not words[end][0].isalpha():
                del words[end]
        scores = [score for word, score in words for _ in range(len(word) + 1)]
        return Reading(" ".join(word for word, _ in words), tuple(scores[:-1]))


def _plain(word: str) -> str:
    return word.strip().strip(_DIRECTION_MARKS)


def _dark_on_light(line: Image) -> Image:
    """The line as Tesseract expects print: black on white, with a margin."""
    scale = _LINE_HEIGHT_PX / line.shape[0]
    grey = cv2.resize(cv2.cvtColor(line, cv2.COLOR_BGR2GRAY), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    grey = np.asarray(grey, np.uint8)
    if np.median(grey) < grey.mean():  # the ground fills most of a line, so it holds the median
        grey = 255 - grey
    ink, ground = np.percentile(grey, (2, 50))
    stretched = np.clip((grey - ink) / max(0.9 * (ground - ink), 1), 0, 1) * 255
    return np.pad(stretched.astype(np.uint8), _MARGIN_PX, constant_values=255)
