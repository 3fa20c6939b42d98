"""The gaming day, for its page and for a spreadsheet."""

from aiohttp import web

from croupier.office import reports, sheets
from croupier.office.archive.access import Archive
from croupier.office.archive.tally import By
from croupier.office.days import DAY, Calendar, Day, now
from croupier.office.web.exchange import Query, answer


def routes(archive: Archive, calendar: Calendar) -> list[web.RouteDef]:
    def wanted(request: web.Request) -> tuple[Day, By]:
        query = Query(request, "day", "by")
        name = query.day("day") or calendar.day_of(now()).name
        return calendar.day(name), query.choice("by", tuple(reports.COLUMNS)) or "table"

    async def show(request: web.Request) -> web.Response:
        day, by = wanted(request)
        # Read together, so that the charts agree with the rows.
        found = await archive.read(reports.grouped, calendar, day, by, "hour")
        report = found[by]
        return answer(
            day=day.name, starts=day.starts, ends=day.ends, closed=report.closed,
            before=day.name - DAY, after=day.name + DAY, today=calendar.day_of(now()).name,
            by=by, columns=reports.COLUMNS[by], counts=reports.COUNTS,
            rows=report.rows, totals=report.totals, late=report.late, awaited=report.awaited,
            hours=day.hours(), hourly=found["hour"].rows,
        )  # fmt: skip

    async def export(request: web.Request) -> web.Response:
        day, by = wanted(request)
        report = await archive.read(reports.report, calendar, day, by)
        return web.Response(
            body=sheets.as_csv(report).encode("utf-8-sig"),  # as spreadsheets expect
            content_type="text/csv",
            charset="utf-8",
            headers={"Content-Disposition": f'attachment; filename="{day.name}-by-{by}.csv"'},
        )

    return [web.get("/api/day", show), web.get("/api/day.csv", export)]
