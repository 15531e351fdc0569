"""semtag up"""

import contextlib
import os
import signal
from pathlib import Path

import click

from semtag.errors import SemtagError

from ..settings import Settings


@click.command("up")
@click.option("--servers-only", is_flag=True, help="Start Kafka and Redis, but none of the services.")
@click.option("--demo", is_flag=True, help="Stream a few sample articles, and show them annotated.")
@click.option("--feeds", help="Poll these feeds too: the value of SEMTAG_FEEDS.")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the topics and the model are kept.  [default: the user's data folder]",
)
def command(servers_only: bool, demo: bool, feeds: str | None, data: Path | None) -> None:
    """Start Kafka, Redis and the services on loopback. Ctrl-C stops them all."""
    from ..logs import configure_logging
    from ..stack.local import Stack, compiling_meanwhile, default_folder

    if servers_only and (demo or feeds):
        raise click.UsageError("--demo and --feeds need the services, which --servers-only leaves out")
    environment = {"SEMTAG_LOG_FORMAT": "text", **os.environ} | ({"SEMTAG_FEEDS": feeds} if feeds else {})
    settings = Settings.from_environment(environment)
    configure_logging(settings, "up")
    for number in signal.SIGINT, signal.SIGTERM:  # a shell's background job starts with the first ignored
        signal.signal(number, signal.default_int_handler)

    with contextlib.suppress(KeyboardInterrupt), Stack(settings, data or default_folder()) as stack:
        page = None if servers_only else _check_services(environment)
        with compiling_meanwhile() if page and settings.lang in (None, "en") else contextlib.nullcontext():
            stack.start_servers()
        places = f"Kafka {stack.kafka.address}, Redis {settings.model}"
        if page:
            names = ["tagger", "web", *(["feeds"] if environment.get("SEMTAG_FEEDS") else [])]
            for service in stack.start_services(names, environment):
                service.wait_until_ready()
            # Last, and not awaited: its first start takes minutes, and the topic keeps its input meanwhile.
            stack.start_services(["trainer"], environment)
            places += f", page {page}"
        click.echo(f"ready: {places}")
        if demo:
            from ..demo import show_samples

            show_samples(settings)
            click.echo(
                "Try 'semtag send FILE', 'semtag tail' or 'semtag status'. Ctrl-C stops all.", err=True
            )
        stack.keep_running()


def _check_services(environment: dict[str, str]) -> str:
    """Find the likely mistakes before anything is fetched or started. Returns the page's address."""
    from ..feeds.subscriptions import FeedSettings, read_subscriptions
    from ..stack.servers import port_is_free
    from ..web.options import WebSettings

    if feeds := FeedSettings.from_environment(environment).feeds:
        read_subscriptions(feeds)
    web = WebSettings.from_environment(environment)
    if not port_is_free(web.web_port):
        raise SemtagError(
            f"port {web.web_port} is in use; free it, or give the page another in SEMTAG_WEB_PORT"
        )
    return web.address
