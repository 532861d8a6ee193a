from types import SimpleNamespace

import pytest

from castlist.models.runtime.device import Device
from castlist.pipeline.workers import pool as workers


def gpus(count, gigabytes):
    return [Device(f"cuda:{index}", True, half=True, memory_bytes=gigabytes << 30) for index in range(count)]


@pytest.mark.parametrize(
    ("devices", "free_gigabytes", "jobs", "count", "threads"),
    [
        ([Device()], 128, 100, 16, 1),
        ([Device()], 128, 2, 2, 8),
        ([Device()], 9, 100, 4, 4),
        (gpus(1, 80), 128, 100, 16, 1),
        (gpus(2, 12), 128, 100, 4, 4),
        (gpus(2, 4), 128, 100, 2, 8),
    ],
)
def test_workers_fit_the_cores_and_the_memory(monkeypatch, devices, free_gigabytes, jobs, count, threads):
    monkeypatch.setattr(workers.joblib, "cpu_count", lambda: 16)
    monkeypatch.setattr(workers.psutil, "virtual_memory", lambda: SimpleNamespace(available=free_gigabytes * 1e9))
    shared = workers.share_out(devices, jobs, None)
    assert [device.threads for device in shared] == [threads] * count
    assert {device.name for device in shared} == {device.name for device in devices}
