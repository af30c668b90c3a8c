"""Managing accounts. `account_sign_ins` signs them in and out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, delete, select

from woundtrack.core.errors import InputError
from woundtrack.records.access import Actor, Right, Role
from woundtrack.records.account_names import checked_name, name_digest, name_key
from woundtrack.records.account_secrets import password_hash
from woundtrack.records.account_tables import AccountRow, AttemptRow, SetupLinkRow, SignInRow
from woundtrack.records.clinic import Clinic
from woundtrack.records.errors import InvalidError, NotFoundError
from woundtrack.records.transaction import Transaction, audited


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    enabled: bool
    added_at: datetime
    last_signed_in_at: datetime | None


def list_accounts(clinic: Clinic, actor: Actor) -> list[Account]:
    with audited(clinic, actor, "list accounts", Right.ADMINISTER) as tx:
        rows = tx.session.exec(select(AccountRow)).all()
    return sorted(map(_view, rows), key=lambda account: account.name.casefold())


def add_account(clinic: Clinic, actor: Actor, name: str, role: Role, password: str) -> Account:
    """`InvalidError.fields` may hold `name` or `password`."""
    name = checked_name(name)
    hashed = password_hash(password, name)
    with audited(clinic, actor, f"add account {name} as {role}", Right.ADMINISTER) as tx:
        return _view(insert_account(tx, name, role, hashed))


def change_role(clinic: Clinic, actor: Actor, name: str, role: Role) -> None:
    with _changing(clinic, actor, name, f"change role of {name} to {role}") as (_, row):
        row.role = role


def set_enabled(clinic: Clinic, actor: Actor, name: str, enabled: bool) -> None:
    """Disabling signs the account out everywhere."""
    action = f"{'enable' if enabled else 'disable'} account {name}"
    with _changing(clinic, actor, name, action) as (tx, row):
        row.enabled = enabled
        if not enabled:
            end_sign_ins(tx, row)


def set_password(clinic: Clinic, actor: Actor, name: str, password: str) -> None:
    """For one that was forgotten. Signs the account out everywhere, and lifts its throttle."""
    hashed = password_hash(password, checked_name(name))
    with _changing(clinic, actor, name, f"set password of {name}") as (tx, row):
        row.password_hash = hashed
        end_sign_ins(tx, row)
        tx.session.exec(delete(AttemptRow).where(col(AttemptRow.name_digest) == name_digest(name)))


def insert_account(tx: Transaction, name: str, role: Role, hashed: str | None) -> AccountRow:
    if taken := tx.session.get(AccountRow, name_key(name)):
        raise InvalidError({"name": f"This is too like {taken.name}, who has an account."})
    row = AccountRow(
        name_key=name_key(name),
        name=name,
        role=role,
        password_hash=hashed,
        added_by=tx.actor.name,
        added_at=tx.now,
    )
    tx.session.add(row)
    tx.session.flush()
    if has_administrator([row]):
        tx.session.exec(delete(SetupLinkRow))
    return row


def end_sign_ins(tx: Transaction, row: AccountRow) -> None:
    tx.session.exec(delete(SignInRow).where(col(SignInRow.name_key) == row.name_key))


def has_administrator(rows: Sequence[AccountRow]) -> bool:
    """One who can sign in with a password."""
    return any(row.role is Role.ADMINISTRATOR and row.enabled and row.password_hash for row in rows)


@contextmanager
def _changing(
    clinic: Clinic, actor: Actor, name: str, action: str
) -> Iterator[tuple[Transaction, AccountRow]]:
    with audited(clinic, actor, action, Right.ADMINISTER) as tx:
        rows = tx.session.exec(select(AccountRow)).all()
        row = next((row for row in rows if row.name.casefold() == name.casefold()), None)
        if row is None:
            raise NotFoundError("account")
        was_administrator = row.role is Role.ADMINISTRATOR and row.enabled
        yield tx, row
        is_administrator = row.role is Role.ADMINISTRATOR and row.enabled
        if was_administrator and not is_administrator and not has_administrator(rows):
            raise InputError(f"{row.name} is the last administrator. Make another one first.")


def _view(row: AccountRow) -> Account:
    return Account(row.name, row.role, row.enabled, row.added_at, row.last_signed_in_at)
