"""Which of a table's named clients the embedded broker would keep out."""

from croupier.settings import Settings
from croupier.staff import Staff

NAMED_MAX = 5


def password_warning(settings: Settings) -> str | None:
    if settings.mqtt.brokers or settings.table.simulated:
        return None
    clients = settings.clients
    # A seat that is one of our pages signs in with a PIN, and never meets the broker.
    pages = {each.name for each in Staff(settings.staff_path).members() if each.role == "terminal"}
    names = [name for name in clients.roles() if name not in {*clients.passwords, *pages}]
    if not names:
        return None
    more = f" and {len(names) - NAMED_MAX} more" if len(names) > NAMED_MAX else ""
    for_pages = " A seat on the /terminal page needs `croupier staff add --role terminal` instead."
    return (
        f"{', '.join(names[:NAMED_MAX])}{more} cannot sign in to the embedded broker. "
        "Give each a password with `croupier password`."
        f"{for_pages if any(name in clients.terminals for name in names) else ''}"
    )
