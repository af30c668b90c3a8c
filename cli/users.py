"""Commands that manage accounts, for when nobody can sign in to do it."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from woundtrack.cli.console import one_line_errors, printable
from woundtrack.cli.server import DataOption
from woundtrack.core.errors import InputError

if TYPE_CHECKING:
    from woundtrack.records.access import Actor
    from woundtrack.records.clinic import Clinic

commands = typer.Typer()
user = typer.Typer(help="Add and change accounts.", no_args_is_help=True)
commands.add_typer(user, name="user")

Name = Annotated[str, typer.Argument(help="The name to sign in with, which records show.")]
RoleName = Literal["nurse", "clinician", "researcher", "administrator"]


@user.command()
def add(
    name: Name,
    role: Annotated[RoleName, typer.Option(help="What the account may do.")],
    data: DataOption = None,
) -> None:
    """Add an account. Its password is asked for, or read from standard input."""
    from woundtrack.records.access import Role
    from woundtrack.records.accounts import add_account
    from woundtrack.records.errors import NoClinicError

    with one_line_errors():
        try:
            clinic, actor = _opened(data)
        except NoClinicError as error:
            if role != "administrator":
                raise InputError(f"{error} A new clinic starts with an administrator.") from None
            clinic, actor = _opened(data, create=True)
            typer.echo(f"Made a new clinic in {printable(clinic.data_dir)}.")
        account = add_account(clinic, actor, name, Role(role), _new_password())
    typer.echo(f"Added {account.name} as {account.role}.")


@user.command("list")
def list_(data: DataOption = None) -> None:
    """List the accounts."""
    from woundtrack.records.accounts import list_accounts

    with one_line_errors():
        accounts = list_accounts(*_opened(data))
    width = max((len(account.name) for account in accounts), default=0)
    for account in accounts:
        state = "enabled" if account.enabled else "disabled"
        typer.echo(f"{account.name:{width}}  {account.role:13}  {state}")
    if not accounts:
        typer.echo("There are no accounts yet.")


@user.command()
def role(name: Name, role: RoleName, data: DataOption = None) -> None:
    """Change an account's role."""
    from woundtrack.records.access import Role
    from woundtrack.records.accounts import change_role

    with one_line_errors():
        change_role(*_opened(data), name, Role(role))
    typer.echo(f"The role of {name} is now {role}.")


@user.command()
def password(name: Name, data: DataOption = None) -> None:
    """Set a forgotten password, and sign the account out."""
    from woundtrack.records.accounts import set_password

    with one_line_errors():
        set_password(*_opened(data), name, _new_password())
    typer.echo(f"Set the password of {name}.")


@user.command()
def disable(name: Name, data: DataOption = None) -> None:
    """Stop an account from signing in, and end its open tabs."""
    _set_enabled(data, name, False)


@user.command()
def enable(name: Name, data: DataOption = None) -> None:
    """Let a disabled account sign in again."""
    _set_enabled(data, name, True)


def _set_enabled(data: DataOption, name: str, enabled: bool) -> None:
    from woundtrack.records.accounts import set_enabled

    with one_line_errors():
        set_enabled(*_opened(data), name, enabled)
    typer.echo(f"{'Enabled' if enabled else 'Disabled'} {name}.")


def _opened(data: DataOption, create: bool = False) -> "tuple[Clinic, Actor]":
    from woundtrack.records.access import system_actor
    from woundtrack.records.clinic import open_clinic

    return open_clinic(data, create=create), system_actor()


def _new_password() -> str:
    """Never an option, which other users and the shell's history could read."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")
