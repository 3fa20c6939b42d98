"""What each game asks of the settings, and gives them by default."""

from dataclasses import dataclass, replace
from fractions import Fraction

from croupier.settings.sections import ClientsSection, TableSection
from croupier_core.games import GAMES
from croupier_core.games.french import FrenchGame
from croupier_core.rules import LastHand, Rules

_BANK_KEYS = ("standing", "min_bank", "min_stake", "cagnotte", "cagnotte_step", "banker_draw")


@dataclass(frozen=True)
class _Custom:
    keys: tuple[str, ...]  # the `[table]` keys that mean nothing in some other game
    last_hand: LastHand = "one-more"
    cagnotte: float = 5
    seats: int = 9


_CUSTOMS = {
    "punto-banco": _Custom(("differential", "commission_step", "commission_timing")),
    "chemin-de-fer": _Custom((*_BANK_KEYS, "tie_stakes", "uncovered_bank")),
    "banque": _Custom((*_BANK_KEYS, "bank_limit", "banco_takes_bank"), "finish", 2, 10),
}
_OPEN_BANK_CAGNOTTE = 1.25


def with_game(rules: Rules, table: TableSection, clients: ClientsSection) -> Rules:
    """Raises ValueError for settings that the game cannot play by."""
    game, custom = GAMES[table.game], _CUSTOMS[table.game]
    foreign = {key for other in _CUSTOMS.values() for key in other.keys} - {*custom.keys}
    if misplaced := sorted(foreign & table.model_fields_set):
        raise ValueError(f"table.{misplaced[0]} means nothing in {table.game}. Remove it.")
    rules = replace(rules, last_hand=table.last_hand or custom.last_hand)
    _check_cut_depth(table.cut_depth, rules.last_hand, longest_coup=3 * len(game.hands))
    if not isinstance(game, FrenchGame):
        return rules
    if rules.source in ("leading-shoe", "results"):
        why = "enforces Punto Banco's tableau itself" if rules.shoe_leads else "knows no cards"
        raise ValueError(
            f"shoe.protocol cannot be this one in {table.game}: it {why}, and here the players "
            'choose their draws. Use a card reader ("bee-tek", "lines") or "manual".'
        )
    seats, standing = _places(table, clients, game.seats_max, custom.seats)
    usual = _OPEN_BANK_CAGNOTTE if table.bank_limit == "open" else custom.cagnotte
    return replace(
        rules,
        offers={},
        seats=seats,
        standing=standing,
        min_bank=table.min_bank,
        min_stake=table.min_stake,
        cagnotte=Fraction(str(usual if table.cagnotte is None else table.cagnotte)),
        cagnotte_step=table.cagnotte_step,
        banker_draw=table.banker_draw,
        tie_stakes=table.tie_stakes,
        uncovered_bank=table.uncovered_bank,
        bank_limit=table.bank_limit,
        banco_takes_bank=table.banco_takes_bank,
    )


def _check_cut_depth(depth: int | None, last_hand: LastHand, longest_coup: int) -> None:
    after = {"finish": longest_coup, "one-more": 2 * longest_coup - 1}
    needed = after.get(last_hand, 2 * longest_coup)
    if depth is not None and depth < needed:
        raise ValueError(
            f'table.cut_depth is too small: last_hand = "{last_hand}" can use {needed} cards '
            f"after the cut card. Raise it to {needed} or more."
        )


def _places(
    table: TableSection, clients: ClientsSection, most: int, usual: int
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Terminals sit in the order that they are listed, and those left over stand."""
    terminals = tuple(dict.fromkeys(clients.terminals))
    seated = tuple(name for name in terminals if name not in (table.standing or ()))
    numbered = tuple(str(number + 1) for number in range(usual))
    seats = table.seats or seated[:most] or numbered
    standing = tuple(
        dict.fromkeys((*(table.standing or ()), *(t for t in terminals if t not in seats)))
    )
    if not 2 <= len(seats) <= most:
        raise ValueError(f"{table.game} seats 2 to {most}. List them in table.seats.")
    if len({*seats, *standing}) < len(seats) + len(standing):
        raise ValueError("table.seats and table.standing name a place twice. Name each once.")
    return seats, standing
