"""Commands that open the dashboard."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors
from woundtrack.core.errors import InputError

LOOPBACK = "127.0.0.1"
IDLE_MINUTES = 15

commands = typer.Typer()

DataOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="The clinic's folder. Default: woundtrack/clinic in your application data, "
        "which is ~/.local/share on Linux.",
    ),
]
PortOption = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


@commands.command()
def serve(
    data: DataOption = None,
    port: PortOption = 8501,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback it takes TLS.")
    ] = LOOPBACK,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TLS certificate, in PEM format.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's key.")] = None,
    proxy: Annotated[
        str | None, typer.Option(metavar="IP", help="Where your TLS proxy connects from.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="The https:// address that people open.")] = None,
    idle_minutes: Annotated[
        float, typer.Option(min=0.1, max=480, help="Sign people out after this long untouched.")
    ] = IDLE_MINUTES,
) -> None:
    """Open the dashboard."""
    from woundtrack.dashboard.server import run_server
    from woundtrack.dashboard.signin.door import Door
    from woundtrack.dashboard.site import Site
    from woundtrack.records.clinic import open_clinic

    with one_line_errors():
        site = Site(host, port, certificate, key, proxy, url)
        run_server(Door(open_clinic(data), site, timedelta(minutes=idle_minutes)))


@commands.command()
def demo(
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder for the fictional patients.")
    ] = None,
    port: PortOption = 8501,
) -> None:
    """Open the dashboard on fictional patients, in a folder apart from real records."""
    from woundtrack.dashboard.server import run_server
    from woundtrack.dashboard.signin.door import Door
    from woundtrack.dashboard.site import Site
    from woundtrack.records.account_setup import check_open_to_visitors
    from woundtrack.records.clinic import open_clinic
    from woundtrack.records.folder import default_data_dir
    from woundtrack.synthetic.demo import prepare_demo

    folder = data or default_data_dir().with_name("demo")
    with one_line_errors():
        if folder.expanduser().resolve() == default_data_dir().resolve():
            raise InputError(f"{folder} is kept for real records. Give the demo another folder.")
        typer.echo("Preparing the fictional patients...")
        prepare_demo(folder)
        clinic = open_clinic(folder)
        check_open_to_visitors(clinic)
        idle = timedelta(minutes=IDLE_MINUTES)
        run_server(Door(clinic, Site(LOOPBACK, port), idle, is_demo=True))
