"""Long work, done in a background thread so that clicks go on being answered. The browser polls while it runs."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from bn_core.errors import Error
from bn_ui.workspace import Workspace

_TURNS = threading.Semaphore(2)  # for the whole server, so that a class cannot have thirty heavy jobs under way
_LIGHT_SECONDS = 0.3  # of processor time, which a job gets without waiting for its turn


class _Stopped(Exception):
    pass


@dataclass
class Job:
    inputs: Any
    share: float = 0
    partial: Any = None  # the last thing reported, which stays if the job is stopped
    result: Any = None
    fault: str = ""
    ended: threading.Event = field(default_factory=threading.Event)
    has_turn: bool = False

    @property
    def running(self) -> bool:
        return not self.ended.is_set()

    def report(self, share: float, partial: Any = None) -> None:
        """Say how far the work has come. It should call this often, since this is also where it waits or is stopped."""
        self.share, self.partial = share, partial
        while self.running and not self.has_turn and time.thread_time() > _LIGHT_SECONDS:
            self.has_turn = _TURNS.acquire(timeout=0.5)
        if not self.running:
            raise _Stopped


def start(ws: Workspace, key: str, inputs: Any, work: Callable[[Job], Any]) -> Job:
    """Start `work` in place of any other job under `key`. It must not touch the workspace."""
    stop(ws, key)
    job = ws.held[key] = Job(inputs)
    threading.Thread(target=_run, args=(job, work), daemon=True).start()
    return job


def stop(ws: Workspace, key: str) -> None:
    if isinstance(job := ws.held.get(key), Job):
        job.ended.set()


def stop_all(ws: Workspace) -> None:
    for key in ws.held:
        stop(ws, key)


def job_for(ws: Workspace, key: str, inputs: Any) -> Job | None:
    """Return the job under `key` if it was started on these `inputs`. One for other inputs is stopped."""
    if isinstance(job := ws.held.get(key), Job) and job.inputs == inputs:
        return job
    stop(ws, key)
    return None


def _run(job: Job, work: Callable[[Job], Any]) -> None:
    try:
        job.result = work(job)
    except _Stopped:
        pass
    except Error as error:
        job.fault = str(error)
    except Exception:
        logging.getLogger(__name__).exception("A job failed.")
        job.fault = "Beliefboard failed to do that. The server's log has the cause."
    finally:
        job.ended.set()
        if job.has_turn:
            _TURNS.release()
