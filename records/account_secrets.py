"""Passwords and tokens, and the hashes that are stored in their place."""

import unicodedata
from functools import cache
from hashlib import sha256
from secrets import token_urlsafe
from threading import Semaphore

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from woundtrack.records.account_names import name_key
from woundtrack.records.errors import InvalidError

MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH = 12, 200

_ARGON2 = PasswordHasher()
_AT_ONCE = Semaphore(2)  # Each hash takes 64 MB.
_RUNS = ("01234567890123456789", "abcdefghijklmnopqrstuvwxyz", "qwertyuiopasdfghjklzxcvbnm")


def password_hash(password: str, name: str) -> str:
    """Of a new password, which is refused if it is among the first that anyone would guess."""
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        words = f"A password has {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters."
        raise InvalidError({"password": words})
    if _is_obvious(password, name):
        raise InvalidError({"password": "This password is easy to guess. Try a few odd words."})
    with _AT_ONCE:
        return _ARGON2.hash(_as_on_any_keyboard(password))


def password_matches(stored: str | None, password: str) -> bool:
    """Takes as long with no hash, so that time does not tell which names exist."""
    try:
        with _AT_ONCE:
            return _ARGON2.verify(stored or _decoy(), _as_on_any_keyboard(password))
    except (VerificationError, InvalidHashError):
        return False


def new_token() -> str:
    return token_urlsafe(32)


def token_hash(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def _is_obvious(password: str, name: str) -> bool:
    stem = name_key(password.rstrip("0123456789!"))
    return (
        len(set(password)) < 5
        or any(password.lower() in run for run in _RUNS)
        or any(not stem.replace(name_key(word), "") for word in (name, "password", "woundtrack"))
    )


def _as_on_any_keyboard(password: str) -> str:
    return unicodedata.normalize("NFKC", password)


@cache
def _decoy() -> str:
    return _ARGON2.hash(new_token())
