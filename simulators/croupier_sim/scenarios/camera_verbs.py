"""A scenario's verbs for the camera."""

import math

from croupier_sim.common.options import Options
from croupier_sim.scenarios.words import Action, Reader, at_most, cards_of, count_of

SHAKE_PX_MAX = 100


def _check_camera(options: Options) -> None:
    if not options.camera:
        raise ValueError("There is no camera here. Use `set camera yes` or --camera.")


def _deal_deck(words: list[str], options: Options) -> Action:
    _check_camera(options)
    if not options.has_reader:
        raise ValueError("A deck is learned from a shoe that reads cards. Use `sim shoe --camera`.")
    cards = " ".join(cards_of(words, options))
    return lambda table: table.dealer.deals_deck(cards)


def _shake(words: list[str], options: Options) -> Action:
    _check_camera(options)
    at_most(1, words)
    try:
        px = float("".join(words))
    except ValueError:
        px = math.nan
    if not 0 <= px <= SHAKE_PX_MAX:
        raise ValueError(f"Give the shake in pixels, up to {SHAKE_PX_MAX}, as `shake camera 0.5`.")
    return lambda table: table.camera.felt.shake(px)


def _resize(words: list[str], options: Options) -> Action:
    from croupier_sim.camera.felt import check_size  # OpenCV is slow to import

    _check_camera(options)
    if len(words) != 2:
        raise ValueError("Give a width and a height, as `resize camera 2560 1440`.")
    width, height = count_of(words[:1]), count_of(words[1:])
    check_size(width, height)
    return lambda table: table.camera.felt.resize(width, height)


CAMERA_VERBS: dict[str, Reader] = {
    "deal deck": _deal_deck,
    "shake camera": _shake,
    "resize camera": _resize,
}
