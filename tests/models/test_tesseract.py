import numpy as np
import pytesseract
import pytest
from PIL import Image

from castlist.models.ocr import tesseract
from castlist.models.ocr.tesseract import TesseractReader
from castlist.records import ModelError


@pytest.fixture
def with_russian(monkeypatch):
    monkeypatch.setattr(tesseract, "installed_languages", lambda: ["eng", "rus"])
    monkeypatch.setattr(tesseract, "_version", lambda: "5.3.0")


def test_without_tesseract_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(tesseract, "installed_languages", lambda: None)
    with pytest.raises(ModelError, match="apt install tesseract-ocr-rus"):
        TesseractReader("ru")


def test_without_the_language_the_error_says_what_there_is(with_russian):
    with pytest.raises(ModelError, match=r"no data for 'ara'; it has eng, rus.*tesseract-ocr-ara"):
        TesseractReader("ar")


def test_many_lines_go_to_one_tesseract_and_their_words_come_back_in_order(with_russian, monkeypatch):
    calls = []

    def image_to_data(path, language, config):
        calls.append((language, Image.open(path).n_frames))
        rows = [f'{page}\t-1\t\n{page}\t81\t"Иван\n{page}\t64\t{page:02}\u200e' for page in range(1, calls[-1][1] + 1)]
        return "\n".join(["page_num\tconf\ttext", *rows])

    monkeypatch.setattr(pytesseract, "image_to_data", image_to_data)
    first, second = TesseractReader("RU+eng").read_all([np.zeros((30, 200), np.uint8)] * 2)
    assert calls == [("rus+eng", 2), ("rus+eng", 4)]
    assert [reading.text for reading in second] == ['"Иван 02', '"Иван 03', '"Иван 04']
    assert first[0].scores == pytest.approx((1 - 0.1 / 3,) * 6 + (1 - 0.2 / 2,) * 2)  # by the readings that agree
