"""Commands that open the dashboard."""

from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors
from woundtrack.core.errors import InputError

LOOPBACK = "127.0.0.1"

commands = typer.Typer()

DataOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder of records, if not the one in your data folder."),
]
PortOption = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
HostOption = Annotated[str, typer.Option(help="The loopback address to listen on.")]


@commands.command()
def serve(data: DataOption = None, port: PortOption = 8501, host: HostOption = LOOPBACK) -> None:
    """Open the dashboard."""
    from woundtrack.dashboard.server import check_loopback, run_server
    from woundtrack.records.clinic import open_clinic

    with one_line_errors():
        check_loopback(host)
        run_server(open_clinic(data), host, port)


@commands.command()
def demo(data: DataOption = None, port: PortOption = 8501) -> None:
    """Open the dashboard on fictional patients, in a folder apart from real records."""
    from woundtrack.records.clinic import default_data_dir
    from woundtrack.synthetic.demo import prepare_demo

    folder = data or default_data_dir().with_name("demo")
    with one_line_errors():
        if folder.expanduser().resolve() == default_data_dir().resolve():
            raise InputError(f"{folder} is kept for real records. Give the demo another folder.")
        typer.echo("Preparing the fictional patients...")
        prepare_demo(folder)
    serve(folder, port)
