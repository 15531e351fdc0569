"""semtag run"""

import importlib

import click

from ..settings import MONITOR_PORTS, Settings


@click.command("run")
@click.argument("service", type=click.Choice(list(MONITOR_PORTS)))
def command(service: str) -> None:
    """Run one service in the foreground. Its settings are the SEMTAG_* environment variables."""
    from ..logs import configure_logging

    settings = Settings.from_environment()
    configure_logging(settings, service)
    importlib.import_module(f"..{service}", __package__).run(settings)
