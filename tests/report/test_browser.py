"""The report, used in a real browser."""

import csv
import re
import shutil
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations
from threading import Thread

import pytest
from typer.testing import CliRunner

from castlist.cli.app import app
from castlist.formats.text import read_table
from castlist.records import Box, Evidence, Span
from castlist.report import page as report_page
from demo.staging import Show, still
from tests import builders
from tests.report.folders import programme, publish, with_person

expect = pytest.importorskip("playwright.sync_api").expect

HOSTILE = ["</script><script>document.title='run'</script>", "=1+1", '"O\'Neil, Jr."', "<img src=x onerror=alert(1)>"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    show, video = Show(), folder / "my videos #1" / "news 100%.mp4"
    show.cut(still("teal"))
    show.wait(12)
    show.write(video)
    learnt = Evidence("other_video", Span(0, 1), "The same voice as in news", "news", 2.0)
    other = with_person(builders.result("2024/late edition", [(0, 9, "ZOE LEE")]), "ZOE LEE", evidence=(learnt,))
    return publish(folder / "out", programme(path=video), replace(other, duration_s=3600))


def skip_without_h264(page):
    if not page.evaluate("document.createElement('video').canPlayType('video/mp4; codecs=avc1.42E01E')"):
        pytest.skip("this build of the browser has no H.264")


def saved_corrections(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save corrections").click()
    download.value.save_as(path := folder / "typed.csv")
    return path


def test_people_are_listed_with_faces_and_found_whatever_the_accents(visit, out):
    page = visit(out)
    names = page.locator(".names strong")
    expect(names).to_have_text(["ZOE LEE", "Bob Ray"])
    expect(page.locator(".names img").first).to_have_js_property("naturalWidth", 64)
    page.keyboard.press("/")
    page.keyboard.type("lee zoë")
    expect(names).to_have_text(["ZOE LEE"])
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".person h3")).to_have_text(["2024/late edition", "news"])
    page.go_back()
    expect(page.locator("#search")).to_have_value("lee zoë")


def test_evidence_from_another_video_leads_there(visit, out):
    page = visit(out, "video=2024%2Flate+edition")
    page.get_by_text("The same voice as in news").click()
    expect(page.locator("h1")).to_have_text("news")
    expect(page.locator(".readout")).to_have_text("0:02 / 0:12")


def test_the_video_plays_with_names_on_the_faces(visit, out):
    page = visit(out, "video=news&t=1")
    skip_without_h264(page)
    expect(page.locator("video")).to_be_visible()
    expect(page.locator(".box:visible")).to_have_text("Zoé Lee")
    screen, box = page.locator(".screen").bounding_box(), page.locator(".box").bounding_box()
    assert (box["x"] - screen["x"]) / screen["width"] == pytest.approx(builders.CLOSE_UP.left, abs=0.01)
    assert (box["y"] - screen["y"]) / screen["height"] == pytest.approx(builders.CLOSE_UP.top, abs=0.01)
    page.keyboard.press("]")
    expect(page.locator(".box")).to_have_text("Bob Ray?")
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(4, abs=0.05)
    page.keyboard.press("Space")
    expect(page.locator(".speaking")).to_contain_text("Unnamed")
    assert page.evaluate("document.querySelector('video').currentTime") >= 5.99


def test_the_timeline_the_evidence_and_the_transcript_all_seek(visit, out):
    page = visit(out, "video=news")
    readout, track = page.locator(".readout"), page.locator(".track").last
    track.click(position={"x": track.bounding_box()["width"] * 7.5 / 12, "y": 5})
    expect(readout).to_contain_text("0:07 /")
    caption = page.get_by_alt_text("Zoé Lee, Presenter")
    expect(caption).to_have_js_property("naturalWidth", 64)
    for _ in range(2):  # the second click leaves the address as it is
        caption.click()
        expect(readout).to_contain_text("0:01 /")
        page.keyboard.press("ArrowRight")
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "0:06")
    page.locator(".evidence", has_text=re.compile(r"Zoé Lee.*Here is Bob Ray\.$")).click()
    expect(readout).to_contain_text("0:03 /")
    page.get_by_role("tab", name="Cast").press("ArrowRight")
    expect(page.locator(".transcript strong")).to_have_text(["Zoé Lee", "Bob Ray", re.compile("Unnamed")])
    page.locator(".line", has_text="Here is Bob Ray.").click()
    expect(readout).to_contain_text("0:02 /")
    page.get_by_label("Search the transcript").fill("harbour")
    expect(page.locator(".transcript li:visible strong")).to_have_text(["Bob Ray"])


def test_zooming_keeps_the_playhead_in_view(visit, out):
    page = visit(out, "video=2024%2Flate+edition&t=3000")
    width = page.locator(".track").first.bounding_box()["width"]
    for _ in range(4):
        page.keyboard.press("+")
    assert page.locator(".track").first.bounding_box()["width"] == pytest.approx(16 * width, rel=0.02)
    expect(page.locator(".playhead")).to_be_in_viewport()


@pytest.mark.parametrize("content", [None, b"not a video"])
def test_key_frames_stand_in_for_a_video_that_is_gone_or_unplayable(visit, tmp_path, content):
    if content:
        (tmp_path / "news.mxf").write_bytes(content)
    page = visit(publish(tmp_path / "out", programme(path=tmp_path / "news.mxf")), "video=news&t=3.7")
    expect(page.get_by_text("Key frames stand in")).to_be_visible()
    expect(page.get_by_alt_text("Key frame")).to_have_js_property("naturalWidth", 101)
    expect(page.locator(".box")).to_have_text("Zoé Lee")
    page.get_by_label("Play", exact=True).click()
    expect(page.get_by_alt_text("Key frame")).to_have_js_property("naturalWidth", 103)


def test_a_playable_copy_can_be_chosen(visit, out, tmp_path):
    page = visit(publish(tmp_path, programme(path=tmp_path / "news.mxf")), "video=news&t=5")
    skip_without_h264(page)
    page.locator("input[type=file]").set_input_files(next(out.parent.glob("*/*.mp4")))
    expect(page.locator("video")).to_be_visible()
    expect(page.get_by_alt_text("Key frame")).to_be_hidden()
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(5, abs=0.05)


def test_a_folder_that_was_moved_still_shows_its_pictures(visit, out, tmp_path):
    page = visit(shutil.copytree(out, tmp_path / "else where"), "video=news")
    expect(page.locator(".person img").first).to_have_js_property("naturalWidth", 64)


def test_names_typed_by_keyboard_outlast_a_reload_and_are_saved(visit, out, tmp_path):
    page = visit(out, "list=checks")
    expect(page.locator(".checks strong")).to_have_text(["Unnamed person 3", "Bob Ray", "Unnamed person 4"])
    page.locator(".checks input").first.focus()
    for typed in ("Ann Poe", "", "Cy Young"):
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Save corrections")).to_be_focused()
    page.reload()
    page.get_by_role("button", name="Wrong").click()
    page.get_by_label("Role for Unnamed person 3").select_option("commentator")
    with saved_corrections(page, tmp_path).open(encoding="utf-8", newline="") as file:
        assert file.read(1) == "\ufeff"
        assert [row[:-1] for row in csv.reader(file)] == [
            ["video", "at", "speaker", "face", "role", "x"],
            ["news", "9", "Ann Poe", "", "commentator", ""],
            ["news", "11.5", "", "Cy Young", "", "0.5"],
            ["news", "5", "?", "", "", ""],
        ]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#pending")).to_be_hidden()
    expect(page.locator(".checks input").first).to_have_value("")


def test_the_saved_file_corrects_the_results_and_is_then_no_longer_pending(visit, tmp_path):
    out = publish(tmp_path / "out", programme())
    page = visit(out, "list=checks")
    page.get_by_label("Name for Unnamed person 3").fill("=1+1")
    page.get_by_label("Name for Unnamed person 4").fill(HOSTILE[2])
    page.get_by_role("button", name="Right").click()
    path = saved_corrections(page, tmp_path)
    assert CliRunner().invoke(app, ["correct", str(out), "news", "--at", "1", "--role", "reporter"]).exit_code == 0
    page.reload()
    expect(page.locator("#pending")).to_contain_text("3 corrections saved")
    assert CliRunner().invoke(app, ["correct", str(out), "--from", str(path)]).exit_code == 0
    page.reload()
    expect(page.get_by_text("Everyone is named")).to_be_visible()
    expect(page.locator("#pending")).to_be_hidden()
    page.get_by_role("link", name="People").click()
    expect(page.locator(".names strong")).to_have_text(["=1+1", "Zoé Lee", "Bob Ray", HOSTILE[2]])


def test_hostile_text_stays_text_in_every_view_and_in_the_saved_file(visit, tmp_path):
    video = "=<b>&#?%41 'x"
    result = builders.result(video, *2 * [[(i, i + 1, name) for i, name in enumerate(HOSTILE)]], cuts=range(5))
    result = replace(
        result,
        people=tuple(replace(person, title=person.name, confidence=0.5) for person in result.people),
        turns=tuple(replace(turn, text=name) for turn, name in zip(result.turns, HOSTILE, strict=True)),
    )
    page = visit(publish(tmp_path / "out", result))
    expect(page.locator(".names strong")).to_have_text(HOSTILE)
    page.locator(".names a").first.click()
    expect(page.locator("h1")).to_have_text(HOSTILE[0])
    page.locator(".person h3 a").click()
    expect(page.locator("h1")).to_have_text(video)
    expect(page.locator(".box")).to_contain_text(HOSTILE[0])
    expect(page.locator(".line")).to_have_text(HOSTILE)
    expect(page.locator(".person img").first).to_have_js_property("naturalWidth", 64)
    expect(page.locator("main script, main b, [onerror]")).to_have_count(0)
    for button in page.get_by_role("button", name="Right").all():
        button.click()
    path = saved_corrections(page, tmp_path)
    assert [(row["video"], row["speaker"]) for row in read_table(path, ["video", "speaker"])] == [
        (video, name) for name in HOSTILE
    ]
    assert not re.search(r'(^|,)"?=', path.read_text(encoding="utf-8"), re.MULTILINE)


def test_a_large_archive_loads_the_rest_of_its_lists_when_they_are_asked_for(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(report_page, "INLINE_ENTRIES", 2)
    speaking = [(i, 100, f"Guest {i:02}") for i in range(70)]
    out = publish(tmp_path, builders.result("debate", speaking))
    assert "Guest 69" not in (out / "index.html").read_text(encoding="utf-8")
    page = visit(out)
    page.get_by_role("link", name="See all 70").click()
    page.get_by_role("button", name="Show more (10 left)").click()
    expect(page.locator(".names strong")).to_have_count(70)
    (last := page.get_by_role("link", name="Guest 69")).click()
    expect(page.locator(".times a")).to_have_text([re.compile(r"1:09\s*31 s")])
    page.evaluate("addEventListener('popstate', () => dispatchEvent(new Event('scrollend')))")  # ends as the view goes
    page.go_back()
    expect(last).to_be_in_viewport()
    expect(last).to_be_focused()
    page.locator("#search").fill("69")
    expect(page.locator(".names strong")).to_have_text(["Guest 69"])


def test_what_is_missing_is_said_in_words(visit, tmp_path):
    page = visit(publish(tmp_path, builders.result("silence")), "video=silence")
    expect(page.get_by_text("Nobody was seen or heard")).to_be_visible()
    expect(page.get_by_text("These results came with no video")).to_be_visible()
    expect(visit(tmp_path, "video=other").get_by_role("alert")).to_contain_text("could not be loaded")
    expect(visit(tmp_path, f"video=../{tmp_path.name}/silence").get_by_role("alert")).to_contain_text("not in this")
    expect(visit(tmp_path, "name=nobody").get_by_role("alert")).to_contain_text("Nobody of that name")


def test_a_time_that_is_shown_lies_in_its_turn(visit, tmp_path):
    result = builders.result("talk", [(0, 98.62, "Ann Lee"), (98.62, 105.3, "Bob Ray"), (105.3, 105.9, "Ann Lee")])
    result = replace(result, turns=tuple(replace(turn, text="Well.") for turn in result.turns))
    page = visit(publish(tmp_path, result), "video=talk")
    page.get_by_role("tab", name="Transcript").click()
    expect(page.locator(".transcript .muted")).to_have_text(["0:00", "1:39", "1:45.3"])
    page.locator(".transcript button").nth(1).click()
    expect(page.locator(".readout")).to_contain_text("1:38.6 /")
    page.keyboard.press("Space")
    expect(page.get_by_label("Pause", exact=True)).to_be_visible()


def test_the_search_goes_by_role_and_video_too(visit, out):
    page = visit(out, "q=late")
    expect(page.locator(".names strong")).to_have_text(["ZOE LEE"])
    page.locator("#search").fill("bob ray")
    expect(page.locator(".videos strong")).to_have_text(["news"])
    page.locator("#search").fill("other news")
    expect(page.locator(".checks strong").first).to_be_visible()


def test_on_a_phone_the_player_comes_into_view_and_the_bar_covers_nothing(visit, out):
    page = visit(out, "video=news")
    page.set_viewport_size({"width": 380, "height": 600})
    page.locator(".evidence").last.click()
    expect(page.locator(".screen")).to_be_in_viewport()
    page = visit(out, "list=checks")
    page.locator(".checks input").last.fill("Ann Poe")
    page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
    row = page.locator(".checks > li").last.bounding_box()
    assert row["y"] + row["height"] <= page.locator("#pending").bounding_box()["y"]


def test_labels_cover_no_other_on_a_phone(visit, tmp_path):
    result = builders.result("panel", seen=[(0, 4, f"Councillor Number {i}") for i in range(4)])
    faces = (replace(face, box=Box(0.2 * i + 0.1, 0.3, 0.2 * i + 0.2, 0.5)) for i, face in enumerate(result.faces))
    page = visit(publish(tmp_path, replace(result, faces=tuple(faces))), "video=panel")
    page.set_viewport_size({"width": 380, "height": 600})
    expect(page.locator(".box > span:visible")).to_have_count(4)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    for a, b in combinations((label.bounding_box() for label in page.locator(".box > span").all()), 2):
        assert a["x"] + a["width"] <= b["x"] or abs(a["y"] - b["y"]) >= a["height"]


def test_names_follow_the_picture_where_the_server_cannot_seek(browser, out):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=out.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/out/index.html#video=news&t=5")
            skip_without_h264(page)
            expect(page.get_by_text("sends no byte ranges")).to_be_visible()
            expect(page.locator(".box:visible")).to_have_text("Zoé Lee")
            page.close()
        finally:
            server.shutdown()
