"""The largest MQTT packet on each public topic, over one shoe of each game with six seats betting.

Usage: python -m tests.benchmarks.sizes
"""

from collections import Counter

from croupier.messages import PUBLIC
from croupier_sim import SimTable
from tests.service.bare_client import Client

GAMES = ("punto-banco", "chemin-de-fer", "banque")
HEADER_BYTES_MAX = 8


def largest(game):
    sizes = Counter()
    with (
        SimTable(
            table_id="t1", game=game, betting="terminals", terminals=6, auto_bet=True
        ) as table,
        Client(table.mqtt_port, [f"croupier/v1/t1/{topic}" for topic in PUBLIC]) as client,
    ):
        client.wait(lambda: any(topic.endswith("/house") for topic, _ in client.heard))
        table.dealer.deals_shoe()
        client.wait(lambda: any('"shoe_ended"' in payload for _, payload in client.heard))
        for topic, payload in list(client.heard):
            name, size = (
                topic.rpartition("/")[2],
                HEADER_BYTES_MAX + len(f"{topic}{payload}".encode()),
            )
            sizes[name] = max(sizes[name], size)
    return sizes


if __name__ == "__main__":
    by_game = [largest(game) for game in GAMES]
    print(f"{'bytes':<10}" + "".join(f"{game:>15}" for game in GAMES))
    for topic in PUBLIC:
        print(f"{topic:<10}" + "".join(f"{sizes[topic]:>15,}" for sizes in by_game))
