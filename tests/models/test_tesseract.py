import shutil

import numpy as np
import pytesseract
import pytest
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from castlist.models.ocr.tesseract import TesseractReader
from castlist.records import ModelError


@pytest.fixture
def with_russian(monkeypatch):
    monkeypatch.setattr(pytesseract, "get_languages", lambda: ["eng", "rus"])
    monkeypatch.setattr(pytesseract, "get_tesseract_version", lambda: "5.3.0")


def light_on_dark(text):
    picture = Image.new("RGB", (330, 44), "navy")
    ImageDraw.Draw(picture).text((8, 4), text, "white", ImageFont.truetype(findfont("DejaVu Sans"), 30))
    return np.array(picture)


def test_without_tesseract_the_error_says_what_to_install(monkeypatch):
    def missing():
        raise pytesseract.TesseractNotFoundError

    monkeypatch.setattr(pytesseract, "get_languages", missing)
    with pytest.raises(ModelError, match="apt install tesseract-ocr-rus"):
        TesseractReader("ru")


def test_without_the_language_the_error_says_what_there_is(with_russian):
    with pytest.raises(ModelError, match=r"no data for 'ara'; it has eng, rus.*tesseract-ocr-ara"):
        TesseractReader("ar")


def test_tesseract_gets_dark_print_and_its_words_become_a_line(with_russian, monkeypatch):
    def image_to_data(picture, language, config, output_type):
        assert language == "rus+eng"
        assert picture[0, 0] > 200 > picture.min()
        return {"text": ["", "Иван", "Петров\u200e"], "conf": [-1, 90, 80]}

    monkeypatch.setattr(pytesseract, "image_to_data", image_to_data)
    reading = TesseractReader("RU+eng").read(light_on_dark("Иван Петров"))
    assert reading.text == "Иван Петров"
    assert reading.scores == (0.9,) * 5 + (0.8,) * 6


def test_real_tesseract_reads_cyrillic():
    if not shutil.which("tesseract") or "rus" not in pytesseract.get_languages():
        pytest.skip("needs Tesseract with its Russian data")
    assert TesseractReader("ru").read(light_on_dark("Иван Петров")).text == "Иван Петров"
