"""Each table's journal as the office knows it: its anchors, and any break in it."""

from collections.abc import Mapping

from aiohttp import web

from croupier.office import review
from croupier.office.archive import lineages
from croupier.office.archive.access import Archive
from croupier.office.following import Follower
from croupier.office.web import queries
from croupier.office.web.exchange import Query, answer, not_found
from croupier.office.web.views import record_view


def routes(archive: Archive, followers: Mapping[str, Follower]) -> list[web.RouteDef]:
    async def show_all(_: web.Request) -> web.Response:
        known, anchored, breaks = await archive.read(
            lambda db: (lineages.all_current(db), queries.anchored(db), review.latest_breaks(db))
        )
        journals = [
            {
                "table": each.table_id,
                "journal": each.journal,
                "complete_at": each.complete_at,
                "anchors": anchored.get(each.id),
            }
            for each in known
        ]
        troubles = {table: each.trouble for table, each in followers.items() if each.trouble}
        return answer(journals=journals, breaks=breaks, troubles=troubles)

    async def show_anchors(request: web.Request) -> web.Response:
        table = Query(request, "table").text("table") or ""
        anchors = await archive.read(queries.latest_anchors, table)
        return answer(anchors=anchors, breaks=await archive.read(review.latest_breaks, table))

    async def show_break(request: web.Request) -> web.Response:
        found = await archive.read(queries.one_break, Query(request, "id").number("id") or 0)
        if found is None:
            raise not_found("invalid/no-record")
        loss = await archive.read(review.loss, found.id)
        lost = vars(loss) | {"listed": list(map(record_view, loss.listed))}
        return answer(**vars(found), loss=lost)

    return [
        web.get("/api/journals", show_all),
        web.get("/api/anchors", show_anchors),
        web.get("/api/break", show_break),
    ]
