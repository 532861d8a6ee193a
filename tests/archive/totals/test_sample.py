import csv
from collections import Counter

import numpy as np
import pytest

from benchmarks.naming.sampling import SCENARIOS, simulate
from castlist.archive.amending import correct
from castlist.archive.totals import totals
from castlist.archive.totals.sample import draw_sample, judge, load_sample
from castlist.records import InputError
from castlist.records.corrections import Correction
from tests.archive.folders import add, castlist, programme
from tests.archive.stand_in import left_in

ANN, BOB = ("Ann Lee", "a"), ("Bob Ray", "b")


@pytest.fixture
def out(tmp_path):
    """20 s of Ann, 10 s of Bob, 10 s unnamed, and 10 s of silence."""
    add(tmp_path, programme("mon", ANN, ANN, BOB, ("?1", "x"), ("?2", "y", None)))
    return tmp_path


def fill_in(out, verdict_at, **columns):
    """As a spreadsheet saves it."""
    with (out / "sample.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"verdict": verdict_at(float(row["at"]))} | columns for row in csv.DictReader(file)]
    with (out / "sample.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"at": row["at"].replace(".", ",")} for row in rows)


def corrected(out, by="person", **options):
    table = totals(out, by, share=True, **options)
    return {" ".join(row[: len(table.keys)]): row[-4:] for row in table.rows}, " ".join(table.notes)


def test_moments_are_drawn_by_time_and_later_draws_keep_them(out):
    first = draw_sample(out, 1000, seed=1)
    shares = {who: count / 1000 for who, count in Counter(moment.speaker for moment in first).items()}
    assert shares == pytest.approx({"Ann Lee": 0.4, "Bob Ray": 0.2, "(unnamed)": 0.2, "(nobody)": 0.2}, abs=0.05)
    first[3] = judge(out, 3, "Bob  Ray", "host")
    assert draw_sample(out, 10) == load_sample(out) == first
    add(out, programme("tue", BOB))
    assert "run `castlist sample` again" in corrected(out)[1]
    later = draw_sample(out, 1000, seed=1)
    assert later[:1000] == first
    assert Counter(moment.video for moment in later[1000:]) == {"tue": pytest.approx(200, abs=45)}
    add(out, programme("wed", *[BOB] * 12))
    with pytest.raises(InputError, match="as densely"):
        draw_sample(out, 200)


def test_verdicts_correct_wrong_names_unnamed_time_and_missed_speech(out):
    draw_sample(out, 2000, seed=1)
    fill_in(out, lambda at: ["OK", "bob ray", "right", "Cy Dunn + ?", "Ann Lee"][int(at // 10)])
    shares, notes = corrected(out)
    truth = {"Ann Lee": 2 / 6, "Bob Ray": 2 / 6, "Cy Dunn": 1 / 6, "(unnamed)": 1 / 6}
    assert shares.keys() == truth.keys()
    for name, (share, low, high, moments) in shares.items():
        assert truth[name] - 0.06 < low < min(share, truth[name]) < max(share, truth[name]) < high < truth[name] + 0.06
        assert moments == 2000
    assert "Only the sample names Cy Dunn" in notes


def test_a_sample_with_no_errors_leaves_some_doubt(out, capsys):
    assert "200 still to be judged" in castlist(capsys, "sample", out)
    assert "corrected_share" not in totals(out, share=True).columns
    fill_in(out, lambda _: "right")
    assert corrected(out)[0]["Ann Lee"] == pytest.approx((0.5, 0.476, 0.524, 200), abs=0.001)
    assert "no moment" in corrected(out, "role")[1]
    (out / "sample.csv").unlink()
    draw_sample(out, 200)
    fill_in(out, lambda _: "right", role_verdict="host")
    assert corrected(out, "role")[0]["host"][2] == 1


def test_excluded_time_and_other_groups_lend_no_verdicts(out):
    (log := out / "log.csv").write_text("video,start,end,kind\nmon,0,10,advert\nmon,10,30,news\nmon,30,30.1,blip\n")
    moments = draw_sample(out, 300, seed=2)
    fill_in(out, lambda at: "nobody" if at < 10 else "right")
    shares, _ = corrected(out, ["kind", "person"], segments=log, exclude="advert")
    assert shares["news Ann Lee"][::3] == (0.5, sum(10 <= moment.at_s < 30 for moment in moments))
    assert shares["blip (unnamed)"][0] is None


def test_corrections_after_the_draw_widen_the_interval_and_a_new_spelling_does_not(out):
    draw_sample(out, 300, seed=1)
    fill_in(out, lambda at: "Bob Ray" if 30 <= at < 40 else "right")
    before = corrected(out)[0]["Bob Ray"]
    correct(out, [Correction(was="Bob Ray", name="Bob Rae")])
    assert corrected(out)[0]["Bob Rae"] == before
    correct(out, [Correction("mon", at_s=35, speaker="Bob Rae")])
    shares, notes = corrected(out)
    assert shares["Bob Rae"][1] < 0.5 < 0.75 < shares["Bob Rae"][2]
    assert "widens" in notes


@pytest.mark.parametrize("verdict", ["wrong", "0", "Ann Lee + ", "a\0b"])
def test_a_verdict_that_names_nobody_is_refused(out, verdict):
    moments = draw_sample(out, 5)
    with pytest.raises(InputError, match=r"line 2: .* does not say who speaks|control character"):
        judge(out, 0, verdict)
    assert load_sample(out) == moments


def test_someone_forgotten_leaves_the_sample(out, capsys):
    draw_sample(out, 50, seed=1)
    fill_in(out, lambda at: "Bob Ray + Ann Lee" if at < 10 else "right", note="I know Bob Ray")
    castlist(capsys, "forget", out, "Bob Ray")
    assert left_in(out, [b"bob ray"]) == []
    assert {moment.verdict for moment in load_sample(out)} == {"(unnamed) + Ann Lee", "right"}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_intervals_cover_the_truth(scenario):
    outcome = simulate(SCENARIOS[scenario], 200, 300, np.random.default_rng(0))
    assert outcome.covered.mean() >= 0.94
    assert outcome.width < outcome.width_without_castlist
