import asyncio
import re
import shutil
import ssl
import urllib.request
from contextlib import nullcontext
from datetime import timedelta

import aiohttp
import pytest
from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.x509.verification import PolicyBuilder, Store

from croupier.audit.table_files import gather
from croupier.errors import UserError
from croupier.floor.authority import Authority, key_as_pem, new_key
from croupier.setup.computer import check_pages
from croupier.web.site import new_app, open_site
from croupier_sim.network.ports import free_port
from tests.audit.helpers import refused
from tests.floor.helpers import contents, succeeds, table
from tests.simulators.helpers import running

STEMS = ("broker/broker", "pages", "tables/t1/pages", "tables/t2/pages")


def certificate(path):
    return x509.load_pem_x509_certificate(path.read_bytes())


def verify(floor, stem, host="localhost"):
    """By the web's own profile, which is stricter than any TLS library's."""
    policy = PolicyBuilder().store(Store([certificate(floor / "ca.crt")]))
    policy.build_server_verifier(x509.DNSName(host)).verify(certificate(floor / f"{stem}.crt"), [])


def visit(floor):
    """Gives the site's URL, and the cookie that it sets."""

    async def greet(_):
        (response := web.Response()).set_cookie("session", "1")
        return response

    async def scenario():
        (app := new_app()).router.add_get("/", greet)
        settings = table(floor).web.model_copy(update={"listen": "127.0.0.1:0"})
        runner, url = await open_site(app, settings, 0, "web.listen")
        strict = ssl.create_default_context(cafile=floor / "ca.crt")
        strict.verify_flags |= ssl.VERIFY_X509_STRICT
        try:
            async with aiohttp.ClientSession() as client, client.get(url, ssl=strict) as response:
                return url, response.headers["Set-Cookie"]
        finally:
            await runner.cleanup()

    return asyncio.run(scenario())


def test_each_has_a_key_of_its_own_and_passes_strict_checks(floor):
    for stem in STEMS:
        verify(floor, stem)
    assert len({(floor / f"{stem}.key").read_text() for stem in STEMS}) == 4
    url, cookie = visit(floor)
    assert url.startswith("https://127.0.0.1:")
    assert "; Secure" in cookie


def test_renewing_changes_only_the_floors_own_certificates(floor):
    key = new_key()
    (floor / "tables/t2/pages.key").write_bytes(key_as_pem(key))
    (floor / "tables/t2/pages.crt").write_bytes(Authority.new().issue("house", key, ["a.example"]))
    succeeds("floor", "renew", floor, "--table", "t1", "--host", "tablet.example")
    before = contents(floor)
    succeeds("floor", "renew", floor)
    changed = {name for name, content in contents(floor).items() if before[name] != content}
    assert changed == {f"{stem}.crt" for stem in STEMS[:3]}
    verify(floor, "tables/t1/pages", "tablet.example")
    assert visit(floor)
    assert "has t1 to t2" in refused("floor", "renew", floor, "--table", "t9")


def test_a_table_whose_folder_was_moved_away_is_renewed_as_the_command_says(floor, tmp_path):
    away = shutil.move(floor / "tables/t1", tmp_path / "away")
    said = succeeds("floor", "renew", floor, "--table", "t1")
    for name in re.findall(r"pages\.\w+", said.partition("Copy")[2]):
        shutil.copy(floor / "tables/t1" / name, away)
    assert (away / "pages.crt").read_text() == (floor / "tables/t1/pages.crt").read_text()
    succeeds("check", away / "table.toml")


def with_passphrase(home):
    locked = new_key().private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"secret"),
    )
    (home / "pages.key").write_bytes(locked)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda home: shutil.copy(home / "../t2/pages.key", home), "is not the key of"),
        (lambda home: (home / "pages.crt").write_text("a note"), "holds no PEM certificate"),
        (lambda home: (home / "pages.key").write_text("a note"), "holds no PEM key"),
        (lambda home: (home / "pages.key").unlink(), "pages.key"),
        (with_passphrase, "has a passphrase"),
    ],
)
def test_a_bad_pair_is_explained(floor, spoil, cause):
    spoil(floor / "tables/t1")
    assert cause in refused("check", floor / "tables/t1/table.toml")
    with pytest.raises(UserError, match=cause):
        visit(floor)


@pytest.mark.parametrize(
    ("days", "state", "words"), [(-0.5, "fault", "expired on"), (10, "warning", "expires on")]
)
def test_an_old_certificate_is_told_of_but_served(floor, monkeypatch, caplog, days, state, words):
    monkeypatch.setattr("croupier.floor.authority.CERTIFICATE_LIFE", timedelta(days=days))
    succeeds("floor", "renew", floor)
    assert words in succeeds("check", floor / "tables/t1/table.toml")
    assert check_pages(table(floor), running=True).state == state
    with pytest.raises(ssl.SSLError, match="expired") if days < 0 else nullcontext():
        visit(floor)
    assert words in caplog.text


def test_a_backup_carries_the_pages_key(floor):
    saved, troubles = gather(floor / "tables/t1/table.toml")
    assert {"pages.crt", "pages.key", "ca.crt"} <= {file.name for file in saved}
    assert troubles == []


@pytest.mark.slow
def test_the_display_takes_a_certificate_too(floor):
    display = ["display", "--mqtt", f"mqtt://127.0.0.1:{free_port()}", "--listen", "127.0.0.1:0"]
    display += ["--cert-file", floor / "pages.crt"]
    assert "needs both" in refused(*display)
    with running(*display, "--key-file", floor / "pages.key") as served:
        url = next(line for line in served.stdout if "pit" in line).split()[-1]
        trust = ssl.create_default_context(cafile=floor / "ca.crt")
        with urllib.request.urlopen(url, context=trust, timeout=30) as page:
            assert (url[:6], page.status) == ("https:", 200)
