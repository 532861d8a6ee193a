import math
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate
from sklearn.metrics import f1_score

from castlist.evaluation import Settings, evaluate
from castlist.formats.annotations.labels import (
    Annotations,
    KeyFrame,
    Label,
    ListedShot,
    PersonRole,
    Region,
    ShotLabel,
    covering,
    from_labels,
)
from castlist.records import ROLES, Candidate, Span
from tests.builders import result

QUICK = Settings(resamples=0)
seeded = settings(derandomize=True, deadline=None, max_examples=60)
turns = st.lists(
    st.tuples(st.integers(0, 200), st.integers(1, 80), st.sampled_from(["Ann", "Bob", "Cy", "Inconnu_1", "Inconnu_2"])),
    min_size=1,
    max_size=10,
).map(lambda drawn: [(start / 4, (start + length) / 4, name) for start, length, name in drawn])


def side(triples, video="show", modality="speaker", **changes):
    return replace(from_labels(Label(video, Span(a, b), modality, name) for a, b, name in triples), **changes)


def with_roles(triples, **roles):
    return side(triples, roles=tuple(PersonRole("show", name, role) for name, role in roles.items()))


def by_shot(*labels, **changes):
    labels = tuple(ShotLabel("show", *label) for label in labels)
    return Annotations(covering(["show"], ["shot"]), shot_labels=labels, **changes)


@seeded
@given(turns, turns, st.sampled_from([0.5, 1.0, 10.0]), st.sampled_from([0.0, 0.25, 0.4]))
def test_eger_is_the_count_over_every_instant(reference, hypothesis, step_s, collar_s):
    errors = total = 0
    for t in ((k + 0.5) * step_s for k in range(200)):
        if not any(abs(t - edge) < collar_s for a, b, _ in reference for edge in (a, b)):
            r, h = ({n for a, b, n in x if a <= t < b and "Inconnu" not in n} for x in (reference, hypothesis))
            errors, total = errors + max(len(r), len(h)) - len(r & h), total + len(r)
    scores = evaluate(side(hypothesis), side(reference), Settings(step_s, collar_s, resamples=0))
    assert scores["speaker_eger"] == pytest.approx(errors / total if total else min(errors, 1))
    if total:
        assert scores.errors["cost"].sum() == pytest.approx(scores["speaker_eger"])


@seeded
@given(turns, turns, st.sampled_from([0.0, 0.25]))
def test_diarization_error_is_that_of_pyannote(reference, hypothesis, collar_s):
    def annotation(triples):
        tracks = Annotation()
        for number, (start, end, name) in enumerate(triples):
            tracks[Segment(start, end), number] = name
        return tracks.support()

    truth, guess = annotation(reference), annotation(hypothesis)
    expected = DiarizationErrorRate(collar=2 * collar_s)(truth, guess, uem=Timeline([Segment(5, 30), Segment(35, 60)]))
    regions = Region("show", Span(5, 30)), Region("show", Span(35, 60))
    joined = [(segment.start, segment.end, name) for segment, _, name in truth.itertracks(yield_label=True)]
    scores = evaluate(side(hypothesis), side(joined, regions=regions), Settings(collar_s=collar_s, resamples=0))
    assert scores["der"] == pytest.approx(expected, abs=1e-6)


def test_counts_are_pooled_and_a_video_with_no_result_is_missed():
    reference = from_labels([*side([(0, 90, "Ann")], "long").labels, *side([(0, 10, "Bob")], "short").labels])
    scores = evaluate(result("long", speaking=[(0, 90, "Ann")]), reference, QUICK)
    assert (scores["speaker_eger"], scores["der"], scores.missing) == (0.1, 0.1, ["short"])
    assert scores.per_video["speaker_eger"].to_dict() == {"long": 0, "short": 1}
    assert evaluate(result("long", speaking=[(0, 90, "Ann")]), reference, skip_missing=True)["speaker_eger"] == 0
    assert evaluate([], reference)["speaker_eger"] == 1


def test_key_frames_are_the_instants_unless_a_step_is_given():
    reference = side([(0, 10, "Ann")], modality="head", frames=(KeyFrame("show", 1.0), KeyFrame("show", 9.0)))
    hypothesis = side([(0, 2, "Ann")], modality="head")
    assert evaluate(hypothesis, reference)["head_eger"] == 0.5
    assert evaluate(hypothesis, reference, Settings(step_s=1))["head_eger"] == 0.8


def test_a_per_frame_reference_gives_no_diarization_error():
    frames = KeyFrame("show", 1.0, {"speaker": ("Ann",)}), KeyFrame("show", 5.0, {"speaker": ()})
    scores = evaluate(side([(0, 9, "Ann")]), Annotations(covering(["show"], ["speaker"]), frames=frames))
    assert (scores["speaker_eger"], scores["speaker_precision"]) == (1, 0.5)
    assert "der" not in scores.total


def test_speaking_time_is_compared_for_each_name():
    scores = evaluate(side([(0, 12, "Ann"), (12, 15, "Cy")]), side([(0, 10, "Ann"), (10, 20, "Bob")]))
    assert scores.speaking_time[["name", "error_s"]].to_numpy().tolist() == [["Bob", -10], ["Cy", 3], ["Ann", 2]]
    assert scores["speaking_time_error"] == 15 / 20


def test_the_costliest_errors_come_first_with_their_times():
    reference = side([(0, 10, "Ann Lee"), (10, 12, "Bob Ray"), (20, 30, "Ann Lee"), (30, 35, "Cyril Martin")])
    hypothesis = side([(0, 10, "Dan Fox"), (20, 30, "Dan Fox"), (30, 35, "Cyrill Martin")])
    assert evaluate(hypothesis, reference).errors[["kind", "expected", "times"]].to_numpy().tolist() == [
        ["confusion", "Ann Lee", [(0, 10), (20, 30)]],
        ["spelling", "Cyril Martin", [(30, 35)]],
        ["miss", "Bob Ray", [(10, 12)]],
    ]


def test_names_match_whatever_their_case_and_accents_and_through_aliases():
    reference, hypothesis = (
        side([(0, 5, "Helene_LE_GALL"), (5, 10, "Bob")]),
        side([(0, 5, "Hélène Le-Gall"), (5, 10, "Rob")]),
    )
    assert evaluate(hypothesis, reference)["speaker_eger"] == 0.5
    assert evaluate(hypothesis, reference, aliases={"Bob": "Robert", "ROB": "Robert"})["speaker_eger"] == 0
    assert evaluate(side([(0, 5, "Иван")]), side([(0, 5, "Пётр")]))["speaker_eger"] == 1


def test_a_missed_name_is_not_also_a_wrong_role():
    reference = with_roles([(0, 30, "Ann"), (30, 40, "Bob"), (40, 50, "Cy")], Ann="host", Bob="reporter", Cy="other")
    hypothesis = result(speaking=[(0, 30, "?x"), (30, 40, "Bob")], roles={"?x": "host", "Bob": "other"})
    scores = evaluate(hypothesis, reference)
    assert [scores[m] for m in ("role_accuracy", "role_time_accuracy", "name_and_role_accuracy")] == [1 / 3, 0.6, 0]
    cells = scores.role_confusion.stack()
    assert cells[cells > 0].to_dict() == {("host", "host"): 1, ("reporter", "other"): 1, ("other", "none"): 1}
    assert scores.per_role["speaker_eger"].to_dict() == {"host": 1, "reporter": 0, "other": 1}


@seeded
@given(st.lists(st.tuples(st.sampled_from(ROLES), st.sampled_from(ROLES)), min_size=1, max_size=12))
def test_macro_f1_is_that_of_scikit_learn(pairs):
    truth, guess = (
        Annotations(roles=tuple(PersonRole("show", "a" * number, role) for number, role in enumerate(roles, 1)))
        for roles in zip(*pairs, strict=True)
    )
    expected = f1_score(*zip(*pairs, strict=True), average="macro")
    assert evaluate(guess, truth, QUICK)["role_macro_f1"] == pytest.approx(expected)


def test_map_ranks_the_candidates_on_the_annotated_shots():
    chances = {1: 0.9, 2: 0.8, 3: 0.7, 4: 0.99}
    hypothesis = result(candidates=tuple(Candidate(shot, "Ann Lee", p, p, p) for shot, p in chances.items()))
    consensus = tuple(ListedShot("show", shot) for shot in (1, 2, 3))
    reference = by_shot((1, "ann_lee"), (3, "ann_lee"), (2, "?unknown?"), (2, "bob_ray"), consensus=consensus)
    scores = evaluate(hypothesis, reference)
    assert scores["map"] == pytest.approx((1 + 2 / 3) / 2 / 2)
    assert scores.errors["cost"].sum() == pytest.approx(1 - scores["map"])


def test_a_hypothesis_with_other_shots_or_none_is_matched_by_time():
    listed = ListedShot("show", 7, Span(0, 10)), ListedShot("show", 8, Span(10, 20))
    reference = by_shot((8, "ann"), shots=listed)
    own = result(speaking=[(0, 20, "Ann")], cuts=(0, 4, 9.5, 20), candidates=(Candidate(3, "Ann", 0.9, 0.9, 0.9),))
    assert evaluate(own, reference)["map"] == 1
    timed = from_labels([*side([(0, 20, "Ann")]).labels, *side([(9, 20, "Ann")], modality="head").labels])
    assert evaluate(timed, reference)["map"] == 1


def test_intervals_hold_the_true_rate_about_as_often_as_they_say():
    generator, hits, trials = random.Random(0), 0, 60
    truth = [Label(f"v{video}", Span(0, 10), "head", "Ann") for video in range(40)]
    for _ in range(trials):
        guess = from_labels(replace(label, span=Span(0, generator.randint(4, 10))) for label in truth)
        score = evaluate(guess, from_labels(truth), Settings(resamples=300)).all_scores[0]
        hits += score.low <= 0.3 <= score.high
        assert score.high - score.low < 0.2
    assert hits >= 0.85 * trials


def test_intervals_repeat_and_need_several_people():
    reference = side([(10 * i, 10 * i + 10, "a" * (i + 1)) for i in range(6)])
    first, second = (evaluate(replace(reference, labels=reference.labels[:3]), reference) for _ in range(2))
    assert first.to_json() == second.to_json()
    assert first.all_scores[0].low < 0.5 < first.all_scores[0].high
    assert math.isnan(evaluate(side([(0, 5, "Ann")]), side([(0, 5, "Ann")])).all_scores[0].low)
