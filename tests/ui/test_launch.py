"""What the command asks of Streamlit. No server is started, so nothing listens on the network."""

import configparser
import json
import re
import tomllib
from types import SimpleNamespace

import pytest

from lmassume.ui import launch
from tests.support import ROOT


@pytest.fixture
def flags_for(monkeypatch):
    addresses = [SimpleNamespace(ip=ip) for ip in ("127.0.0.1", ("::1", 0, 0), "169.254.0.9", "192.0.2.7")]
    monkeypatch.setattr(launch.ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=addresses)])
    calls = []
    monkeypatch.setattr(launch.cli, "main", lambda arguments, prog_name: calls.append(arguments[2:]))
    return lambda *arguments: (launch.main(list(arguments)), calls[-1])[1]


def test_by_default_it_is_private_and_passes_flags_on(flags_for):
    assert flags_for("--theme.base", "dark") == ["--theme.base", "dark"]
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert (config["browser"]["gatherUsageStats"], config["client"]["showErrorDetails"]) == (False, "none")


def test_for_a_class_it_prints_the_address_to_share(flags_for, capsys):
    assert {"--server.address=0.0.0.0", "--server.port=9000"} <= set(flags_for("--class", "--server.port", "9000"))
    assert capsys.readouterr().out.endswith(": http://192.0.2.7:9000\n")


def test_a_systemd_replica_listens_on_loopback_as_no_fixed_user(flags_for):
    unit = configparser.RawConfigParser()
    unit.read(ROOT / "deploy" / "lmassume@.service")
    flags = flags_for(*unit["Service"]["ExecStart"].replace("%i", "8502").split()[1:])
    assert {"--server.address=127.0.0.1", "--server.port=8502"} <= set(flags)
    assert unit["Service"]["DynamicUser"] == "yes"


def test_the_container_is_not_root_and_checks_the_port_that_it_serves(flags_for):
    steps = dict(re.findall(r"^([A-Z]+) (.*)", (ROOT / "deploy" / "Dockerfile").read_text(), re.MULTILINE))
    assert int(steps["USER"]) > 0
    assert f"--server.port={steps['EXPOSE']}" in flags_for(*json.loads(steps["CMD"])[1:])
    assert f"127.0.0.1:{steps['EXPOSE']}" in steps["HEALTHCHECK"]
    assert f"first:{steps['EXPOSE']}" in (ROOT / "deploy" / "compose.yaml").read_text()
