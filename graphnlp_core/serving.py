"""Starts the app in this process."""

import ipaddress
import os
import runpy
import sys

from graphnlp_core.runtime.folders import APP

_SHARED = "GRAPHNLP_SHARED"


def serve(host: str, port: int, shared: bool) -> None:
    """Runs `streamlit run app.py`, which reads .streamlit/config.toml beside the app."""
    if shared:
        os.environ[_SHARED] = "1"
    address = f"[{host}]" if ":" in host else host
    print(f"GraphNLP Explorer is starting at http://{address}:{port}", file=sys.stderr, flush=True)
    flags = [f"--server.address={host}", f"--server.port={port}"]
    sys.argv = ["streamlit", "run", str(APP / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def is_private(host: str | None) -> bool:
    """Whether the only visitor is the person at this machine, who may then change its settings."""
    if os.environ.get(_SHARED):
        return False
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
