"""How scripts, styles and icons reach the browser. All of them come from this server."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import streamlit as st
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit.components.v2.types import ComponentRenderer

from bn_ui import SITE
from bn_ui.exchange import MAX_POST, exchange
from bn_ui.markup import Html

ASSETS = SITE / "assets"


def routes() -> list[BaseRoute]:
    pyvis = find_spec("pyvis")
    assert pyvis and pyvis.origin
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    root = f"{base}/{_folder()}"
    return [
        Route(f"{base}/exchange", exchange, methods=["POST"], max_body_size=MAX_POST),
        Mount(f"{root}/vis", StaticFiles(directory=Path(pyvis.origin).parent / "lib" / "vis-9.1.2")),
        Mount(root, StaticFiles(directory=ASSETS)),
    ]


def dress_page() -> None:
    st.set_page_config("Beliefboard", page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(_styles())


def show(key: str, content: Html) -> None:
    """Show markup as it is, which `st.html` would not: it strips what the Copy buttons need."""
    component("panel")(key=key, data={"html": content})


@cache
def component(module: str) -> ComponentRenderer:
    """Return a component that runs `render` from a module in assets.

    Streamlit sends a component's script again with every run, so the script only imports the module.
    """
    address = f'new URL("{_folder()}/{module}.js", document.baseURI)'
    script = f"const {{ render }} = await import({address});\nexport default render;"
    return st.components.v2.component(f"beliefboard_{module}", js=script, isolate_styles=False)


@cache
def _styles() -> str:
    from bn_core.looks import COLOURS, TONES  # not before the server listens

    colours = "".join(f"--{name}:light-dark({light},{dark});" for name, (light, dark) in COLOURS.items())
    tones = (
        f'.bb :is([data-tone="{tone}"], .{tone})'
        f"{{--tone:var(--{look.colour});--stroke:{'dashed' if look.dashes else 'solid'}}}"
        for tone, look in TONES.items()
    )
    sheets = (path.read_text("utf-8") for path in sorted(ASSETS.glob("*.css")))
    return "".join(["<style>", f".bb{{{colours}}}", *tones, *sheets, "</style>"])


@cache
def _folder() -> str:
    """Name the scripts' folder after their content, so that a browser never runs stale ones after an upgrade."""
    content = b"".join(path.read_bytes() for path in sorted(ASSETS.glob("*.js")))
    return f"assets-{hashlib.sha256(content).hexdigest()[:10]}"
