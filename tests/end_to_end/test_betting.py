import json
import random

import paho.mqtt.publish
import pytest

from croupier_sim.people.terminals import Bet

pytestmark = pytest.mark.croupier(betting="terminals", broker="mosquitto", terminals=3)
WAGERS = ("player", "banker", "tie", "player-pair", "big", "dragon-bonus-banker")
SETTINGS = {"table": {"betting_seconds": 600}, "wagers": {name: {} for name in WAGERS}}


@pytest.mark.croupier(settings=SETTINGS, seed=11)
def test_every_acknowledged_bet_is_settled_once_through_repeats_and_crashes(croupier_table):
    table, dealer, chance = croupier_table, croupier_table.dealer, random.Random(11)
    wallet, old_commands = table.wallet, []

    def restart_broker():
        table.stop_broker()
        table.start_broker()

    def lose_seat_messages():
        table.drop("client/seat-1", 2)
        table.duplicate("client/seat-2", 3)

    for number, upset in enumerate(
        [lose_seat_messages, restart_broker, table.restart_controller] * 2
    ):
        coup = dealer.opens_betting()
        bets = [
            (seat, f"{coup}-{n}", Bet(coup, chance.choice(WAGERS), chance.randint(100, 9999)))
            for seat in table.terminals
            for n in range(3)
        ]
        commands = [(s, {"id": id, "type": "place_bet", **bet._asdict()}) for s, id, bet in bets]
        early = [*commands * 2, *chance.sample(old_commands, min(len(old_commands), 5))]
        for seat, command in chance.sample(early, len(early)):
            seat.publish(command)
        if number < 3:  # with bets in flight
            upset()
        for seat, id, bet in bets:  # as a wallet does, it resends each bet until it is answered
            seat.bet(bet.wager, bet.stake, coup=coup, id=id)
        old_commands += commands

        dealer.draws()
        for seat in table.terminals:
            assert seat.bet("tie", 100, coup=coup)["error"]["code"] == "betting-closed"
        if number >= 3:  # with cards on the table
            upset()
        if table.state["hold"]:  # a very slow restart
            table.supervisor.resumes()
        dealer.finishes_coup()
    table.supervisor.corrects("9S 3D KH 4C")
    table.restart_controller()

    assert table.audit() >= 45
    wallet.catch_up()
    settled = {(m["client"], m["coup"]): m["net"] for m in wallet.letters if "net" in m}
    assert sum(settled.values()) == sum(seat.net for seat in table.terminals)


@pytest.mark.croupier(settings=SETTINGS)
def test_each_bad_bet_is_refused_with_a_code_and_play_goes_on(croupier_table):
    table = croupier_table
    seat, flooder, careless = table.terminals
    past = table.dealer.deals()["coup"]
    coup = table.dealer.opens_betting()
    assert seat.bet("banker", 1000, id="good")["ok"]

    def code(**fields):
        bet = {"coup": coup, "wager": "player", "stake": 100} | fields
        return seat.send("place_bet", **bet)["error"]["code"]

    assert [code(stake=stake) for stake in (0, -100, 100.5, "100", True)] == ["bad-stake"] * 5
    assert code(stake=10**30) == "above-maximum"
    assert code(wager="playr") == "unknown-wager"
    assert code(coup=past) == "stale"
    assert code(id="good") == "id-reused"

    def refusals(client):
        replies = client.messages(f"client/{client.name}")
        ours = [reply for reply in replies if reply.get("id", "").startswith(("flood", "left"))]
        return [reply["error"]["code"] for reply in ours]

    for number in range(400):
        flooder.publish({"id": f"flood-{number}", "type": "cancel_bet", "coup": coup, "bet": "x"})
    table.dealer.deals("banker")
    flooder.wait(lambda: len(refusals(flooder)) == 400)
    assert "rate-limited" in refusals(flooder)

    table.stop_controller()
    left = {"id": "left", "type": "place_bet", "coup": coup + 1, "wager": "tie", "stake": 100}
    topic, broker = f"{table.prefix}command/{careless.name}", (table.mqtt_host, table.mqtt_port)
    paho.mqtt.publish.single(topic, json.dumps(left), 1, True, *broker)  # until it is retained
    table.start_controller()
    assert careless.wait(lambda: refusals(careless)) == ["retained"]

    table.dealer.deals("tie")
    assert (table.audit(), seat.net) == (1, 950)
