"""UNWRITTEN."""

import typer

commands = typer.Typer()
