"""Long work, done in a background thread so that clicks go on being answered. The browser polls while it runs."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bn_core.errors import Error
from bn_ui.markup import Html, button, tag
from bn_ui.panels.notation import bar
from bn_ui.workspace import Workspace

_TURNS = threading.Semaphore(2)  # for the whole server, so that one class cannot start thirty at once


class _Stopped(Exception):
    pass


@dataclass
class Job:
    inputs: Any
    share: float = 0
    partial: Any = None  # the last thing reported, which stays if the job is stopped
    result: Any = None
    fault: str = ""
    running: bool = True
    stopped: bool = False

    def report(self, share: float, partial: Any = None) -> None:
        """Say how far the work has come. It should call this often, since this is also where it is stopped."""
        self.share, self.partial = share, partial
        if self.stopped:
            raise _Stopped


def start(ws: Workspace, key: str, inputs: Any, work: Callable[[Job], Any]) -> None:
    """Start `work` in place of any other job under `key`. It must not touch the workspace."""
    stop(ws, key)
    job = ws.held[key] = Job(inputs)
    threading.Thread(target=_run, args=(job, work), daemon=True).start()


def stop(ws: Workspace, key: str) -> None:
    if isinstance(job := ws.held.get(key), Job) and job.running:
        job.stopped, job.running = True, False


def stop_all(ws: Workspace) -> None:
    for key in ws.held:
        stop(ws, key)


def job_for(ws: Workspace, key: str, inputs: Any) -> Job | None:
    """Return the job under `key` if it was started on these `inputs`. One for other inputs is stopped."""
    if isinstance(job := ws.held.get(key), Job) and job.inputs == inputs:
        return job
    stop(ws, key)
    return None


def progress(job: Job, key: str, label: str) -> Html:
    """Show a running job. While this is on the page, the page is refreshed."""
    meter = tag("span", bar(job.share), role="progressbar", aria_label=label, aria_valuenow=round(100 * job.share))
    return tag("div.progress", tag("span", label), meter, button("Stop", ("stop_job", key), ".small"), data_poll=True)


def _run(job: Job, work: Callable[[Job], Any]) -> None:
    try:
        with _TURNS:
            job.report(0)
            job.result = work(job)
    except _Stopped:
        pass
    except Error as error:
        job.fault = str(error)
    except Exception:
        logging.getLogger(__name__).exception("A job failed.")
        job.fault = "Beliefboard failed to do that. The server's log has the cause."
    finally:
        job.running = False
