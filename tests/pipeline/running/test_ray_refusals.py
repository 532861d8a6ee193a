"""What a run says when a cluster does not fit. Ray is a stand-in here."""

import sys
from types import SimpleNamespace

import pytest

from castlist.pipeline.options import Options
from castlist.pipeline.workers.ray import RayWorkers, _observe, cores_per_worker
from castlist.records import InputError

MISMATCH = (
    "Version mismatch: The cluster was started with:\n    Ray: 2.40.0\nThis process was started with: Ray: 2.61.0"
)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (RuntimeError(MISMATCH), r"Ray: 2.40.0 .* 2.61.0. Every node needs the same Ray"),
        (ConnectionError(), "join it first: `ray start --address head:6379"),
    ],
)
def test_a_refusal_says_what_to_do(monkeypatch, error, message):
    def init(*_, **__):
        raise error

    monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(is_initialized=lambda: False, init=init))
    with pytest.raises(InputError, match=message):
        RayWorkers([], None, Options(ray="head:6379"))


def test_a_node_with_other_code_does_no_work():
    assert "another version of castlist" in _observe(None, None, {}, "other", Options()).failure


def test_the_workers_of_a_gpu_share_its_cores():
    assert cores_per_worker([{"CPU": 2}, {"CPU": 64, "GPU": 2}, {"CPU": 16, "GPU": 1}]) == 4
    assert cores_per_worker([{"CPU": 2, "GPU": 1}]) == 1
