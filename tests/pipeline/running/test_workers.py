from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import save_file

from castlist.models.runtime.device import Device
from castlist.models.store import registry
from castlist.models.store.model_store import ModelStore
from castlist.models.toolkit import Toolkit
from castlist.pipeline.workers import memory, pool
from castlist.pipeline.workers.memory import Footprint, available_bytes, worker_footprint

ON_CPU, ON_GPU = Footprint(2e9), Footprint(2e9, 4.5e9)


def gpus(*gigabytes):
    return [Device(f"cuda:{index}", True, half=True, free_bytes=free << 30) for index, free in enumerate(gigabytes)]


@pytest.mark.parametrize(
    ("devices", "footprint", "free_gigabytes", "jobs", "counts", "threads"),
    [
        ([Device()], ON_CPU, 128, 100, {"cpu": 16}, 1),
        ([Device()], ON_CPU, 128, 2, {"cpu": 2}, 8),
        ([Device()], ON_CPU, 9, 100, {"cpu": 4}, 4),
        ([Device()], Footprint(8e9), 9, 100, {"cpu": 1}, 16),
        (gpus(80), ON_GPU, 128, 100, {"cuda:0": 16}, 1),
        (gpus(12, 12), ON_GPU, 128, 100, {"cuda:0": 2, "cuda:1": 2}, 4),
        (gpus(1, 18), ON_GPU, 128, 100, {"cuda:1": 4}, 4),
        (gpus(2, 3), ON_GPU, 128, 100, {"cuda:1": 1}, 16),
    ],
)
def test_workers_fit_the_cores_and_the_memory(monkeypatch, devices, footprint, free_gigabytes, jobs, counts, threads):
    monkeypatch.setattr(pool.joblib, "cpu_count", lambda: 16)
    monkeypatch.setattr(pool, "available_bytes", lambda: free_gigabytes * 1e9)
    shared = pool.share_out(devices, jobs, None, footprint)
    assert Counter(device.name for device in shared) == counts
    assert {device.threads for device in shared} == {threads}


@pytest.mark.parametrize("device", [Device(), *gpus(80)], ids=str)
def test_a_worker_is_as_large_as_its_models_weights_are_many(tmp_path, device):
    def footprint(weights):
        model = registry.whisper("own/whisper")
        (tmp_path / model.name).mkdir(parents=True, exist_ok=True)
        for file in model.files:
            (tmp_path / file.name).touch()
        save_file({"weight": weights}, tmp_path / model.name / "model.safetensors")
        return sum(worker_footprint(Toolkit(ModelStore(tmp_path, tmp_path / "cache"), {"transcript": model}, device)))

    assert footprint(np.zeros((10, 10), "f4")) == footprint(np.zeros(100, "f2")) < footprint(np.zeros(200, "f2"))


@pytest.mark.parametrize(
    ("listing", "files", "expected"),
    [
        ("0::/", {"memory.max": "4000", "memory.stat": "anon 1000\nfile 2500"}, 3000),
        ("0::/", {"memory.max": "max", "memory.stat": "anon 1000"}, 9000),
        ("0::/job/step", {"job/memory.max": "4000", "job/memory.stat": "anon 500", "job/step/memory.max": "max"}, 3500),
        (
            "4:memory:/docker/a\n0::/",
            {"memory/memory.limit_in_bytes": "2000", "memory/memory.stat": "total_rss 1"},
            1999,
        ),
    ],
    ids=["a container", "no limit", "a batch job", "version 1"],
)
def test_a_containers_memory_limit_counts(tmp_path, monkeypatch, listing, files, expected):
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: SimpleNamespace(available=9000))
    for name, text in {"proc/self/cgroup": listing, **{f"sys/fs/cgroup/{k}": v for k, v in files.items()}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available_bytes(tmp_path) == expected
