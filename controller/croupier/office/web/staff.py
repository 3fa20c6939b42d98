"""The floor's staff, for managers."""

from aiohttp import web

from croupier.display.pit import Pit
from croupier.office.staff import FloorStaff
from croupier.office.staff_delivery import Delivery
from croupier.office.web.exchange import SIGNED_IN, answer
from croupier.web.json_bodies import read_fields


def routes(staff: FloorStaff, pit: Pit) -> list[web.RouteDef]:
    async def show(_: web.Request) -> web.Response:
        members = [
            {"name": each.name, "role": each.role, "number": each.number, "has_pin": each.has_pin}
            for each in await staff.members()
        ]
        # The pit also has the tables that have been silent since the office started.
        deliveries = dict.fromkeys(sorted(pit.tiles), Delivery()) | staff.deliveries()
        return answer(members=members, roles=staff.file.roles, deliveries=deliveries)

    async def add(request: web.Request) -> web.Response:
        name, role, pin = await read_fields(request, name=(str,), role=(str,), pin=(str,))
        return answer(number=await staff.add(name, role, pin, by=SIGNED_IN.get().name))

    async def change(request: web.Request) -> web.Response:
        """An empty `pin` leaves the PIN as it is."""
        name, role, pin = await read_fields(request, name=(str,), role=(str,), pin=(str,))
        await staff.change_role(name, role, pin or None, by=SIGNED_IN.get().name)
        return answer()

    async def remove(request: web.Request) -> web.Response:
        (name,) = await read_fields(request, name=(str,))
        await staff.remove(name, by=SIGNED_IN.get().name)
        return answer()

    return [
        web.get("/api/staff", show),
        web.post("/api/staff", add),
        web.put("/api/staff", change),
        web.delete("/api/staff", remove),
    ]
