"""Keeps requests to this machine away from the user's HTTP proxy."""

import os
import re
from urllib.request import getproxies

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")


def bypass_proxies() -> None:
    """The libraries' clients would send even loopback requests to the user's proxy."""
    proxies = getproxies()
    if (direct := proxies.pop("no", "").replace(" ", "")) == "*" or not (proxies or direct):
        return
    # httpx makes no client at all, even for loopback, if it meets [::1] or fd00::/8 here.
    hosts = [host.strip("[]") for host in direct.split(",") if not re.search("::.*/|^$", host)]
    os.environ["no_proxy"] = ",".join(dict.fromkeys([*hosts, *LOOPBACK_HOSTS]))
    # Nor if a variable names another SOCKS than 5.
    for scheme, url in proxies.items():
        if (known := re.sub("^socks(?:4a?)?://", "socks5://", url)) != url:
            os.environ[f"{scheme}_proxy"] = known
