"""Chooses, from the language or else the picture, whether Tesseract reads the text on screen."""

import logging

from ....models.ocr.tesseract import TesseractReader, installed_languages
from ....records import ModelError
from ...choices import Ocr

log = logging.getLogger(__name__)

_UNREAD_LANGUAGES = frozenset(("ar", "fa", "ur", "he", "hi", "be", "bg", "kk", "mk", "ru", "sr", "uk"))
"""PP-OCR lacks their letters, and castlist knows enough of their words to tell a name from a headline."""


def script_reader(ocr: Ocr, language: str | None, *, notify: bool = False) -> TesseractReader | None:
    """That Tesseract or its data is missing is an error only if it was asked for."""
    if not language or (ocr != "tesseract" and language not in _UNREAD_LANGUAGES):
        return None
    try:
        return TesseractReader(language)
    except ModelError as error:
        if ocr == "tesseract":
            raise
        if notify:
            log.warning("Captions in this language's script will not be read. %s", error)
        return None


def script_finder() -> TesseractReader | None:
    """For a video of unknown language: a reader that takes it from the picture, if the data of any is installed."""
    reader = TesseractReader(candidates=sorted(_UNREAD_LANGUAGES)) if installed_languages() else None
    return reader if reader and reader.candidates else None
