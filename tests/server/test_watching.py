"""Playing, searching and adding up in the served page."""

import re
from dataclasses import replace

import pytest

from castlist.archive import publish
from castlist.archive.register import fingerprint_of
from castlist.archive.totals.sample import load_sample
from castlist.records import Recording
from castlist.report import write_report
from tests import builders, media_files
from tests.report.folders import programme
from tests.report.test_browser import HOSTILE, skip_without_h264
from tests.server.folders import archive

expect = pytest.importorskip("playwright.sync_api").expect

IS_WHITE = """() => {
    const [video, canvas] = [document.querySelector("video"), new OffscreenCanvas(1, 1).getContext("2d")];
    if (!video || video.seeking || video.readyState < 2) return false;
    canvas.drawImage(video, 0, 0, 1, 1);
    return canvas.getImageData(0, 0, 1, 1).data[1] > 200;
}"""
MPEG2 = {"codec": "mpeg2video", "tracks": (media_files.Track("mp2"),), "clock_s": 5000}


def filmed(root, name, **form):
    (root / "tv").mkdir(parents=True)
    video = media_files.write(root / "tv" / name, part=(0, 12), **form)
    publish(root / "out", [replace(programme(), recording=Recording(str(video), fingerprint_of(video)))])
    write_report(root / "out")
    return root


@pytest.mark.parametrize(("name", "form", "way"), [("news.ts", MPEG2, "blob:"), ("news.mp4", {}, "/recording")])
def test_a_video_seeks_and_plays_with_sound_after_the_archive_was_moved(tmp_path, serve, tab, name, form, way):
    root = filmed(tmp_path / "old", name, **form).rename(tmp_path / "new place")
    page = tab(serve(root / "out"), f"video=news&t={media_files.MARK_S + 0.06}")
    skip_without_h264(page)
    page.wait_for_function(IS_WHITE)
    video = page.locator("video")
    assert way in video.get_attribute("src")
    page.keyboard.press("]")
    page.keyboard.press("Space")
    expect(video).to_have_js_property("ended", True)
    assert video.evaluate("video => video.webkitAudioDecodedByteCount") > 0
    page.get_by_role("button", name="Bob Ray").click()
    page.keyboard.press("Space")
    expect(page.locator(".speaking")).to_contain_text("Unnamed")
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile(r"video=news&t=[67]"))


def test_the_queue_plays_the_voice_in_place_and_only_the_recording_that_was_analysed(tmp_path, serve, tab):
    server = serve(filmed(tmp_path, "news.mpg", **MPEG2) / "out")
    page = tab(server, "list=checks")
    skip_without_h264(page)
    page.locator(".entry", has_text="Bob Ray").click()
    expect(page.get_by_label("Pause", exact=True)).to_be_visible()
    expect(page.get_by_label("Play", exact=True)).to_be_visible()
    assert page.locator("video").evaluate("video => video.played.start(0)") == pytest.approx(4, abs=0.1)
    assert 6 <= page.locator("video").evaluate("video => video.played.end(0)") < 8
    media_files.write(tmp_path / "tv" / "news.mpg", part=(0, 1), **MPEG2)
    page.reload()
    expect(page.get_by_text("The video is no longer at")).to_be_visible()


def test_one_search_finds_names_speech_and_screen_text_and_back_returns_to_the_hit(tmp_path, serve, tab):
    page = tab(serve(archive(tmp_path)))
    page.locator("#search").fill("ann")
    expect(page.locator(".names strong")).to_have_text(["Ann Lee"])
    page.locator("#search").fill("harbour")
    expect(page.locator(".hit mark")).to_have_text(["harbour", "HARBOUR"])
    expect(page.locator(".hit .when")).to_have_text(["0:15", "0:41"])
    page.locator("#search").fill("cafe")
    page.locator(".hit", has=page.locator("mark", has_text="Café")).click()
    page.get_by_role("link", name="Open news here").click()
    expect(page.locator(".line.is-current")).to_contain_text("Café")
    page.go_back()
    expect(page.locator(".hit[aria-current=true]")).to_contain_text("Said by Bob Ray")

    page.get_by_role("link", name="Totals").click()
    people = page.locator(".rows [role=cell]:first-child")
    expect(page.locator(".chart > div").first).to_have_text(re.compile(r"Ann Lee\s*40 s"))
    for _ in range(2):
        page.get_by_role("button", name="Person").click()
    page.reload()
    expect(people).to_contain_text(["Bob Ray", "Ann Lee"])
    page.get_by_role("link", name="Ann Lee").click()
    expect(page.locator(".times a > span:first-of-type")).to_have_text(
        ["0:00", "0:00", "0:30", "0:30", "0:40", "0:00", "0:00"]
    )
    page.get_by_role("link", name="Totals").click()
    page.get_by_role("link", name="Role", exact=True).click()
    expect(people).to_contain_text(["other"])


def test_a_sample_is_drawn_and_judged_by_key(tmp_path, serve, tab):
    page = tab(serve(archive(tmp_path)), "list=sample")
    page.get_by_role("button", name="Draw 100 moments").click()
    for judged, keys in enumerate(("1", "3", "nEve Moss\n")):
        expect(page.get_by_text(f"{judged} of 100 judged")).to_be_visible()
        page.keyboard.type(keys)
    expect(page).to_have_url(re.compile("moment=4"))
    page.keyboard.press("ArrowUp")
    expect(page.locator(".choices")).to_contain_text("Judged: Eve Moss")
    assert [moment.verdict for moment in load_sample(tmp_path)[:4]] == ["right", "nobody", "Eve Moss", ""]


def test_hostile_text_stays_text_in_the_served_views(tmp_path, serve, tab):
    video = "=<b>&#?%41 'x"
    result = builders.result(video, [(i, i + 1, name) for i, name in enumerate(HOSTILE)])
    people = tuple(replace(person, confidence=0.5) for person in result.people)
    publish(tmp_path, [replace(result, people=people, turns=tuple(replace(t, text=HOSTILE[3]) for t in result.turns))])
    page = tab(serve(tmp_path), "list=checks")
    expect(page.locator(".accept strong")).to_have_text(HOSTILE[0])
    page.get_by_label("Name for").fill("=<b>Ann</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#outcome")).to_contain_text(f"=<b>Ann</b> in {video}")
    for fragment, shown in {"list=history": "=<b>Ann</b>", "list=totals": HOSTILE[3], "q=onerror": "onerror"}.items():
        page.evaluate("fragment => location.hash = fragment", fragment)
        expect(page.locator("main[aria-busy]")).to_have_count(0)
        expect(page.locator("main")).to_contain_text(shown)
        expect(page.locator("main script, b, [onerror]")).to_have_count(0)
    assert ",'=<b>Ann</b>," in (tmp_path / "corrections.csv").read_text(encoding="utf-8")
