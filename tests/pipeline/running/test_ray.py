"""A run on a two-node Ray cluster on loopback."""

import subprocess
import sys

import pytest

from castlist.models.store.model_store import ModelStore
from tests.pipeline.running.test_running import outputs

pytestmark = pytest.mark.real_models

DRIVER = """
import sys
from ray.cluster_utils import Cluster
from castlist.pipeline import run
from castlist.pipeline.progress import Progress

node = dict(num_cpus=1, memory=4 << 30, object_store_memory=100 << 20, node_ip_address="127.0.0.1")
cluster = Cluster(initialize_head=True, head_node_args=node | dict(include_dashboard=False))
doomed = [cluster.add_node(**node)]

class Killer(Progress):
    def advanced(self, video, share, total_share):
        while doomed:
            cluster.remove_node(doomed.pop(), allow_graceful=False)

try:
    results = run(sys.argv[1], sys.argv[2], ray=cluster.address, model_set="light", progress=Killer())
    print(len(results), results.failures, len(doomed))
finally:
    cluster.shutdown()
"""


def test_a_lost_node_costs_nothing(people, tmp_path, monkeypatch):
    monkeypatch.setenv("CASTLIST_CACHE", str(ModelStore().cache))
    # With no cluster file in its home, a Ray head asks cloud metadata addresses where it is, even with statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray on loopback
    done = subprocess.run(
        [sys.executable, "-P", "-c", DRIVER, people.videos, people.place("ray")],
        capture_output=True,
        text=True,
        check=False,
        timeout=400,
    )
    assert done.stdout.splitlines()[-1:] == ["2 {} 0"], done.stderr
    assert outputs(people.place("ray")) == outputs(people.clean)
