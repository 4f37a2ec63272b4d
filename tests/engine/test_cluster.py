"""A real Dask scheduler and two workers on loopback. Each worker has a folder of its own."""

import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pandas as pd
import pytest
from distributed import LocalCluster

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.cli import main
from pfnviz.engine import cluster as remote
from pfnviz.engine.executors import Executor
from pfnviz.networks.checkpoint import BUNDLED
from pfnviz.studies.error.bias_variance import BiasVariance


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

    table = complete(study, executor=Executor(scheduler=scheduler.scheduler_address), report=kill_one).table
    assert (alive[0], alive[-1]) == (2, 1)
    assert not (tmp_path / "unused").exists()
    assert main(["bias-variance", "-p", "knn", "--sizes", "9,99", "--scheduler", scheduler.scheduler_address]) == 0
    monkeypatch.setenv("PFNVIZ_CACHE_DIR", str(tmp_path / "fresh"))
    pd.testing.assert_frame_equal(table, complete(study).table, atol=1e-7)
    printed = capsys.readouterr().out
    assert main(["bias-variance", "-p", "knn", "--sizes", "9,99"]) == 0
    assert capsys.readouterr().out == printed


def test_an_absent_scheduler_is_named(monkeypatch):
    import socket

    monkeypatch.setattr(remote, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent, pytest.raises(pfnviz.InputError, match="No Dask scheduler answers"):  # noqa: PT012
        silent.bind(("127.0.0.1", 0))
        pfnviz.bias_variance("knn", sizes=9, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_worker_of_another_release_is_refused():
    with pytest.raises(pfnviz.InputError, match="Install the same"):
        remote._compute(b"", range(1), "0.0.0", "cpu")


@pytest.mark.parametrize("address", ["", "127.0.0.1:port", "http://127.0.0.1:1", "127.0.0.1:99999", 8786])
def test_a_malformed_address_is_refused_at_once(address):
    with pytest.raises(pfnviz.InputError, match="must be an address"):
        Executor(scheduler=address)


def test_a_worker_names_a_missing_module_and_forgets_the_device(cluster, tmp_path, monkeypatch):
    settings = {"sizes": 9, "datasets": 3, "scheduler": cluster[0].scheduler_address}
    (tmp_path / "here").mkdir()
    (tmp_path / "here" / "only_here.py").write_text("def model(x, y, query):\n    return 0 * query[:, 0]\n")
    monkeypatch.syspath_prepend(tmp_path / "here")
    with pytest.raises(pfnviz.InputError, match="worker has no module 'only_here'"):
        pfnviz.bias_variance(__import__("only_here").model, **settings)
    cluster[1][0].kill()  # so that both runs meet the same worker
    monkeypatch.setenv("PFNVIZ_DEVICE", "abacus")
    with pytest.raises(pfnviz.InputError, match="abacus"):
        pfnviz.bias_variance("pfn", **settings)
    monkeypatch.delenv("PFNVIZ_DEVICE")
    assert len(pfnviz.bias_variance("pfn", **settings).table) == 1


def test_it_says_that_it_waits_for_workers_and_that_the_scheduler_is_lost(capsys):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler:

        def close_once_asked():
            while not scheduler.scheduler.tasks:
                time.sleep(0.1)
            scheduler.close()

        threading.Thread(target=close_once_asked, daemon=True).start()
        with pytest.raises(pfnviz.InputError, match="goes on from what is stored"):
            pfnviz.bias_variance("knn", sizes=9, scheduler=scheduler.scheduler_address)
    assert "Waiting for a worker" in capsys.readouterr().err
