"""`mtassay ui`: starts Dagster's web UI for a project, with its sensor and schedule."""

import os
import signal
import sys
from pathlib import Path

import click

from mtassay.core.errors import InputError
from pipelines.options import out_option, project_argument, scheduler_option

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 3000
_ANY_PORT = 0


@click.command("ui")
@project_argument
@out_option
@click.option(
    "--port", type=click.IntRange(1, 65535), help=f"[default: {_USUAL_PORT}, or a free one]"
)
@scheduler_option
def command(project: Path, out: Path | None, port: int | None, scheduler: str | None) -> None:
    """Open Dagster's UI on this machine, with the sensors and the schedule running."""
    from mtassay.project.project import open_project
    from pipelines.instance import dagster_home, open_instance

    port = _free_port([port] if port else [_USUAL_PORT, _ANY_PORT])
    opened = open_project(project, out)
    # Creates the instance's tables, which the web server and the daemon would race to do.
    open_instance(opened.out).dispose()
    environment = os.environ | {
        "DAGSTER_HOME": str(dagster_home(opened.out).absolute()),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        "MTASSAY_PROJECT": str(opened.folder),
        "MTASSAY_OUT": str(opened.out.folder),
        "MTASSAY_SCHEDULER": scheduler or "",
    }
    arguments = [
        *(sys.executable, "-W", "ignore:Function `dev_command`", "-m", "dagster", "dev"),
        *("--module-name", "pipelines.definitions"),
        *("--host", _LOOPBACK, "--port", str(port)),
        # Otherwise the sensors write lines every five seconds.
        *("--log-level", "warning"),
    ]
    click.echo(f"The UI will be at http://{_LOOPBACK}:{port} in a moment. Ctrl+C ends it.")
    # Dagster imports from its working directory, where a user's own assets.py would shadow ours.
    opened.out.dagster.mkdir(parents=True, exist_ok=True)
    os.chdir(opened.out.dagster)
    # A script's background job ignores SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execve(sys.executable, arguments, environment)


def _free_port(wanted: list[int]) -> int:
    import socket

    for port in wanted:
        try:
            with socket.create_server((_LOOPBACK, port)) as server:
                return server.getsockname()[1]
        except OSError as error:
            cause = os.strerror(error.errno or 0)
    raise InputError(f"the port {port} cannot be used ({cause}); choose another with --port")
