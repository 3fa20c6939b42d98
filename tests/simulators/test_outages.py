"""The simulated people go on correctly after a stall, a fork or a twin."""

import pytest

from croupier_sim import Discrepancy, SimTable
from croupier_sim.scenarios.scenario import Scenario
from croupier_sim.table.bench import Bench
from tests.simulators.helpers import SCENARIOS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("set betting terminals\nstall shoe", "set timing-checks yes"),
        ("stall camera", "Use one of shoe"),
        ("pull card 2", "Use one of 1, 4, 5, 7"),
        ("set protocol bee-tek\npull card", "Only an Angel Eye"),
        ("start twin", "needs an outside broker"),
        ("delete jornal", "Did you mean delete journal?"),
    ],
)
def test_a_fault_that_this_table_cannot_have_is_refused_before_it_starts(tmp_path, text, cause):
    (path := tmp_path / "night.txt").write_text(text)
    with pytest.raises(ValueError, match="line") as mistake:
        SimTable(scenario=path)
    assert cause in str(mistake.value)


@pytest.mark.croupier(running=False)
@pytest.mark.parametrize(
    ("verbs", "cause"),
    [
        ("release shoe", "Stall it first"),
        ("stall\nstall", "Release it first"),
        ("clear error", "Pull a card first"),
        ("restore", "Back up first"),
        ("cut wal", "Kill the controller instead"),
        ("stop twin", "Start one first"),
    ],
)
def test_a_verb_out_of_turn_names_the_step_before_it(croupier_table, verbs, cause):
    with pytest.raises(ValueError, match=cause):
        croupier_table.play(verbs)


def test_a_stalled_line_delivers_the_same_bytes_in_one_write(monkeypatch):
    writes = []
    with Bench() as bench:
        monkeypatch.setattr(bench.line.outlet, "write", lambda data, **how: writes.append(data))
        script = Scenario("stall shoe\npull card 5\nclear error\ndeal")
        list(script.play(script.steps(bench.options, at_a_table=False), bench))
        assert writes == []
        bench.release()
        assert writes == [bench.line.sent]
        assert writes[0].startswith(b"\x051E\x85\x03F2" * 3 + b"\x052e\x85\x03D1" * 3)


def test_the_wallet_trial_scenario_and_an_audit_that_sees_a_bet_paid_again(croupier_tables):
    table = croupier_tables(scenario=SCENARIOS / "wallet-trial.txt")
    assert table.play()[-1] == 1
    seat = table.terminals[0]
    assert [each.net for each in table.terminals] == [1000 - 300 + 800, 0]

    old, last = seat.settlements[0], seat.letters[-1]
    seat._file([], [old | {"at": last["at"], "client_seq": last["client_seq"] + 1}])
    with pytest.raises(Discrepancy, match="ledger differ"):
        table.audit()


@pytest.mark.parametrize(
    "options",
    [{}, {"protocol": "bee-tek"}, {"game": "chemin-de-fer"}, {"game": "banque"}],
    ids=lambda options: "".join(options.values()) or "angel-eye",
)
def test_players_play_on_after_a_restore_in_mid_coup(croupier_tables, options):
    table = croupier_tables(betting="terminals", auto_bet=True, terminals=3, **options)
    dealer = table.dealer
    dealer.deals()
    dealer.takes_bets()
    table.back_up()
    dealer.draws()
    table.restore()

    assert any(seat.unreconciled for seat in table.terminals)
    assert table.audit() == 0
    dealer.deals()
    assert table.audit() > 0
    table.restore()
    dealer.starts_shoe()  # the table has joined one already, and must not deal this one's burn
    dealer.deals()
    assert table.audit() > 0


@pytest.mark.croupier(betting="terminals", auto_bet=True, broker="standalone")
def test_the_dealer_deals_on_without_bets_beside_a_serving_twin(croupier_table):
    table = croupier_table
    table.play("start twin serving\ndeal 2 coups")
    assert (len(table.results), table.audit()) == (2, 0)
    assert len({message["journal"] for message in table.watcher.messages("state")}) == 2
    with pytest.raises(ValueError, match="Stop the twin"):
        table.restart_controller()
    table.play("stop twin\nstart controller\ndeal")
    assert table.audit() > 0
