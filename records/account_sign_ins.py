"""Signing in and out. A browser holds a token, whose hash is its sign-in's id."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, select, update

from woundtrack.records.access import Actor, Right, Role
from woundtrack.records.account_names import name_key
from woundtrack.records.account_secrets import (
    new_token,
    password_hash,
    password_matches,
    token_hash,
)
from woundtrack.records.account_tables import AccountRow, SignInRow
from woundtrack.records.account_throttle import count_attempt, forgive_attempts
from woundtrack.records.accounts import end_sign_ins
from woundtrack.records.clinic import Clinic
from woundtrack.records.errors import InvalidError
from woundtrack.records.transaction import Transaction, audited

LONGEST_SIGN_IN = timedelta(hours=16)
"""However busy it is: a long shift, with its handover."""

# What was typed is not logged, since it may be a password in the wrong field.
STRANGER = Actor("(unknown name)", Role.RESEARCHER)


@dataclass(frozen=True)
class SignIn:
    id: str
    actor: Actor
    begun_at: datetime
    ends_at: datetime


class WrongPasswordError(InvalidError):
    def __init__(self) -> None:
        super().__init__({"password": "The name or password is wrong, or the account is disabled."})


def sign_in(clinic: Clinic, name: str, password: str, address: str, idle: timedelta) -> str:
    """Gives the token. `address` is where the request came from."""
    with _proven(clinic, name, password, address, "sign in") as (tx, account):
        return begin_sign_in(tx, account, idle)


def change_password(
    clinic: Clinic, actor: Actor, old: str, new: str, address: str, idle: timedelta
) -> str:
    """Signs the account out everywhere, and gives a new token for the browser that asked."""
    hashed = password_hash(new, actor.name)
    with _proven(clinic, actor.name, old, address, "change password") as (tx, account):
        account.password_hash = hashed
        end_sign_ins(tx, account)
        return begin_sign_in(tx, account, idle)


def begin_sign_in(tx: Transaction, account: AccountRow, idle: timedelta) -> str:
    token = new_token()
    tx.session.exec(delete(SignInRow).where(col(SignInRow.ends_at) <= tx.now))
    tx.session.add(
        SignInRow(
            token_hash=token_hash(token),
            name_key=account.name_key,
            begun_at=tx.now,
            ends_at=tx.now + min(idle, LONGEST_SIGN_IN),
        )
    )
    account.last_signed_in_at = tx.now
    return token


def find_sign_in(clinic: Clinic, sign_in_id: str) -> SignIn | None:
    """With the account's role as it is now. None once it has ended."""
    live = (
        select(SignInRow, AccountRow)
        .join(AccountRow)
        .where(SignInRow.token_hash == sign_in_id, SignInRow.ends_at > clinic.clock())
        .where(col(AccountRow.enabled))
    )
    with clinic.reading() as session:
        found = session.exec(live).first()
    if found is None:
        return None
    row, account = found
    return SignIn(sign_in_id, Actor(account.name, account.role), row.begun_at, row.ends_at)


def keep_signed_in(clinic: Clinic, active: SignIn, idle: timedelta) -> datetime:
    """Starts the idle time again, and gives the new end."""
    now = clinic.clock()
    ends_at = min(now + idle, active.begun_at + LONGEST_SIGN_IN)
    if abs(ends_at - active.ends_at) < idle / 30:  # Not worth a write.
        return active.ends_at
    live = update(SignInRow).where(
        col(SignInRow.token_hash) == active.id, col(SignInRow.ends_at) > now
    )
    with Session(clinic.engine) as session:
        session.exec(live.values(ends_at=ends_at))
        session.commit()
    return ends_at


def sign_out(clinic: Clinic, leaving: SignIn) -> None:
    with audited(clinic, leaving.actor, "sign out", Right.OWN_WORK) as tx:
        tx.session.exec(delete(SignInRow).where(col(SignInRow.token_hash) == leaving.id))


@contextmanager
def _proven(
    clinic: Clinic, name: str, password: str, address: str, action: str
) -> Iterator[tuple[Transaction, AccountRow]]:
    count_attempt(clinic, name, address)
    with clinic.reading() as session:
        seen = session.get(AccountRow, name_key(name)) if name.isprintable() else None
    actor = Actor(seen.name, seen.role) if seen else STRANGER
    # Hashing is slow, so it holds no lock, and the account is read again after it.
    matches = password_matches(seen.password_hash if seen else None, password)
    if not (seen and seen.enabled and matches):
        with audited(clinic, actor, f"fail to {action}", Right.OWN_WORK):
            pass
        raise WrongPasswordError
    with audited(clinic, actor, action, Right.OWN_WORK) as tx:
        account = tx.session.get_one(AccountRow, seen.name_key)
        if not account.enabled or account.password_hash != seen.password_hash:
            raise WrongPasswordError
        forgive_attempts(tx.session, name, address)
        yield tx, account
