"""A real Dask scheduler and two workers on loopback. Each worker has a folder of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from distributed import LocalCluster

import pfnviz
from pfnviz.api import complete
from pfnviz.cli import main
from pfnviz.engine import executors
from pfnviz.engine.executors import Executor
from pfnviz.networks.checkpoint import BUNDLED
from pfnviz.studies.bias_variance import BiasVariance


@pytest.fixture
def cluster(tmp_path):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--no-nanny", "--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
        environment = os.environ | {"PYTHONPATH": str(Path(pfnviz.__file__).parents[1]), "PFNVIZ_CACHE_DIR": "unused"}
        workers = [subprocess.Popen(command, cwd=tmp_path, env=environment) for _ in range(2)]
        try:
            scheduler.wait_for_workers(2, timeout=120)
            yield scheduler, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_with_a_worker_killed_midway_the_table_equals_the_local_one(cluster, tmp_path, monkeypatch, capsys):
    (scheduler, workers), own = cluster, shutil.copy(BUNDLED, tmp_path / "own.safetensors")
    predictors = {
        "own": f"pfn(checkpoint={str(own)!r})",
        "window": "window",
        "mean": lambda x, y, q: 0 * q[:, 0] + y.mean(),
    }
    study, alive = BiasVariance(predictors=predictors, sizes=(150, 300), datasets=60, test_points=20, seed=5), []
    own.unlink()  # so no worker can read it from a disk

    def kill_one(share):
        alive.append(len(scheduler.scheduler.workers))
        if share > 0.3:
            workers[0].kill()

    remote = complete(study, executor=Executor(scheduler=scheduler.scheduler_address), report=kill_one).table
    assert (alive[0], alive[-1]) == (2, 1)
    assert not (tmp_path / "unused").exists()
    assert main(["bias-variance", "-p", "knn", "--sizes", "9,99", "--scheduler", scheduler.scheduler_address]) == 0
    monkeypatch.setenv("PFNVIZ_CACHE_DIR", str(tmp_path / "fresh"))
    pd.testing.assert_frame_equal(remote, complete(study).table, atol=1e-7)
    printed = capsys.readouterr().out
    assert main(["bias-variance", "-p", "knn", "--sizes", "9,99"]) == 0
    assert capsys.readouterr().out == printed


def test_an_absent_scheduler_is_named(monkeypatch):
    import socket

    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent, pytest.raises(pfnviz.InputError, match="No Dask scheduler answers"):  # noqa: PT012
        silent.bind(("127.0.0.1", 0))
        pfnviz.bias_variance("knn", sizes=9, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_worker_of_another_release_is_refused():
    with pytest.raises(pfnviz.InputError, match="Install the same"):
        executors._compute(b"", range(1), "0.0.0", None)
