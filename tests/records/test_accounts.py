from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from argon2 import PasswordHasher
from sqlmodel import Session, select

from tests.records.builders import ADMINISTRATOR, NURSE
from woundtrack.core.errors import InputError
from woundtrack.records import account_secrets, account_setup, accounts
from woundtrack.records.access import Actor, Role, system_actor
from woundtrack.records.account_secrets import token_hash
from woundtrack.records.account_sign_ins import (
    WrongPasswordError,
    change_password,
    find_sign_in,
    keep_signed_in,
    sign_in,
    sign_out,
)
from woundtrack.records.account_throttle import ThrottledError
from woundtrack.records.errors import InvalidError, NotAllowedError
from woundtrack.records.schema import METADATA
from woundtrack.records.tables import AuditRow

ANA, PASSWORD, OTHER = Actor("Ana Corneli", Role.NURSE), "three odd words", "four odder words"
IDLE = timedelta(minutes=15)


@pytest.fixture(autouse=True)
def ana(clinic, monkeypatch):
    monkeypatch.setattr(account_secrets, "_ARGON2", PasswordHasher(1, 8, 1))
    account_secrets._decoy.cache_clear()
    accounts.add_account(clinic, ADMINISTRATOR, ANA.name, ANA.role, PASSWORD)


def enter(clinic, name=ANA.name, password=PASSWORD, address="ward"):
    return token_hash(sign_in(clinic, name, password, address, IDLE))


def guess(clinic, name=ANA.name, address="ward"):
    with pytest.raises(InputError) as refusal:
        enter(clinic, name, "a wrong guess", address)
    return refusal.type


def test_it_is_audited_and_stores_nothing_that_was_typed(clinic):
    token = sign_in(clinic, " ana corneli", PASSWORD, "ward", IDLE)
    assert guess(clinic) is guess(clinic, PASSWORD) is guess(clinic, "\0") is WrongPasswordError
    with Session(clinic.engine) as session:
        stored = str([session.execute(table.select()).all() for table in METADATA.sorted_tables])
    assert "$argon2id$" in stored
    assert not [secret for secret in (token, PASSWORD, "a wrong guess") if secret in stored]
    sign_out(clinic, find_sign_in(clinic, token_hash(token)))
    assert find_sign_in(clinic, token_hash(token)) is None
    with Session(clinic.engine) as session:
        trail = session.exec(select(AuditRow.actor, AuditRow.action).order_by(AuditRow.id)).all()
    assert trail[-5:] == [
        (ANA.name, "sign in"),
        (ANA.name, "fail to sign in"),
        *[("(unknown name)", "fail to sign in")] * 2,
        (ANA.name, "sign out"),
    ]


@pytest.mark.parametrize(
    "name",
    [
        *("ANA  CORNELI", "ana.corneli", "Aná Corneli", "Ana C0rne1i", "Ana Comeli", "Ana CorneIi"),
        *("\u0410na Corneli", "Ana\u200b Corneli", system_actor().name, "", "x" * 51, "<b>Bo</b>"),
    ],
)
def test_a_name_that_could_pass_for_another_is_refused(clinic, name):
    with pytest.raises(InvalidError) as refusal:
        accounts.add_account(clinic, ADMINISTRATOR, name, Role.NURSE, PASSWORD)
    assert refusal.value.fields.keys() == {"name"}


@pytest.mark.parametrize(
    "password",
    ["too short", "a" * 20, "123456789012", "Password1234!", "AnaCorneli2026", "ab" * 200],
)
def test_an_obvious_password_is_refused(clinic, password):
    with pytest.raises(InvalidError) as refusal:
        accounts.set_password(clinic, ADMINISTRATOR, ANA.name, password)
    assert refusal.value.fields.keys() == {"password"}


def test_names_and_passwords_work_from_any_keyboard(clinic):
    accounts.add_account(clinic, ADMINISTRATOR, "Søren O’Néill", Role.NURSE, "caf\u00e9 and cake")
    signed_in = enter(clinic, "soren o'neill", "cafe\u0301 and cake")
    assert find_sign_in(clinic, signed_in).actor.name == "Søren O’Néill"


def test_it_ends_when_idle_and_after_a_long_shift(clinic):
    idle, busy, minutes = enter(clinic), enter(clinic), 0
    while active := find_sign_in(clinic, busy):
        assert bool(find_sign_in(clinic, idle)) == (minutes < 15)
        keep_signed_in(clinic, active, IDLE)
        clinic.clock.now += timedelta(minutes=14)
        minutes += 14
    assert 16 * 60 <= minutes < 16 * 60 + 14


@pytest.mark.parametrize("name", [ANA.name, "Nobody"])
def test_guesses_sent_together_are_throttled_whether_or_not_the_name_exists(clinic, name):
    with ThreadPoolExecutor(8) as pool:
        refusals = list(pool.map(lambda _: guess(clinic, name), range(8)))
    assert (refusals.count(WrongPasswordError), refusals.count(ThrottledError)) == (5, 3)
    with pytest.raises(ThrottledError, match="15 minutes"):
        enter(clinic, name)
    enter(clinic, address="another ward")
    clinic.clock.now += timedelta(minutes=15)
    assert guess(clinic, name) is WrongPasswordError


def test_many_addresses_or_many_names_are_throttled_too(clinic):
    assert [guess(clinic, address=str(n)) for n in range(21)].index(ThrottledError) == 20
    accounts.set_password(clinic, ADMINISTRATOR, ANA.name, OTHER)
    enter(clinic, password=OTHER)
    assert [guess(clinic, f"Name {n}") for n in range(51)].index(ThrottledError) == 50


def test_changes_reach_those_signed_in(clinic):
    first = enter(clinic)
    accounts.change_role(clinic, ADMINISTRATOR, ANA.name, Role.RESEARCHER)
    assert find_sign_in(clinic, first).actor.role is Role.RESEARCHER
    accounts.set_enabled(clinic, ADMINISTRATOR, ANA.name, False)
    with pytest.raises(WrongPasswordError):
        enter(clinic)
    accounts.set_enabled(clinic, ADMINISTRATOR, ANA.name, True)
    second = enter(clinic)
    with pytest.raises(WrongPasswordError):
        change_password(clinic, ANA, OTHER, OTHER, "ward", IDLE)
    third = token_hash(change_password(clinic, ANA, PASSWORD, OTHER, "ward", IDLE))
    assert [bool(find_sign_in(clinic, one)) for one in (first, second, third)] == [0, 0, 1]
    accounts.set_password(clinic, ADMINISTRATOR, ANA.name, PASSWORD)
    assert find_sign_in(clinic, third) is None


def test_only_an_administrator_manages_accounts(clinic):
    for call, *arguments in (
        (accounts.list_accounts,),
        (account_setup.new_setup_token,),
        (accounts.add_account, "Bo", Role.NURSE, PASSWORD),
        (accounts.change_role, ANA.name, Role.ADMINISTRATOR),
        (accounts.set_enabled, ANA.name, False),
        (accounts.set_password, ANA.name, OTHER),
    ):
        with pytest.raises(NotAllowedError):
            call(clinic, NURSE, *arguments)


def test_one_administrator_always_remains(clinic):
    def disable(name):
        with suppress(InputError):
            accounts.set_enabled(clinic, ADMINISTRATOR, name, False)

    accounts.change_role(clinic, ADMINISTRATOR, ANA.name, Role.ADMINISTRATOR)
    accounts.add_account(clinic, ADMINISTRATOR, "Bo", Role.ADMINISTRATOR, PASSWORD)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(disable, (ANA.name, "Bo")))
    (last,) = (one for one in accounts.list_accounts(clinic, ADMINISTRATOR) if one.enabled)
    with pytest.raises(InputError, match="last administrator"):
        accounts.change_role(clinic, ADMINISTRATOR, last.name, Role.NURSE)


def test_only_the_newest_link_makes_an_administrator_and_only_once(clinic):
    older, newest = (account_setup.new_setup_token(clinic, ADMINISTRATOR) for _ in range(2))
    for token in ("", older):
        with pytest.raises(account_setup.SpentLinkError):
            account_setup.add_first_administrator(clinic, token, "Bo", PASSWORD, IDLE)
    token = account_setup.add_first_administrator(clinic, newest, "Bo", PASSWORD, IDLE)
    assert find_sign_in(clinic, token_hash(token)).actor == Actor("Bo", Role.ADMINISTRATOR)
    with pytest.raises(account_setup.SpentLinkError):
        account_setup.add_first_administrator(clinic, newest, "Cy", PASSWORD, IDLE)
    assert account_setup.new_setup_token(clinic, ADMINISTRATOR) is None


def test_no_visitor_enters_a_clinic_that_has_accounts(clinic):
    with pytest.raises(InputError, match="accounts of its own"):
        account_setup.enter_demo(clinic, IDLE)
