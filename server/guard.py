"""Lets through only what the page itself asks, at the address that was printed."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
# Any other name could be one that a web site has pointed at this machine. The port is free, for SSH tunnels.
_HOSTS = LOOPBACK, "localhost"
MAX_BODY_BYTES = 64 * 1024
_HEADERS = {
    "Cache-Control": "no-store",  # no face stays in the browser's cache, where `castlist forget` cannot reach
    "Content-Security-Policy": "frame-ancestors 'none'",  # the rest of the policy is in the page
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope)
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        if host.partition(":")[0] not in _HOSTS:
            return f"castlist answers only as {' or '.join(_HOSTS)}."
        is_link = scope["method"] == "GET" and headers.get("sec-fetch-mode") == "navigate"
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_link
        if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "castlist answers only its own page."
        if not secrets.compare_digest(f"{scope['path']}/".split("/")[1].encode(errors="replace"), self._key.encode()):
            return "Open the whole address that `castlist serve` printed. It has a new key each time."
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            return f"A request must state its length, which can be {MAX_BODY_BYTES // 1024} kB at most."
        return None
