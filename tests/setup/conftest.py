import pytest


@pytest.fixture(autouse=True)
def _no_real_ports(monkeypatch, tmp_path):
    """No test may open a serial port of the computer that it runs on."""
    monkeypatch.setattr("croupier.setup.interview.list_ports", list)
    monkeypatch.delenv("CROUPIER_PIN", raising=False)
    monkeypatch.chdir(tmp_path)
