"""Captions in other scripts, from drawn pictures to names."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pytest
from matplotlib.font_manager import findfont, findSystemFonts
from PIL import Image, ImageDraw, ImageFont, features

from castlist.models.ocr import tesseract
from castlist.pipeline import run
from castlist.pipeline.ocr import TextFollower
from castlist.pipeline.ocr.scripts.choice import script_finder, script_reader
from castlist.pipeline.ocr.scripts.reading import SecondReading
from castlist.records import ModelError
from castlist.records.names.keys import tidy_name
from tests.media_files import write
from tests.pipeline.extractors.ocr.test_finding import find, names, stack
from tests.real_models import toolkit

PEOPLE = {
    "ar": ("ليلى الخطيب", "باحثة في الاقتصاد"),
    "fa": ("مریم کاشانی", "استاد دانشگاه"),
    "he": ("יעל רוזנברג", "כתבת לענייני חינוך"),
    "hi": ("सुनीता वर्मा", "वरिष्ठ पत्रकार"),
    "ru": ("Ольга Смирнова", "экономист"),
    "zh": ("陈晓燕", "北京大学教授"),
}
SYSTEM_FONTS = {"hi": "NotoSansDevanagari-Regular", "zh": "wqy-microhei"}


@pytest.mark.parametrize("language", PEOPLE)
def test_a_name_has_its_title_below_it_or_in_its_line(language):
    name, title = PEOPLE[language]
    for lines in (stack(name, title), stack(f"{name}, {title}"), stack(f"{name} | {title}")):
        assert [(caption.name, caption.title) for caption in find(lines)] == [(name, title)]


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["د. سامر الحلبي", "طبيب أطفال"], "سامر الحلبي"),
        (["عبد الرحمن بن سالم", "مدير المدرسة"], "عبد الرحمن بن سالم"),
        (["डॉ. अनिल शर्मा", "निदेशक"], "अनिल शर्मा"),
        (["社区居民 李娜"], "李娜"),
        (["歐陽志明", "立法委員"], "歐陽志明"),
        (["ژاکان ورمزکی", "شرکت آبفا"], "ژاکان ورمزکی"),
    ],
)
def test_honorifics_particles_and_unknown_names(texts, name):
    assert names(stack(*texts)) == [name]


@pytest.mark.parametrize(
    "texts",
    [
        ["خبر عاجل", "وزير الخارجية"],
        ["قطاع غزة", "بث مباشر"],
        ["أسعار النفط", "تقرير خاص"],
        ["محمود عباس يصل إلى القاهرة"],
        ["محمود عباس", "لن نقبل بأي حل مؤقت للأزمة"],
        ["کاخ سفید", "واشینگتن"],
        ["علی کریمی: به تیم برنمی‌گردم"],
        ["תל אביב", "שידור חי"],
        ["מזג האוויר", "גשם בצפון"],
        ["משה כהן נעצר הבוקר"],
        ["बड़ी खबर", "दिल्ली"],
        ["उत्तर प्रदेश", "मुख्यमंत्री का दौरा"],
        ["राहुल गांधी ने सरकार पर साधा निशाना"],
        ["高温", "专家提醒市民"],
        ["黄金周", "游客增多"],
        ["王小明获得冠军"],
        ["郑州", "记者现场报道"],
        ["Срочные новости", "Москва"],
        ["おはよう みなさん"],
        ["오늘은 날씨가", "정말 좋네요"],
        ["สวัสดี ทุกคน"],
        ["John Smith 是我们的好朋友", "Reporter"],
    ],
)
def test_headlines_topics_and_places_are_nobody(texts):
    assert names(stack(*texts)) == []


def test_unknown_words_need_a_title_a_face_and_a_captions_timing():
    name, firm = "ژاکان ورمزکی", "شرکت آبفا"
    assert names(stack(name)) == []
    assert names(stack(name, firm), tracks=()) == []
    assert names(stack(name, firm, end=90)) == []
    assert names([stack(name, firm, end=20)[0], stack(name, firm, start=13, end=17)[1]]) == []


def test_the_title_is_the_neighbour_that_keeps_time_with_the_name():
    title, name = stack("شرکت آبفا", left=0.3) + stack("ژاکان ورمزکی", left=0.46)
    stray = stack("سراسری", left=0.68, start=11.5, end=15.5)
    assert [caption.title for caption in find([title, name, *stray])] == [title.text]


def test_a_post_names_nobody():
    post = stack("ما از این تصمیم هرگز باز نخواهیم گشت", "هر هزینه‌ای که برای کشور داشته باشد", top=0.4)
    assert names(stack("مریم کاشانی", "@mkashani", top=0.25) + post) == []


@dataclass
class Drawn:
    time: float
    pixels: np.ndarray

    def image(self, long_side=None):
        return cv2.resize(self.pixels, (long_side, long_side * 9 // 16)) if long_side else self.pixels

    def grey(self, long_side):
        return cv2.cvtColor(self.image(long_side), cv2.COLOR_BGR2GRAY)


def font_for(language):
    if not features.check("raqm"):
        pytest.skip("needs Pillow with Raqm, to join letters")
    if language not in SYSTEM_FONTS:
        return findfont("DejaVu Sans")
    found = [path for path in findSystemFonts() if Path(path).stem == SYSTEM_FONTS[language]]
    return found[0] if found else pytest.skip(f"needs the font {SYSTEM_FONTS[language]}")


def draw(layout, name, title, font):
    """At 480 by 270, on a blotchy picture."""
    blots = np.random.default_rng(0).integers(30, 130, (6, 10, 3), np.uint8)
    picture = Image.fromarray(cv2.resize(blots, (480, 270), interpolation=cv2.INTER_CUBIC))
    pen, large, small = ImageDraw.Draw(picture), ImageFont.truetype(font, 17), ImageFont.truetype(font, 13)
    if layout == "plates":
        pen.rectangle((30, 190, 230, 218), "gold")
        pen.rectangle((30, 218, 230, 240), "navy")
        pen.text((42, 204), name, "black", large, "lm")
        pen.text((42, 229), title, "white", small, "lm")
    elif layout == "strip":
        pen.rectangle((0, 215, 480, 247), "darkgreen")
        pen.text((226, 231), name, "white", large, "rm")
        pen.text((246, 231), title, "khaki", small, "lm")
    else:
        pen.text((240, 206), name, "white", large, "mm", stroke_width=1, stroke_fill="black")
        pen.text((240, 229), title, "white", small, "mm", stroke_width=1, stroke_fill="black")
    return np.array(picture)


def read(picture, language, told=True):
    reader = script_reader("pp-ocr", language)
    if not reader and language not in ("zh", "en"):
        pytest.skip(f"needs Tesseract with its data for {language}")
    reader = reader if told else script_finder()
    follower = TextFollower(*toolkit("light").text_models, reader and SecondReading(reader))
    noise = np.random.default_rng(0)
    for time in np.arange(0, 2.4, 0.2).tolist():
        follower.see(Drawn(time, np.clip(picture + noise.normal(0, 3, picture.shape), 0, 255).astype(np.uint8)))
    return follower.finish(2.4)


@pytest.mark.real_models
@pytest.mark.parametrize("layout", ["plates", "strip", "bare"])
@pytest.mark.parametrize("language", PEOPLE)
def test_a_small_caption_is_read(language, layout):
    lines = read(draw(layout, *PEOPLE[language], font_for(language)), language)
    assert names(lines) == [PEOPLE[language][0]], lines


@pytest.mark.real_models
@pytest.mark.parametrize("language", ["ar", "hi", "ru"])
def test_the_script_is_found_in_the_picture(language):
    lines = read(draw("plates", *PEOPLE[language], font_for(language)), language, told=False)
    assert names(lines) == [PEOPLE[language][0]]


@pytest.mark.real_models
def test_a_name_is_parted_from_the_paler_latin_handle_in_its_line():
    picture, font = Image.new("RGB", (640, 360), "navy"), ImageFont.truetype(font_for("he"), 22)
    ImageDraw.Draw(picture).text((300, 300), PEOPLE["he"][0], "white", font, "ls")
    ImageDraw.Draw(picture).text((290, 300), "@yael_news", "gray", font, "rs")
    assert [(c.name, c.title) for c in find(read(np.array(picture), "he"))] == [(PEOPLE["he"][0], "@yael_news")]


@pytest.mark.real_models
def test_cyrillic_capitals_that_look_latin_stay_cyrillic():
    assert names(read(draw("plates", "АННА КОТОВА", "УЧИТЕЛЬ", font_for("ru")), "ru")) == ["Анна Котова"]


@pytest.mark.real_models
@pytest.mark.parametrize("language", ["ru", "ar"])
def test_a_latin_caption_stays_latin(language):
    assert names(read(draw("plates", "Anna Moore", "Economist", font_for(language)), language)) == ["Anna Moore"]


@pytest.fixture
def no_tesseract(monkeypatch):
    monkeypatch.setattr(tesseract, "installed_languages", lambda: None)


def test_missing_tesseract_is_an_error_only_if_it_was_asked_for(no_tesseract, caplog):
    assert [script_reader("pp-ocr", language, notify=True) for language in (None, "fr", "zh", "fa")] == [None] * 4
    (notice,) = caplog.messages
    assert "apt install tesseract-ocr-fas" in notice
    with pytest.raises(ModelError):
        script_reader("tesseract", "fa")


@pytest.mark.real_models
def test_a_run_without_tesseract_finishes_with_one_notice(no_tesseract, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("PATH", str(tmp_path))  # for the workers
    for name in "ab":
        write(tmp_path / f"{name}.mp4", part=(0, 1 + (name == "b")), tracks=())
    results = run(tmp_path, tmp_path / "out", language="he", model_set="light", whisper="openai/whisper-tiny")
    assert (list(results), results.failures) == (["a", "b"], {})
    assert caplog.text.count("tesseract-ocr-heb") == 1


@pytest.mark.real_models
@pytest.mark.parametrize("name", ["Ioana Țăranu", "Þórdís Guðnadóttir", "İSMAİL ÇAĞLAYAN"])
def test_rare_latin_letters_are_read(name):
    picture = Image.new("RGB", (640, 360), "navy")
    ImageDraw.Draw(picture).text((40, 280), name, "white", ImageFont.truetype(findfont("DejaVu Sans:bold"), 26))
    assert names(read(np.array(picture), "en")) == [tidy_name(name)]
