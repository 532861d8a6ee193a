"""Checking and correcting in the served page."""

import re

import pytest

from castlist.archive import load
from castlist.archive.folder import locked
from castlist.archive.forgetting.removal import forget
from castlist.archive.update import save_result
from tests.archive.folders import castlist, faces, programme, speakers
from tests.server.folders import archive, rows

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def out(tmp_path):
    return archive(tmp_path / "out")


def cast(page):
    return page.locator(".person h3 button")


def type_name(page, label, name):
    field = page.get_by_label(f"Name for {label}")
    if not field.is_visible():
        page.locator(".person", has=field).get_by_text("Change name or role").click()
    field.fill(name)
    field.press("Enter")


def test_people_are_confirmed_renamed_merged_and_unnamed_as_it_is_typed(out, serve, tab):
    server = serve(out)
    page = tab(server, "video=news&t=12")
    page.locator(".person", has_text="Bob Ray").get_by_role("button", name="Right").click()
    expect(page.locator(".person", has_text="Bob Ray")).to_contain_text("100% sure")
    page.get_by_label("Name for Unnamed person 4").fill("ray")
    expect(page.locator("#known-names option")).to_have_attribute("value", "Bob Ray")
    type_name(page, "Unnamed person 4", "bob ray")
    expect(page.locator("#outcome")).to_contain_text("Bob Ray in news: +10 s heard, +10 s seen")
    page.get_by_label("Role for Unnamed person 3").select_option("reporter")
    expect(page.locator(".person .chip.reporter")).to_be_visible()
    type_name(page, "Bob Ray", "Rob Day")
    expect(page.locator(".speaking")).to_have_text("Rob Day")
    page.locator(".person", has_text="Rob Day").get_by_role("button", name="Wrong").click()
    expect(page.locator(".speaking")).to_contain_text("Unnamed")
    page.keyboard.press("u")
    expect(cast(page)).to_have_text(["Ann Lee", "Rob Day", "Unnamed person 3"])
    expect(page.locator(".readout")).to_contain_text("0:12 /")
    server.stop()
    assert [given for given, _ in rows(out)] == ["Bob Ray", "Bob Ray", "reporter", "Rob Day"]
    assert speakers(out, "news") == ["Ann Lee", "Rob Day", None, "Ann Lee", "Ann Lee", "Rob Day"]
    assert all("Rob Day" in (out / file).read_text(encoding="utf-8") for file in ("turns.csv", "index.html"))


def test_a_turn_or_a_face_goes_to_someone_else_and_any_step_can_be_undone(out, serve, tab):
    page = tab(serve(out), "video=news&tab=Transcript")
    page.locator(".transcript").get_by_label("Correct this turn").nth(4).click()
    page.get_by_role("dialog").get_by_role("button", name="Bob Ray").click()
    expect(page.locator(".transcript strong").nth(4)).to_have_text("Bob Ray")
    track = page.locator(".lane", has_text="Ann Lee").locator(".track")
    size = track.bounding_box()
    track.dblclick(position={"x": size["width"] * 35 / 60, "y": size["height"] * 0.2})
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill("Dee Fox")
    page.keyboard.press("Enter")
    expect(page.locator(".lane", has_text="Dee Fox")).to_be_visible()
    assert (speakers(out, "news")[3:5], faces(out, "news")[3:5]) == (["Ann Lee", "Bob Ray"], ["Dee Fox", "Ann Lee"])

    page.get_by_role("link", name="History").click()
    expect(page.locator(".steps p")).to_have_text(
        ["One face at 0:35 of news is Dee Fox.", "One turn at 0:45 of news is Bob Ray."]
    )
    for left in (1, 0):
        page.locator(".steps").get_by_role("button", name="Undo").last.click()
        expect(page.locator(".steps > li")).to_have_count(left)
    page.go_back()
    page.locator(".transcript").get_by_label("Correct this turn").nth(3).click()
    page.get_by_label("two people were taken for one").check()
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill("Dee Fox")
    page.get_by_role("dialog").get_by_role("button", name="Apply").click()
    expect(page.locator(".transcript strong").nth(4)).to_have_text("Dee Fox")
    assert rows(out) == [("Dee Fox", "split")]
    assert faces(out, "news") == ["Ann Lee", "Bob Ray", None, "Dee Fox", "Dee Fox", None]
    page.locator(".transcript").get_by_label("Correct this turn").nth(4).click()
    page.get_by_label("The whole person").check()
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill("Gil Ames")
    page.keyboard.press("Enter")
    expect(page.locator(".transcript strong", has_text="Gil Ames")).to_have_count(2)


def test_the_queue_takes_one_key_for_each_and_names_someone_once_for_all_videos(out, serve, tab):
    page = tab(serve(out), "list=checks")
    expect(page.locator(".entry")).to_have_count(3)
    page.locator(".entry", has_text="in 2 videos").click()
    expect(page.locator(".subject")).to_contain_text(re.compile("news.*2024/late|2024/late.*news"))
    expect(page.locator(".suggestions")).to_contain_text("Over to Cy Young at the harbour")
    page.keyboard.press("1")
    expect(page.locator("#outcome")).to_contain_text("Cy Young in 2024/late: +10 s heard")
    expect(page.locator(".accept strong").first).to_have_text("Bob Ray")
    page.keyboard.press("1")
    expect(page.locator(".subject h2")).to_have_text("Unnamed person 4")
    page.keyboard.press("u")
    expect(page.locator(".subject h2")).to_have_text("Bob Ray")
    page.keyboard.press("ArrowDown")
    page.reload()
    expect(page.locator(".subject h2")).to_have_text("Unnamed person 4")
    page.keyboard.press("n")
    page.keyboard.type("Eve Moss\n")
    expect(page.locator("#outcome")).to_contain_text("Eve Moss in news")
    assert rows(out) == [("Cy Young", "person"), ("Eve Moss", "person")]
    assert speakers(out, "2024/late") == ["Ann Lee", "Cy Young"]


def test_a_name_is_changed_in_every_video_from_its_page(out, serve, tab):
    page = tab(serve(out), "name=ann_lee")
    page.get_by_label("New name in every video").fill("Anne Leigh")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Anne Leigh")
    assert {speakers(out, video)[0] for video in load(out)} == {"Anne Leigh"}


def test_two_tabs_a_command_and_a_run_lose_nothing(out, serve, tab, capsys):
    server = serve(out)
    first, second = tab(server, "video=news"), tab(server, "video=news")
    second.get_by_label("Name for Bob Ray").fill("half typ")
    with locked(out):  # as a run holds it
        type_name(first, "Unnamed person 4", "Eve Moss")
        type_name(second, "Unnamed person 3", "Cy Young")
        expect(second.locator("#outcome")).to_contain_text("Saving")
        save_result(out, *programme("extra", ("Gil Ames", "gil")))
    castlist(capsys, "correct", out, "news", "--at", "5", "--role", "host")
    for page in (first, second):
        expect(cast(page)).to_have_text(["Ann Lee", "Bob Ray", "Cy Young", "Eve Moss"])
        expect(page.locator(".person .chip.host")).to_be_visible()
    expect(second.get_by_label("Name for Bob Ray")).to_have_value("half typ")
    assert sorted(given for given, _ in rows(out)) == ["Cy Young", "Eve Moss", "host"]
    first.get_by_role("link", name="People").click()
    expect(first.locator(".names")).to_contain_text("Gil Ames")


def test_a_refusal_is_said_and_what_was_typed_is_kept(out, serve, tab):
    server = serve(out)
    page = tab(server, "video=news")
    expect(cast(page)).to_contain_text(["Bob Ray"])
    forget(out, "Bob Ray")
    expect(page.locator("main")).not_to_contain_text("Bob Ray")
    expect(page.locator("#outcome")).not_to_contain_text("Bob Ray")
    type_name(page, "Unnamed person 4", "Bob Ray")
    expect(page.get_by_role("alert")).to_contain_text("Not saved. This name was removed")
    expect(page.get_by_label("Name for Unnamed person 4")).to_have_value("Bob Ray")
    server.stop()
    expect(page.locator("#banner")).to_contain_text("The server does not answer")
    assert rows(out) == []
