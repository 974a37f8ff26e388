"""Serving the app, from this machine's own files and with no request to any other."""

import os
import socket
import sys
import warnings
import webbrowser
from importlib.metadata import PackageNotFoundError, version
from threading import Timer

from domain import InputError
from domain.inputs.options import Option

EXTRA = ("solara", "solara-assets", "altair")
ENVIRONMENT = {
    "SOLARA_APP": "scenarios.app.page",
    # Outside production, Solara's page calls home once.
    "SOLARA_MODE": "production",
    "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "False",
    "SOLARA_TELEMETRY_SERVER_USER_ID": "none",
    "SOLARA_ASSETS_PROXY": "True",
    # Solara fetches any asset that it lacks from this address, which is no address.
    "SOLARA_ASSETS_CDN": "offline:",
    # The check warns about a component of Mesa's that the page does not use.
    "SOLARA_CHECK_HOOKS": "off",
    "SOLARA_THEME_SHOW_BANNER": "False",
    "SOLARA_THEME_TITLE": "triggerlab",
    "SOLARA_THEME_LOADER": "plain",
    # A tab that vanishes without saying so would keep its models for a day.
    "SOLARA_KERNEL_CULL_TIMEOUT": "10m",
}


def serve(host: str, port: int, browser: bool, domains: list[str], learners: list[str]) -> None:
    """Serve until interrupted. The first line on standard output has the address."""
    _require_extra()
    from scenarios.app.form import MENU

    MENU.extend(domains, learners)
    with _listening(host, Option(0, at_least=0, at_most=65535).check("The port", port)) as listener:
        os.environ.update(ENVIRONMENT)
        warnings.filterwarnings("ignore", "Cookies with samesite=none")  # It is about iframes.
        import uvicorn

        config = uvicorn.Config(
            "solara.server.starlette:app", log_level="warning", timeout_graceful_shutdown=2
        )
        config.load()
        address, port = listener.getsockname()[:2]
        everywhere = address in ("0.0.0.0", "::")
        url = f"http://{'localhost' if everywhere else f'[{host}]' if ':' in host else host}:{port}"
        print(f"The classroom app is at {url} (Ctrl-C stops it).", flush=True)
        if address != "::1" and not address.startswith("127."):
            print(
                "Anyone who can reach this machine can use it: there is no password.",
                file=sys.stderr,
            )
        if browser:
            # A browser that runs in the terminal would hold up the server.
            opener = Timer(0, webbrowser.open, [url])
            opener.daemon = True
            opener.start()
        uvicorn.Server(config).run([listener])


def _require_extra() -> None:
    for name in EXTRA:
        try:
            version(name)
        except PackageNotFoundError:
            raise InputError(
                f"The classroom app needs {name}, which comes with the extra `app`. "
                'In the project\'s folder, run: pip install ".[app]"'
            ) from None


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {(error.strerror or '').partition(' (')[0]}. "
            "Choose another --port or --host."
        ) from None
