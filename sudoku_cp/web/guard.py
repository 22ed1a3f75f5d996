"""Keeping other sites away from the server, and the page away from other sites."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
HTTP_PORT = 80
"""A browser leaves this one out of Host and Origin."""


class Guard:
    """Refuses a request for another Host, as after DNS rebinding, or from another Origin."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        suffix = "" if port == HTTP_PORT else f":{port}"
        self._app, self._hosts = app, (f"127.0.0.1{suffix}", f"localhost{suffix}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = PlainTextResponse(f"This server is only for http://{self._hosts[0]}/", 403)
        app = self._app if self._is_ours(Headers(scope=scope)) else refusal
        await app(scope, receive, send_with_headers)

    def _is_ours(self, headers: Headers) -> bool:
        host = headers.get("host")
        # Another site's <img> or <script> sends no Origin. Its link to the page is welcome.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign and headers.get("sec-fetch-mode") != "navigate":
            return False
        return host in self._hosts and headers.get("origin") in (None, f"http://{host}")
