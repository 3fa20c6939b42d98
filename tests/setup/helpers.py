import re
import threading
from contextlib import contextmanager

from croupier_core.cards import Card
from croupier_sim.shoes import make_shoe
from tests.audit.helpers import croupier

SECRET = "whsec_b25seS1mb3ItdGhlLXRlc3RzLW9mLXNldHVw"


@contextmanager
def repeating(action):
    """Somebody does this again and again, until the test has seen enough."""
    enough = threading.Event()

    def repeat():
        while not enough.wait(0.02):
            action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        enough.set()
        thread.join()


def drawing(far_end, protocol):
    shoe = make_shoe(protocol, far_end.write, faces_at_draw=True)
    return repeating(lambda: shoe.draw(Card("9S"), "player", 0))


def doctor(file, *options):
    """What it says of each part, as "state: text"."""
    ran = croupier("doctor", file, *options)
    found = re.findall(r"(?m)^(\w+) +(ok|warning|fault) +(.*)$", ran.out)
    assert ran.code == any(state == "fault" for _, state, _ in found), ran
    return {part: f"{state}: {text}" for part, state, text in found}
