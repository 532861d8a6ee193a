"""After `forget`, no byte holds the person, or the command says what is left."""

import shutil

import pytest

from castlist.archive import load
from castlist.archive.corrections import load_corrections
from castlist.archive.forgetting import removal
from castlist.pipeline import run
from castlist.records.files import key_of
from tests.archive.folders import speakers
from tests.archive.stand_in import film, left_in, traces_of

ANN = "Annika Quillfeather"
TRACES = [b"annika", b"quillfeather", *traces_of("a")]


@pytest.fixture
def show(desk):
    """She is captioned on Monday, and on Tuesday known only by her face and voice."""
    said = f"Thanks Annika. That was {ANN}, and Quillfeather's brother is next."
    film(desk.tv / "mon.mp4", ("a", ANN, "Good evening."), ("b", "Bob Ray", said))
    film(desk.tv / "tue.mp4", ("c",), ("a",))
    desk.run()
    assert speakers(desk.out, "tue") == [None, ANN]
    assert all(left_in(desk.out, [trace]) for trace in TRACES)
    return desk


def forget(desk, name=ANN, *others):
    assert "Removed" in desk.do("forget", *others, desk.out, name)
    assert left_in(desk.out, [name.split()[-1].encode(), *TRACES]) == []


def test_nothing_of_them_is_left_and_everyone_else_stays(show):
    forget(show, ANN.upper())
    assert (speakers(show.out, "mon"), speakers(show.out, "tue")) == ([None, "Bob Ray"], [None, None])
    text = "Thanks [removed]. That was [removed] [removed], and [removed]'s brother is next."
    assert load(show.out)["mon"].turns[1].text == text
    assert all(left_in(show.out, [trace]) for body in "bc" for trace in traces_of(body))


def test_they_stay_out_when_the_videos_are_analysed_again_or_a_new_one_comes(show):
    forget(show)
    film(show.tv / "wed.mp4", ("a", ANN), ("b", None, "Bye Annika."))
    show.run("--language", "en")
    assert left_in(show.out, TRACES) == []
    assert speakers(show.out, "wed") == [None, "Bob Ray"]
    assert "castlist forget" in show.do("correct", show.out, "tue", "--at", 5, "--speaker", ANN, status=2)


@pytest.mark.parametrize(
    "renaming",
    [
        ("--was", ANN, "--name", "Di Foxglove"),
        ("mon", "--was", ANN, "--name", "Di Foxglove"),
        ("mon", "--at", 5, "--speaker", "Di Foxglove"),
    ],
)
def test_an_earlier_name_goes_too(show, renaming):
    show.do("correct", show.out, *renaming)
    forget(show, "Di Foxglove")
    show.run("--language", "en")
    assert left_in(show.out, TRACES) == []


def test_names_that_only_corrections_gave_go_too(show):
    for name in ("Di Foxglove", "Di Hemlock"):
        show.do("correct", show.out, "mon", "--at", 5, "--speaker", name)
    forget(show, "Di Hemlock")
    assert left_in(show.out, [b"foxglove"]) == []


@pytest.mark.parametrize("wrong", [("--at", 5, "--speaker"), ("--was", ANN, "--name")])
def test_someone_who_was_wrongly_given_the_name_keeps_their_own(desk, wrong):
    film(desk.tv / "mon.mp4", ("b", ANN))
    film(desk.tv / "tue.mp4", ("a", ANN))
    desk.run()
    desk.do("correct", desk.out, "mon", *wrong, "Bob Ray")
    forget(desk)
    assert speakers(desk.out, "mon") == ["Bob Ray"]
    assert left_in(desk.out, [b"picture of b."])


def test_the_name_that_they_were_wrongly_given_stays_with_its_owner(desk):
    film(desk.tv / "mon.mp4", ("a", "Bob Ray"))
    film(desk.tv / "tue.mp4", ("b", "Bob Ray"))
    desk.run()
    desk.do("correct", desk.out, "mon", "--at", 5, "--speaker", ANN)
    forget(desk)
    assert (speakers(desk.out, "mon"), speakers(desk.out, "tue")) == ([None], ["Bob Ray"])


@pytest.mark.parametrize(
    "said",
    ["as Ms Quillfeather says", "as Dr Quillfeather says", f"as {ANN.lower()} says", "as Annika J. Quillfeather says"],
)
def test_a_video_that_only_speaks_of_them_loses_the_name(show, said):
    film(show.tv / "wed.mp4", ("b", None, said))
    show.run()
    forget(show)


def test_other_people_and_other_words_keep_their_letters(desk):
    film(desk.tv / "mon.mp4", ("a", "Ann May"), ("b", "Bob May", "Ms May and Bob May may stay."))
    film(desk.tv / "tue.mp4", ("b", "Bob May", "In May, Mr May met Ann."))
    desk.run()
    desk.do("forget", desk.out, "Ann May")
    texts = [result.turns[-1].text for result in load(desk.out).values()]
    assert texts == ["Ms [removed] and Bob May may stay.", "In May, Mr May met Ann."]


def test_appearances_that_were_never_named_go_too(show):
    show.run("--isolated")
    assert speakers(show.out, "tue") == [None, None]
    forget(show)


@pytest.mark.parametrize("gone", ["mon", "mon/result.json"])
def test_what_a_deleted_video_left_goes(show, gone):
    (shutil.rmtree if gone == "mon" else type(show.out).unlink)(show.out / gone)
    forget(show)


def test_what_the_only_video_of_theirs_left_goes(show):
    shutil.rmtree(show.out / "mon")
    shutil.rmtree(show.out / "tue")
    forget(show)


def test_a_replaced_video_and_a_copied_folder_are_reached(show):
    film(show.tv / "mon.mp4", ("d",))
    show.run()
    shutil.copytree(show.out / "mon", show.out / "copy")
    forget(show)


def test_a_folder_that_came_without_its_private_files(show):
    shutil.rmtree(show.out / ".castlist")
    forget(show)
    assert all(left_in(show.out, [trace]) for trace in traces_of("b")[:2])


def test_an_output_folder_and_a_gallery_inside_are_reached(show):
    run(show.tv / "mon.mp4", show.out / "demo")
    show.do("enroll", show.out / "gallery", show.out)
    forget(show)


@pytest.mark.parametrize("is_apart", [False, True])
def test_the_gallery_can_come_first(show, is_apart):
    show.do("enroll", show.gallery, show.out)
    shutil.rmtree(show.out)
    (show.tv / "mon.mp4").unlink()
    show.run("--gallery", show.gallery)
    if is_apart:
        show.do("forget", show.gallery, ANN)
    forget(show, ANN, show.gallery)
    assert left_in(show.gallery, TRACES) == []


def test_the_users_columns_and_other_rows_stay(show):
    rows = f"mon;5;{ANN};Jo;is Annika\ntue;5;Cy Dunn;Al;sure\n"
    (show.out / "corrections.csv").write_text(f"video;at;speaker;Checked by;note\n{rows}")
    show.do("correct", show.out)
    forget(show)
    assert [(c.speaker, c.note, c.others) for c in load_corrections(show.out).values()] == [
        ("?", "is [removed]", (("Checked by", "Jo"),)),
        ("Cy Dunn", "sure", (("Checked by", "Al"),)),
    ]


def test_whoever_the_first_release_forgot_stays_out(desk):
    (desk.out / ".castlist").mkdir(parents=True)
    (desk.out / ".castlist" / "forgotten").write_text(key_of("annika_quillfeather") + "\n")
    film(desk.tv / "mon.mp4", ("a", ANN), ("b", "Bob Ray"))
    desk.run()
    assert (speakers(desk.out, "mon"), left_in(desk.out, TRACES)) == ([None, "Bob Ray"], [])


def test_what_is_not_castlists_is_listed_and_left_alone(desk):
    film(desk.tv / "mon.mp4", ("a", ANN))
    desk.do("run", desk.tv, "-o", desk.tv)
    (notes := desk.tv / "notes.txt").write_text("Ring ANNIKA\nQUILLFEATHER.")
    said = desk.do("forget", desk.tv, ANN, status=1)
    assert said.splitlines()[-2:] == [str(desk.tv / "mon.mp4"), str(notes)]
    assert left_in(desk.tv, TRACES) == ["notes.txt"]


def test_a_name_that_nobody_has_changes_nothing(show):
    assert f"did you mean {ANN!r}" in show.do("forget", show.out, "Annika", status=2)
    assert speakers(show.out, "mon")[0] == ANN


@pytest.mark.parametrize("step", ["save_corrections", "hide_stills", "save_result", "update", "_drop_lines"])
def test_an_interrupted_removal_is_finished_by_the_next(show, monkeypatch, step):
    show.do("correct", show.out, "--was", ANN, "--name", "Di Foxglove")
    with monkeypatch.context() as patch:
        patch.setattr(removal, step, lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            removal.forget(show.out, "Di Foxglove")
    forget(show, "Di Foxglove")
