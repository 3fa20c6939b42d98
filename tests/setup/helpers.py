import threading
from contextlib import contextmanager

from croupier_core.cards import Card
from croupier_sim.shoes import make_shoe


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


def drawing(outlet, protocol):
    shoe = make_shoe(protocol, outlet.write, faces_at_draw=True)
    return repeating(lambda: shoe.draw(Card("9S"), "player", 0))
