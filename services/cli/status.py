"""semtag status"""

import sys

import click

from ..settings import Settings


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="Print it for a program.")
def command(as_json: bool) -> None:
    """Show the servers, the model, the lag and each worker. Fails if Kafka or the model is out of reach."""
    import asyncio

    import orjson

    from ..logs import configure_logging
    from ..status import describe_status, gather_status

    settings = Settings.from_environment()
    configure_logging(settings, "status")
    status = asyncio.run(gather_status(settings))
    click.echo(orjson.dumps(status) if as_json else "\n".join(describe_status(status)))
    sys.exit(1 if "error" in status["kafka"] or "error" in status["model"] else 0)
