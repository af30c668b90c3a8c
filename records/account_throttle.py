"""Limits on guessing passwords, counted in the database so that every server shares them."""

from datetime import timedelta
from math import ceil

from sqlmodel import Session, col, delete, or_, select

from woundtrack.core.errors import InputError
from woundtrack.records.account_names import name_digest
from woundtrack.records.account_tables import AttemptRow
from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import new_id

WINDOW = timedelta(minutes=15)
# A name has more tries than one address may use, so that one device cannot lock a person out.
TRIES_A_NAME_AND_ADDRESS, TRIES_A_NAME, TRIES_AN_ADDRESS = 5, 20, 50


class ThrottledError(InputError):
    def __init__(self, wait: timedelta) -> None:
        minutes = max(1, ceil(wait / timedelta(minutes=1)))
        super().__init__(
            f"Too many wrong passwords. Try again in {minutes} minute{'s' * (minutes > 1)}."
        )


def count_attempt(clinic: Clinic, name: str, address: str) -> None:
    """Before the password is checked, so that guesses sent together count each other."""
    now, digest = clinic.clock(), name_digest(name)
    alike = select(AttemptRow).where(
        or_(col(AttemptRow.name_digest) == digest, col(AttemptRow.address) == address)
    )
    with Session(clinic.engine) as session:
        session.exec(delete(AttemptRow).where(col(AttemptRow.at) <= now - WINDOW))
        earlier = session.exec(alike.order_by(col(AttemptRow.at))).all()
        of_name = [one for one in earlier if one.name_digest == digest]
        counts = (
            ([one for one in of_name if one.address == address], TRIES_A_NAME_AND_ADDRESS),
            (of_name, TRIES_A_NAME),
            ([one for one in earlier if one.address == address], TRIES_AN_ADDRESS),
        )
        if used_up := [tries[-limit].at for tries, limit in counts if len(tries) >= limit]:
            raise ThrottledError(max(used_up) + WINDOW - now)
        session.add(AttemptRow(id=new_id(), name_digest=digest, address=address, at=now))
        session.commit()


def forgive_attempts(session: Session, name: str, address: str) -> None:
    session.exec(
        delete(AttemptRow).where(
            col(AttemptRow.name_digest) == name_digest(name), col(AttemptRow.address) == address
        )
    )
