"""The two ways in that need no account: the first administrator's link, and the demo."""

from datetime import timedelta

from sqlmodel import Session, col, or_, select

from woundtrack.core.errors import InputError
from woundtrack.records.access import Actor, Right, Role
from woundtrack.records.account_names import checked_name, name_key
from woundtrack.records.account_secrets import new_token, password_hash, token_hash
from woundtrack.records.account_sign_ins import begin_sign_in
from woundtrack.records.account_tables import AccountRow, SetupLinkRow
from woundtrack.records.accounts import has_administrator, insert_account
from woundtrack.records.clinic import Clinic
from woundtrack.records.transaction import audited

DEMO_VISITOR = Actor("Demo visitor", Role.ADMINISTRATOR)


class SpentLinkError(InputError):
    def __init__(self) -> None:
        super().__init__("This link has been used, or the server has printed a newer one.")


def lacks_administrator(clinic: Clinic) -> bool:
    with clinic.reading() as session:
        return not has_administrator(session.exec(select(AccountRow)).all())


def new_setup_token(clinic: Clinic, actor: Actor) -> str | None:
    """Replaces any earlier one. None if the clinic has an administrator."""
    if not lacks_administrator(clinic):
        return None
    token = new_token()
    with audited(clinic, actor, "print setup link", Right.ADMINISTER) as tx:
        tx.session.merge(SetupLinkRow(token_hash=token_hash(token)))
    return token


def check_setup_token(clinic: Clinic, token: str) -> None:
    with clinic.reading() as session:
        _check_link(session, token)


def add_first_administrator(
    clinic: Clinic, token: str, name: str, password: str, idle: timedelta
) -> str:
    """Spends the link's token, and gives one that is signed in."""
    check_setup_token(clinic, token)
    actor = Actor(checked_name(name), Role.ADMINISTRATOR)
    hashed = password_hash(password, actor.name)
    with audited(clinic, actor, "become first administrator", Right.ADMINISTER) as tx:
        _check_link(tx.session, token)
        return begin_sign_in(tx, insert_account(tx, actor.name, actor.role, hashed), idle)


def check_open_to_visitors(clinic: Clinic) -> None:
    """A demo whose accounts are more than a visitor's trial may have taken real records."""
    is_in_use = or_(
        col(AccountRow.added_by) != DEMO_VISITOR.name,
        col(AccountRow.last_signed_in_at).is_not(None),
    )
    guarded = select(AccountRow).where(col(AccountRow.password_hash).is_not(None), is_in_use)
    with clinic.reading() as session:
        if session.exec(guarded).first():
            raise InputError(
                f"{clinic.data_dir} has accounts of its own, so it may hold real records. "
                "Open it with `woundtrack serve`, and give the demo another folder."
            )


def enter_demo(clinic: Clinic, idle: timedelta) -> str:
    """Gives a token. Only for a clinic that is known to be the demo."""
    check_open_to_visitors(clinic)
    with audited(clinic, DEMO_VISITOR, "sign in", Right.OWN_WORK) as tx:
        account = tx.session.get(AccountRow, name_key(DEMO_VISITOR.name)) or insert_account(
            tx, DEMO_VISITOR.name, DEMO_VISITOR.role, None
        )
        # The last visitor may have tried the Administration page on this account.
        account.role, account.enabled = DEMO_VISITOR.role, True
        return begin_sign_in(tx, account, idle)


def _check_link(session: Session, token: str) -> None:
    link = session.get(SetupLinkRow, 1)
    is_ours = link is not None and link.token_hash == token_hash(token)
    if not is_ours or has_administrator(session.exec(select(AccountRow)).all()):
        raise SpentLinkError
