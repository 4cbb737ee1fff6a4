"""The `lmassume` command."""

import argparse
import ipaddress
import os
from pathlib import Path

import ifaddr
from streamlit.web import cli

from lmassume.errors import InputError
from lmassume.paths import APP_ROOT
from lmassume.simulation.settings import FILE_VARIABLE, instructors_settings


def _network_addresses() -> list[str]:
    found = (
        ipaddress.ip_address(each.ip) for card in ifaddr.get_adapters() for each in card.ips if isinstance(each.ip, str)
    )
    return [str(address) for address in found if not (address.is_loopback or address.is_link_local)]


def _open_to_class(port: str) -> list[str]:
    addresses = [f"http://{address}:{port}" for address in _network_addresses()]
    if not addresses:
        raise SystemExit("This computer is on no network, so a class could not reach it.")
    print("Anyone on this network can now open lmassume, without a password. Ctrl+C stops it.")
    print(f"Share this address, and open it yourself so that QR codes carry it: {' or '.join(addresses)}", flush=True)
    return ["--server.address=0.0.0.0", "--server.headless=true", "--logger.hideWelcomeMessage=true"]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="lmassume",
        description="Start the app on this computer alone. Any other option is passed on to `streamlit run`.",
        allow_abbrev=False,
    )
    parser.add_argument("--class", dest="for_class", action="store_true", help="let the local network in")
    parser.add_argument(
        "--server.port", dest="port", default=os.environ.get("STREAMLIT_SERVER_PORT"), help="8501 unless given"
    )
    parser.add_argument("--settings", type=Path, metavar="FILE", help="a TOML file of your own examples for the Lab")
    options, flags = parser.parse_known_args(arguments)
    if options.settings:
        os.environ[FILE_VARIABLE] = str(options.settings.resolve())
    try:
        instructors_settings()
    except InputError as error:
        raise SystemExit(str(error)) from None
    # Streamlit would move to a free port, unless told one, and the printed address would be wrong.
    port = options.port or ("8501" if options.for_class else None)
    own = [*(_open_to_class(str(port)) if options.for_class else []), *([f"--server.port={port}"] if port else [])]
    cli.main(["run", str(APP_ROOT / "app.py"), *own, *flags], prog_name="lmassume")
