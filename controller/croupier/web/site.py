"""What a table's web server and a display's have in common: pages, guards and sockets."""

import asyncio
import base64
import errno
import hashlib
import logging
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from string import Template

from aiohttp import WSMsgType, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from croupier.errors import UserError
from croupier.listening import ports_to_try
from croupier.settings.sections import WebSection
from croupier.settings.values import split_address
from croupier.web import catalogues
from croupier.web.hub import Hub, Page

log = logging.getLogger(__name__)
STATIC = Path(__file__).with_name("static")
LOOPBACK = "127.0.0.1"
WATCHERS_MAX = 500
BODY_BYTES_MAX = 4096
# Above the limit on a command, so that one too large is refused with a code.
FRAME_BYTES_MAX = 256 * 1024
PING_SECONDS = 10
_CAUSES: dict[int | None, str] = {
    errno.EADDRINUSE: "it is in use",
    errno.EACCES: "that port needs privileges",
}
_PAGE = Template(Path(__file__).with_name("page.html").read_text("utf-8"))
_RESCUE = Path(__file__).with_name("rescue.js").read_text("utf-8")
_RESCUE_HASH = base64.b64encode(hashlib.sha256(_RESCUE.encode()).digest()).decode()
POLICY = (
    f"default-src 'none'; script-src 'self' 'sha256-{_RESCUE_HASH}'; style-src 'self'; "
    "img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'"
)


def new_app(*, may_be_framed: bool = False) -> web.Application:
    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        framing = "" if may_be_framed else "; frame-ancestors 'none'"
        response.headers.setdefault("Content-Security-Policy", POLICY + framing)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers.setdefault("Cache-Control", "no-cache")

    guards = [_own_origin_only, _secure_cookies]
    app = web.Application(middlewares=guards, client_max_size=BODY_BYTES_MAX)
    app.on_response_prepare.append(add_headers)
    app.router.add_static("/static", STATIC)
    app.add_routes(catalogues.routes())
    return app


def html(name: str) -> Handler:
    # A mixer may frame the overlay, and there is nothing on it to press.
    headers = {"Content-Security-Policy": POLICY} if name == "overlay" else {}
    page = _PAGE.substitute(name=name, rescue=_RESCUE)

    async def serve(_: web.Request) -> web.StreamResponse:
        return web.Response(text=page, content_type="text/html", headers=headers)

    return serve


@web.middleware
async def _own_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A browser names the origin of every POST and every WebSocket."""
    origin, host = request.headers.get("Origin"), request.host.lower()
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        raise web.HTTPForbidden(text="Only this server's own pages may use it.")
    return await handler(request)


@web.middleware
async def _secure_cookies(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A cookie given over TLS is never sent without it."""
    response = await handler(request)
    for cookie in response.cookies.values() if request.secure else ():
        cookie["secure"] = True
    return response


async def watch(request: web.Request, hub: Hub) -> web.StreamResponse:
    """A socket that anybody may open, and that only tells."""
    if len(hub.pages) >= WATCHERS_MAX:
        raise web.HTTPServiceUnavailable(text="Too many pages are open. Use `croupier display`.")
    with hub.join() as page:
        return await serve_socket(request, page, None)


async def serve_socket(
    request: web.Request, page: Page, hear: Callable[[bytes], None] | None
) -> web.StreamResponse:
    """Until either side ends it. Without `hear`, a page that speaks is cut off."""
    link = web.WebSocketResponse(
        timeout=1, heartbeat=PING_SECONDS, compress=False, max_msg_size=FRAME_BYTES_MAX
    )
    await link.prepare(request)

    async def tell() -> None:
        with suppress(ConnectionError):
            while True:
                await link.send_str(await page.take())

    async def listen() -> None:
        async for message in link:
            if hear is None or message.type != WSMsgType.TEXT or page.dropped.is_set():
                return
            hear(message.data.encode())
            await asyncio.sleep(0)  # a flood from one page must not starve the others

    tasks = [asyncio.create_task(work) for work in (tell(), listen(), page.dropped.wait())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        # A closing handshake would wait behind whatever a stalled page has not read.
        if request.transport:
            request.transport.abort()
    return link


async def open_site(
    app: web.Application, settings: WebSection, default_port: int, setting: str
) -> tuple[web.AppRunner, str]:
    """Gives the server and its URL. `setting` is where the user would change the address."""
    # It logs a traceback for each malformed request, which a port scanner sends by the hundred.
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    listen, certificate = settings.listen, settings.certificate()
    if certificate and certificate.warning:
        log.log(logging.ERROR if certificate.fault else logging.WARNING, "%s", certificate.warning)
    scheme, context = ("https", certificate.context) if certificate else ("http", None)
    host, chosen = split_address(listen) if listen else (LOOPBACK, None)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    cause = "it is in use"
    for port in ports_to_try(chosen, default_port):
        try:
            await web.TCPSite(runner, host, port, ssl_context=context).start()
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None)
            cause = _CAUSES.get(code, "that is not an address of this computer")
        else:
            name = _public_name(host, certificate.hosts if certificate else ())
            return runner, f"{scheme}://{name}:{runner.addresses[0][1]}"
    await runner.cleanup()
    address = listen or f"{host}:{default_port}"
    raise UserError(f"Cannot serve the pages on {address}: {cause}. Change {setting}.")


def _is_our_fault(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | ConnectionError)


def _public_name(host: str, certified: Sequence[str]) -> str:
    """What to type in a browser, which insists on a name that the certificate has."""
    if host in ("0.0.0.0", "::"):
        host = next((name for name in certified if "*" not in name), socket.gethostname())
    return f"[{host}]" if ":" in host else host
