from dataclasses import replace

import numpy as np
import pytest

from castlist.evaluation import Settings, evaluate
from castlist.formats.annotations.files import read_annotations
from castlist.formats.cue_files import read_cues
from castlist.fusion.fuse import fuse
from castlist.models.propagation import PropagationModel, TurnModel
from castlist.pipeline.fusion_config import load_fusion
from castlist.records import ModelError
from tests.shared_data import shared

pytest.importorskip("lightgbm", reason="training needs lightgbm, which the dev extra installs")

from castlist.training.propagation.boosting import Examples, fit_trees


def test_trees_kept_as_arrays_give_the_probabilities_that_they_were_fitted_to(tmp_path):
    def chance(values):
        return 1 / (1 + np.exp(2 * (values[:, 2] > 1) - values[:, 0].clip(-1, 2)))

    fitted, fresh = np.random.default_rng(0).normal(size=(2, 3000, 3))
    trees = fit_trees([Examples(fitted, ("a", "b", "c"), chance(fitted), np.ones(len(fitted)))], rounds=300)
    PropagationModel(TurnModel(trees, np.ones(3, np.float32)), trees).save(tmp_path / "model.safetensors")
    loaded = PropagationModel.load(tmp_path / "model.safetensors").shots
    assert np.abs(loaded(fresh, ("a", "b", "c")) - chance(fresh)).mean() < 0.04
    with pytest.raises(ModelError, match="column 2 of 'features' was 'b' and is now 'c'"):
        loaded(fresh, ("a", "c", "b"))


def test_the_shipped_trees_read_the_features_as_fusion_now_makes_them():
    """A feature that is added or moved with no new fit leaves them far below plain clustering."""
    folder, fusion = shared("data/benchmarks/france2"), load_fusion()
    videos = set(read_annotations(folder).videos()[:6])
    cues = [one for one in read_cues(folder / "cues") if one.video in videos]
    learnt, plain = (
        evaluate([fuse(one, variant) for one in cues], folder, Settings(resamples=0), videos=videos)["map"]
        for variant in (fusion, replace(fusion, propagation=None))
    )
    assert learnt > plain > 0.8
