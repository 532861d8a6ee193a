"""Choosing a device, with a stand-in for the driver and for torch's view of the cards."""

import ctypes
import os
import shutil
import subprocess
import sys

import lz4._version
import pytest
import torch

from castlist.models.runtime import device, gpu_trial
from castlist.models.runtime.device import Device, choose_devices
from castlist.records import InputError

TOO_OLD = "CUDA error: no kernel image is available for execution on the device"


def test_with_no_driver_auto_is_the_cpu_and_cuda_is_an_error(monkeypatch, caplog):
    monkeypatch.setattr(ctypes, "CDLL", lambda _, load=ctypes.CDLL: load("absent"))
    assert (choose_devices("auto"), caplog.text) == ([Device()], "")
    with pytest.raises(InputError, match="finds 0 GPUs"):
        choose_devices("cuda")


def test_a_card_that_torch_cannot_use_is_left_out_with_a_notice(monkeypatch, caplog):
    monkeypatch.setattr(device, "_gpu_trials", lambda: [(TOO_OLD, False), (8 << 30, True)])
    assert (
        choose_devices("auto")
        == choose_devices("cuda:1")
        == [Device("cuda:1", True, half=True, free_bytes=8 << 30, records=True)]
    )
    monkeypatch.setattr(device, "_gpu_trials", lambda: [(TOO_OLD, False)])
    assert choose_devices("auto") == [Device()]
    assert f"cuda:0 fails with this torch ({TOO_OLD}). Going on with the CPU" in caplog.text
    with pytest.raises(InputError, match="no kernel image"):
        choose_devices("cuda")


def test_a_trial_gives_the_free_memory_or_the_error(monkeypatch):
    def refuse(*_):
        raise RuntimeError(f"{TOO_OLD}\nFor debugging consider...")

    monkeypatch.setattr(torch, "ones", lambda *shape, dtype, device, ones=torch.ones: ones(*shape, dtype=dtype))
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (3, 8))
    assert gpu_trial.tried(0) == 3
    monkeypatch.setattr(torch, "conv2d", refuse)
    assert gpu_trial.tried(0) == TOO_OLD


def stale(work, _):
    results = work()
    return lambda: results


@pytest.mark.parametrize(
    ("recorded", "passes"), [(gpu_trial.recorded, True), (stale, False), (lambda *_: 1 / 0, False)]
)
def test_a_card_whose_recordings_fail_or_go_stale_does_without(monkeypatch, recorded, passes):
    monkeypatch.setattr(gpu_trial, "recorded", recorded)
    assert gpu_trial.can_record("cpu") == passes


@pytest.mark.skipif(sys.platform != "linux", reason="LD_LIBRARY_PATH is Linux's")
def test_a_driver_that_is_only_on_the_library_path_is_found(tmp_path):
    shutil.copy(lz4._version.__file__, tmp_path / "libcuda.so.1")  # any library will do
    (tmp_path / "torch.py").write_text(
        "from unittest.mock import MagicMock as Mock\n"
        "ones = float16 = cuda = conv2d = Mock()\n"
        "Tensor = device = object\n"
        "cuda.device_count.return_value, cuda.mem_get_info.return_value = 1, (5, 8)\n"
        "conv2d().add().item.return_value = 33\n"
    )
    paths = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    code = "from castlist.models.runtime.device import choose_devices; print(*choose_devices('auto'))"
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path), "PYTHONPATH": paths}
    assert subprocess.check_output([sys.executable, "-P", "-c", code], env=environment, text=True) == "cuda:0\n"
