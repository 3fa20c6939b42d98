import time

import typer
from typer.testing import CliRunner

from croupier_drivers.codes import PRESETS
from croupier_drivers.frames import DecoderOptions, Frame
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim.rules.tableau import play_coup
from croupier_sim.shoes import make_shoe
from croupier_sim.shoes.stack import Stack

# Each simulated shoe: its protocol, and what else `make_shoe` needs.
SHOES = {
    **{name: (name, {}) for name in PROTOCOLS if name != "lines"},
    "angel-eye-faces": ("angel-eye", {"faces_at_draw": True}),
    **{preset: ("lines", {"codes": preset}) for preset in PRESETS},
}
READERS = [name for name, (protocol, _) in SHOES.items() if not PROTOCOLS[protocol].leads]


def shoe_for(name, write):
    protocol, settings = SHOES[name]
    return make_shoe(protocol, write, **settings)


def decoder_for(name, **options):
    options = {"codes": PRESETS.get(name), "clock": lambda: 0.0, **options}
    return PROTOCOLS[SHOES[name][0]].decoder(DecoderOptions(**options))


def reports_in(found):
    return [report for frame in found if isinstance(frame, Frame) for report in frame.reports]


def reports_of(name, data, **options):
    return reports_in(decoder_for(name, **options).feed(data))


def deal(name, coups, seed=1):
    """The frame copies that a shoe sends for some coups, and those coups."""
    sent = []
    shoe, stack = shoe_for(name, sent.append), Stack(seed)
    shoe.power_up()
    dealt = [play_coup(stack) for _ in range(coups)]
    for coup in dealt:
        for draw in coup.draws:
            shoe.draw(*draw)
        shoe.end_coup()
    return sent, dealt


def as_json(coups):
    return [{"player": [*c.player], "banker": [*c.banker], "winner": c.winner} for c in coups]


def angel_eye_frame(digit, kind, *payload):
    body = f"{digit}{kind}".encode() + bytes(payload) + b"\x03"
    checksum = 0
    for byte in body:
        checksum ^= byte
    return b"\x05" + body + b"%02X" % checksum


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)


def run(command, *arguments):
    """Runs one command; its `UserError` is raised."""
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
