"""Points Prefect's client at a server. A Prefect profile or `.env` file never chooses it."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from gistmill_flows.workspace.proxies import LOOPBACK_HOSTS, bypass_proxies

SECRET_FILE = "secret"  # in a server's folder: the password of its API and its UI


def configured_api() -> str | None:
    return os.environ.get("PREFECT_API_URL") or None


def port_file(home: Path, port: int | None) -> Path:
    """A file that exists while a server on `home` listens on the port."""
    return home / f"port-{port}"


def credentials(url: str, home: Path) -> dict[str, str]:
    """Those in the environment, or else the secret in `home` if the URL is of a server on it."""
    names = ("PREFECT_API_KEY", "PREFECT_API_AUTH_STRING")
    given = {name: os.environ[name] for name in names if os.environ.get(name)}
    address = urlsplit(url)
    if not given and address.hostname in LOOPBACK_HOSTS and port_file(home, address.port).exists():
        return {"PREFECT_API_AUTH_STRING": (home / SECRET_FILE).read_text()}
    return given


def using_configured_api(home: Path) -> AbstractContextManager[None]:
    """Uses `PREFECT_API_URL`. `home` is the folder of the workspace's own Prefect server."""
    url = os.environ["PREFECT_API_URL"]
    given = credentials(url, home)
    return using_api(url, given.get("PREFECT_API_AUTH_STRING"), given.get("PREFECT_API_KEY"))


@contextmanager
def using_api(url: str, password: str | None, key: str | None = None) -> Iterator[None]:
    bypass_proxies()
    from prefect.settings import temporary_settings

    with temporary_settings({"api.url": url, "api.auth_string": password, "api.key": key}):
        yield
