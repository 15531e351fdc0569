"""The `semtag` command. Each subcommand is a module here, imported only when it is called."""

import atexit
import gc
import importlib
import os
import pkgutil
import sys

import click

from semtag.errors import SemtagError

SHARED_MODULES = {"inputs", "options"}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({module.name for module in pkgutil.iter_modules(__path__)} - SHARED_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="semtag-stream")
def semtag() -> None:
    """Wordnet senses and semantic roles for news, learned without labelled text."""


def main() -> None:
    # We scale by processes; idle BLAS threads would only spin and slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # we say in one line why a download failed
    # Importing numba makes many lasting objects, which the collector would search again and again.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        sys.exit(semtag(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "semtag"
        _fail(f"{error.format_message()} (see '{path} --help')", error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _fail("interrupted", 130)
    except (SemtagError, click.ClickException, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    click.echo(f"semtag: {message}", err=True)
    sys.exit(status)
