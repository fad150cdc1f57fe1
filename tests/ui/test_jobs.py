import threading

from bn_ui import jobs
from bn_ui.workspace import Workspace


def test_heavy_jobs_take_turns_and_light_ones_never_wait():
    tabs, started = [Workspace() for _ in range(3)], threading.Semaphore(0)

    def endless(job):
        while not job.has_turn:
            job.report(0)
        started.release()
        while True:
            job.report(0.5)

    heavy = [jobs.start(ws, "heavy", None, endless) for ws in tabs]
    try:
        assert started.acquire(timeout=60) and started.acquire(timeout=60)
        light = jobs.start(Workspace(), "light", None, lambda job: job.report(0) or "done")
        assert light.ended.wait(60) and light.result == "done"
        assert not started.acquire(timeout=1)
        jobs.stop_all(next(ws for ws, job in zip(tabs, heavy, strict=True) if job.has_turn))
        assert started.acquire(timeout=60)
    finally:
        for ws in tabs:
            jobs.stop_all(ws)
