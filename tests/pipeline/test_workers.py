"""Several processes, and a real dask cluster on loopback, against one process."""

import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from distributed import Client

from bsnlp_ner import InputError, Pipeline
from bsnlp_ner.pack import Pack, write_pack
from bsnlp_ner.shipped import MODELS


@pytest.fixture
def documents(pipeline, examples, monkeypatch):
    """Enough for dozens of batches."""
    monkeypatch.setattr("bsnlp_ner.pipeline.BATCH", 1500)
    texts = list(pipeline.read(examples))
    return [replace(d, text=d.text[3 * at :]) for at in range(8) for d in texts]


def free_address():
    with closing(socket.create_server(("127.0.0.1", 0))) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    address, quiet = free_address(), dict(stderr=subprocess.DEVNULL, cwd=tmp_path)
    dask = [sys.executable, "-m", "dask"]
    scheduler = [*dask, "scheduler", "--host", address, "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--no-nanny", "--no-dashboard", "--nthreads", "1"]
    worker += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        started = []
        for command in (scheduler, worker, worker):
            started.append(stack.enter_context(subprocess.Popen(command, **quiet)))
            stack.callback(started[-1].kill)
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, started[1:]


def test_two_jobs_give_the_result_of_one(pipeline, documents, monkeypatch):
    two = pipeline.run(documents, jobs=2)
    monkeypatch.undo()  # and the size of the batches does not matter either
    assert two == pipeline.run(documents)


def test_a_cluster_gives_the_same_result_though_a_worker_is_killed(pipeline, documents, cluster):
    address, workers = cluster

    def killing():
        for at, document in enumerate(documents):
            if at == len(documents) // 2:
                workers[0].kill()
            yield document

    assert pipeline.run(killing(), scheduler=address) == pipeline.run(documents)


def test_a_worker_with_other_models_is_refused(documents, cluster, tmp_path):
    shipped, folder = Pack(MODELS), tmp_path / "models"
    write_pack(folder, shipped, shipped.training)
    pipeline = Pipeline.load(folder)
    write_pack(folder, shipped, {"pl": {}})
    with pytest.raises(InputError, match="a worker has other models"):
        pipeline.run(documents, scheduler=cluster[0])


def test_an_unreachable_scheduler_is_named(pipeline, monkeypatch):
    monkeypatch.setattr("bsnlp_ner.workers._CONNECT_SECONDS", 1)
    with pytest.raises(InputError, match="no dask scheduler answers"):
        pipeline.run(["Praha"], lang="cs", scheduler=free_address())
