"""Getting the process ready while the server already listens and the first browser loads Streamlit's page."""

import gc
import importlib
import pkgutil
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

# A click lets go of the interpreter lock at every array operation and socket call. Beside one busy thread, each of
# those would cost it Python's default of 5 ms.
_SWITCH_SECONDS = 0.0001


def _prepare() -> None:
    gc.disable()  # imports make no garbage to speak of
    try:
        pages = pkgutil.iter_modules(importlib.import_module("bn_ui.panels").__path__, "bn_ui.panels.")
        for name in "bn_ui.screen", "pyvis.network", *(page.name for page in pages):
            importlib.import_module(name)
    finally:
        gc.freeze()  # so that a full collection, which holds up every user, skips the modules
        gc.enable()
    sys.setswitchinterval(_SWITCH_SECONDS)


_PREPARING = threading.Thread(target=_prepare, daemon=True)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    _PREPARING.start()
    yield


def wait() -> None:
    """Return once the app is imported. Two threads that imported it at once could each see half of it."""
    _PREPARING.join()
