import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from parlour.bridge import load_deals, solver
from parlour.bridge.dataset import label_deals
from parlour.congkak import tournament
from parlour.congkak.agents import MinMax, Random
from parlour.runner.cli import main
from parlour.study import cluster

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")


@pytest.fixture
def on_a_failing_cluster(tmp_path, monkeypatch):
    """Runs a job on a scheduler and two workers on loopback, and kills one of them at work."""
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    contact = tmp_path / "scheduler.json"

    def dask(*arguments):
        folder = tmp_path / f"process{len(list(tmp_path.glob('process*')))}"
        folder.mkdir()
        command = [sys.executable, "-m", "dask", *arguments, *common, "--scheduler-file", contact]
        process = stack.enter_context(subprocess.Popen(command, cwd=folder))
        stack.callback(process.kill)
        return process

    def run(job):
        with distributed.Client(
            scheduler_file=str(contact), set_as_default=False, timeout=120
        ) as client:
            client.wait_for_workers(2, timeout=120)
            workers = client.scheduler_info()["workers"]
            [address] = [key for key in workers if workers[key]["name"] == "victim"]
            monkeypatch.setenv("PARLOUR_SCHEDULER", json.loads(contact.read_text())["address"])
            with ThreadPoolExecutor(1) as pool:
                result = pool.submit(job)
                while not client.processing()[address]:
                    assert not result.done(), f"the job ended before the kill: {result.result()}"
                    time.sleep(0.02)
                victim.kill()
                return result.result()

    with ExitStack() as stack:
        dask("scheduler", "--port", "0")
        victim, _ = (
            dask("worker", "--no-nanny", "--nthreads", "1", "--name", name)
            for name in ("victim", "survivor")
        )
        yield run


def test_labelling_survives_a_killed_worker(on_a_failing_cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(solver, "BATCH", 1)
    deals = on_a_failing_cluster(lambda: label_deals(tmp_path / "deals.npz", 6))
    assert deals.checksum == load_deals(n=6).checksum


def test_a_tournament_survives_a_killed_worker(on_a_failing_cluster):
    def play():
        agents = {"minmax": MinMax(2), "random": Random(), "mine": lambda p, _: p.legal_moves()[0]}
        return tournament(agents, matches=10).matches

    local = play()
    assert on_a_failing_cluster(play).equals(local)


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert main(["deals", "40", "--out", str(tmp_path / "d.npz"), "--scheduler", address]) == 2
    assert f"can't reach a Dask scheduler at {address}" in capsys.readouterr().err
