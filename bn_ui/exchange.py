"""The address that browsers post their operations to.

A click does not rerun a Streamlit script, which would cost the server and the browser more than all else in it.
"""

import json
from typing import TYPE_CHECKING
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

if TYPE_CHECKING:  # the server starts listening before the library is imported
    from bn_ui.link import Link

MAX_POST = 200 * 10**6  # bytes. The first post carries the autosave
LINKS: WeakValueDictionary[str, "Link"] = WeakValueDictionary()  # each is kept alive by its Streamlit session


async def exchange(request: Request) -> Response:
    if not (link := LINKS.get(request.headers.get("Beliefboard-Session", ""))):
        return Response(status_code=410)
    link.inbox.append(post := await request.json())
    if post.get("ahead"):  # sent while an answer is awaited, only to keep its place before a click in the menu
        return Response(status_code=204)
    if post.get("download"):
        return await run_in_threadpool(_file, link)
    message = await run_in_threadpool(lambda: json.dumps(link.answer(), separators=(",", ":")))
    # Naming an encoding keeps Streamlit from compressing it, which takes longer than sending it.
    return Response(message, media_type="application/json", headers={"Content-Encoding": "identity"})


def _file(link: "Link") -> Response:
    if not (download := link.download()):
        return Response(status_code=204)
    return Response(download.make(), media_type="application/octet-stream", headers={"File-Name": quote(download.name)})
