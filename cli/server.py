"""Commands that open the dashboard."""

from typing import Annotated

import typer

commands = typer.Typer()

PortOption = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


@commands.command()
def serve(port: PortOption = 8501) -> None:
    """Open the dashboard."""
    from woundtrack.dashboard.server import run_server

    run_server(port)
