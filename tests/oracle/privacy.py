"""The same step with richer players, which the room must not be able to tell."""

from tests.oracle.broken import PRIVACY, Broken
from tests.oracle.house import SEATS

MORE = 77_777
# These say only that some seat needs the staff.
UNNAMED = ("seat-overdrawn", "money-listed")
NOT_PUBLIC = ("alert", "reply", "receipt", "call", "refusal")


def check(step):
    for alert in step.after.screen.alerts:
        named = alert.args or alert.amounts or any(letter.isdigit() for letter in alert.text)
        if alert.code in UNNAMED and named:
            raise Broken(PRIVACY, "an alert names a seat or an amount", alert)
    richer, _ = step.before.give([_enrich(step.source, seat) for seat in SEATS])
    after, published = richer.give([_with_more(given) for given in step.inputs])
    if any(message.type == "refusal" for message in published):
        return  # it named an amount, which is not the same there
    if _public(published) != _public(step.published):
        raise Broken(PRIVACY, "a message differs", f"{step.published} would be {published}")
    ours, theirs = _shown(step.after), _shown(after)
    if leaks := {name: own for name, own in ours.items() if own != theirs[name]}:
        raise Broken(PRIVACY, "the state differs", f"It gives away {leaks}")
    if step.said("result") and step.after.board != after.board:
        raise Broken(PRIVACY, "the board differs")


def _enrich(source, seat):
    if source == "wallet":
        return "wallet", seat, "", "done", MORE
    return "command", "console", "", {"type": "buy_in", "seat": seat, "amount": MORE}


def _with_more(given):
    has_balance = given[0] == "wallet" and given[-1] is not None
    return (*given[:-1], given[-1] + MORE) if has_balance else given


def _public(published):
    return [m for m in published if m.type not in NOT_PUBLIC and not hasattr(m, "client")]


def _shown(controller):
    """Without the alerts' numbers, as the richer table has had fewer."""
    screen = controller.screen
    return vars(screen) | {
        "alerts": [(a.code, a.text, a.args) for a in screen.alerts if a.code not in UNNAMED],
        "offers": [offer for offer in screen.offers if offer["type"] != "acknowledge"],
    }
