from pathlib import Path

import pytest

from croupier.errors import UserError
from croupier.settings import load_settings
from croupier.settings.model import Settings
from croupier.settings.warnings import warnings
from tests.audit.helpers import croupier

ROOT = Path(__file__).parents[2]
SHOE = '[shoe]\nprotocol = "angel-eye"\nport = "COM3"\n'
READER = '[shoe]\nprotocol = "bee-tek"\nport = "COM3"\n'


@pytest.fixture
def load(tmp_path):
    def load(table="", rest=SHOE, *, encode=str.encode):
        (path := tmp_path / "table.toml").write_bytes(
            encode(f'[table]\nid = "t1"\n{table}\n{rest}')
        )
        return load_settings(path)

    return load


def test_only_an_id_and_a_shoe_are_required(load, tmp_path):
    settings = load()
    rules = settings.rules()
    assert (rules.game, rules.decks, rules.confirm, rules.burn) == ("punto-banco", 8, "auto", None)
    assert {name: (o.min, o.max) for name, o in rules.offers.items()} == dict.fromkeys(
        ("player", "banker", "tie"), (100, 1_000_000)
    )
    assert settings.journal_path == tmp_path / "t1.db"


@pytest.mark.parametrize(
    ("table", "protocol", "expected"),
    [
        ("", "bee-tek", {"confirm": "dealer", "burn": None}),
        ("", "lines", {"confirm": "dealer", "burn": 0}),
        ('game = "chemin-de-fer"', "bee-tek", {"decks": 6, "cagnotte": 5, "last_hand": "one-more"}),
        ('game = "banque"', "bee-tek", {"decks": 3, "cagnotte": 2, "last_hand": "finish"}),
        ('game = "banque"\nbank_limit = "open"', "lines", {"cagnotte": 1.25}),
    ],
)
def test_defaults_follow_the_shoe_and_the_game(load, table, protocol, expected):
    rules = load(table, SHOE.replace("angel-eye", protocol)).rules()
    assert {key: getattr(rules, key) for key in expected} == expected


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_a_file_saved_on_windows_or_an_old_mac_reads_the_same(load, encode):
    assert load('currency = "€"', encode=encode) == load('currency = "€"')


@pytest.mark.parametrize(
    ("table", "rest", "said"),
    [
        ("", SHOE + "baudrat = 9600", "shoe.baudrat is not a setting. Did you mean shoe.baudrate?"),
        ("", SHOE + "decks = 6", "Did you mean table.decks?"),
        ("", SHOE.replace("[shoe]", "[shoes]"), "Did you mean shoe?"),
        ("", "", "[shoe] is missing"),
        ("", f"{SHOE}\n{SHOE}", "Merge the two"),
        ("decks = 6\ndecks = 8", SHOE, "Merge the two"),
        ("", '[shoe]\nprotocol = "angel-eye"', "needs shoe.port"),
        ("", SHOE.replace("angel-eye", "AngelEye"), 'Did you mean "angel-eye"?'),
        ("", SHOE.replace("COM3", "socket://host"), "shoe.port"),
        ("", SHOE.replace("COM3", "C:\\Users\\x"), "single quotes"),
        ('deal = "face_up"', SHOE, "table.deal cannot be 'face_up'. Did you mean \"face-up\"?"),
        ("deal = “squeeze”", SHOE, "line 3"),
        ('decks = "8"', SHOE, "table.decks must be a whole number"),
        ("decks = 8.0", SHOE, "no decimal point"),
        ("", SHOE.replace("COM3", "10.0.0.5:4001"), "socket://HOST:PORT"),
        ("", SHOE + '[journal]\npath = "~no-such-user/t.db"', "journal.path names no home folder"),
        ("", SHOE + '[journal]\npath = "C:\\tables\\t.db"', "journal.path has a backslash"),
        ("decks = 0", SHOE, "table.decks should be greater than or equal to 1"),
        ("burn = true", SHOE, "table.burn cannot be"),
        ("burn = 9", SHOE, "table.burn cannot be"),
        ("cut_depth = 10", SHOE, "Raise it to 11"),
        ("auto_open = true", SHOE, 'betting = "terminals"'),
        ("cagnotte = 5", SHOE, "table.cagnotte means nothing in punto-banco"),
        ('game = "banque"', SHOE, "enforces Punto Banco's tableau itself"),
        ('game = "chemin-de-fer"', SHOE, "enforces Punto Banco's tableau itself"),
        ('game = "banque"\nseats = ["1"]', READER, "seats 2 to 10"),
        ('game = "banque"', READER + "[wagers]\ntie = {}", "[wagers] means nothing"),
        ("", SHOE + "[camera]", "needs camera.source"),
        ("", SHOE + "[camera]\nsource = 0\nzones.player = [0, 0, 640, 720]", "share of the frame"),
        ("", SHOE + "[camera]\nsource = 0\nzones.player = [0, 0, 1, 1]", "player, banker"),
        ("", SHOE + '[mqtt]\nurl = "localhost:1883"', 'mqtt.url must look like "mqtt://'),
        ("", SHOE + '[mqtt]\nurl = "mqtt://h"\npassword_env = "NO_SUCH"', "$NO_SUCH"),
        ("", SHOE + '[web]\nlisten = "8080"', "web.listen must be an address and a port"),
        ("", SHOE + '[clients]\nterminals = ["seat/#"]', "clients.terminals may hold only"),
        ("", SHOE + '[clients]\nterminals = ["a"]\nwallets = ["a"]', "A wallet cannot bet"),
        ("", SHOE + "[wagers]\ndragon7 = {}", "dragon-7"),
        ("", SHOE + "[wagers]\ntie = { maxi = 1 }", "Did you mean wagers.tie.max?"),
        ("", SHOE + "[wagers]\nbanker = {}\nbanker-ez = {}", "one Banker pay rule"),
        ("#" * 1_000_000, SHOE, "over 1 MB"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_gets_one_line_with_its_cause(load, table, rest, said):
    with pytest.raises(UserError) as raised:
        load(table, rest)
    assert said in str(raised.value)
    assert "table.toml" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_secrets_come_from_the_environment_or_a_file_and_are_never_shown(
    load, tmp_path, monkeypatch
):
    monkeypatch.setenv("PASSWORD", "from-env")
    (tmp_path / "secret").write_text("from-file\r\n")
    mqtt = SHOE + '[mqtt]\nurl = ["mqtts://a", "mqtt://b:1"]\nusername = "t1"\n'
    for key, secret in (
        ('password_env = "PASSWORD"', "from-env"),
        ('password_file = "secret"', "from-file"),
    ):
        settings = load(rest=mqtt + key)
        assert [(str(b), b.password) for b in settings.mqtt.brokers] == [
            ("mqtts://a:8883", secret), ("mqtt://b:1", secret)
        ]  # fmt: skip
        assert secret not in repr(settings) + repr(settings.mqtt.brokers)


def test_a_pay_table_that_favours_the_bettor_is_warned_of(load):
    said = list(warnings(load(rest=SHOE + "[wagers]\ntie = { pays = 10 }\nplayer = {}")))
    assert said[0].startswith("wagers.tie favours the bettor by 4.67%")
    assert not any("player" in warning for warning in said)


@pytest.mark.parametrize("example", sorted(ROOT.glob("config/*.toml")), ids=lambda path: path.name)
def test_the_example_tables_load(example):
    assert load_settings(example).table.id


def test_the_docs_name_every_setting():
    docs = (ROOT / "docs/settings.md").read_text()
    schema = Settings.model_json_schema()
    keys = {key for section in schema["$defs"].values() for key in section["properties"]}
    assert {key for key in keys if f"`{key}`" not in docs} == set()


def test_check_exits_2_with_one_line_and_0_when_all_is_well(load, tmp_path):
    load()
    runs = [croupier("check", tmp_path / name) for name in ("table.toml", "missing.toml")]
    assert [(run.code, run.err.count("\n")) for run in runs] == [(0, 0), (2, 1)]
    assert "croupier staff add" in runs[0].out
