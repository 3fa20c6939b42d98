"""What every request passes through: who may make it, and how its failure is told."""

import logging
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from pydantic import TypeAdapter

from croupier.errors import UserError
from croupier.messages import Refusal, body
from croupier.office.archive.database import ArchiveFault
from croupier.office.tables import TableRefused, Unanswered
from croupier.office.web.access import Access
from croupier.office.web.exchange import SIGNED_IN, understood
from croupier.staff import ChangeRefused
from croupier.web.json_bodies import refusal
from croupier_core.deciding import Refused

log = logging.getLogger(__name__)
# A route that is in none of these may be read by either role, and posted to by a manager.
PUBLIC = ("/static", "/languages", "/languages/{language}", "/healthz", "/sign-in", "/api/sign-in")
SURVEILLANCE_MAY_CHANGE = ("/api/session", "/api/alarms/acknowledge")
SURVEILLANCE_MAY_NOT_READ = ("/api/staff",)
_REFUSAL = TypeAdapter(Refusal)


def admitting(access: Access) -> Middleware:
    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        resource = request.match_info.route.resource
        if resource is None or (route := resource.canonical) in PUBLIC:  # None gives 404 or 405
            return await handler(request)
        if (member := await access.member(request)) is None:
            raise _signed_out(request, route)
        reads = request.method in ("GET", "HEAD")
        open_to_both = (
            route not in SURVEILLANCE_MAY_NOT_READ if reads else route in SURVEILLANCE_MAY_CHANGE
        )
        if member.role != "manager" and not open_to_both:
            raise refusal(web.HTTPForbidden, Refused("forbidden/manager"))
        SIGNED_IN.set(member)
        response = await handler(request)
        if not response.prepared:
            response.headers["Cache-Control"] = "no-store"
        return response

    return admit


@web.middleware
async def explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except TableRefused as refused:
        error = body({"error": understood(_REFUSAL, refused.error)})
        raise web.HTTPConflict(text=error, content_type="application/json") from None
    except Unanswered:
        raise refusal(web.HTTPGatewayTimeout, Refused("busy/no-answer")) from None
    except ChangeRefused as change:
        raise refusal(web.HTTPBadRequest, change.refused) from None
    except ArchiveFault as fault:
        down = Refused("busy/archive", cause=str(fault))
        raise refusal(web.HTTPServiceUnavailable, down) from None
    except UserError as error:  # a stranger may be asking, so the cause goes only to the log
        log.error("%s", error)
        raise refusal(web.HTTPServiceUnavailable, Refused("busy/office-staff")) from None


def _signed_out(request: web.Request, route: str) -> web.HTTPException:
    if route.startswith("/api/") or route == "/socket":
        return refusal(web.HTTPUnauthorized, Refused("signed-out"))
    language = {"lang": request.query["lang"]} if "lang" in request.query else {}
    return web.HTTPSeeOther(f"/sign-in?{urlencode({'next': request.raw_path, **language})}")
