"""Adding accounts, and changing their role, password and whether they can sign in."""

from collections.abc import Callable
from html import escape

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard.administration.acting import went_through
from woundtrack.dashboard.forms.tasks import FORM_WIDTH
from woundtrack.dashboard.markup import table
from woundtrack.dashboard.session import actor, clinic, once_a_view, view_state
from woundtrack.records import accounts
from woundtrack.records.access import Role
from woundtrack.records.account_secrets import MIN_PASSWORD_LENGTH
from woundtrack.records.accounts import Account
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import new_id

_FORMS = "account-forms"


def show_accounts() -> None:
    everyone = accounts.list_accounts(clinic(), actor())
    with st.container(width=FORM_WIDTH):
        st.html(table(("Name", "Role", "Last signed in"), map(_cells, everyone), "wt-accounts"))
        st.header("Change an account")
        by_name = {account.name: account for account in everyone}
        if name := st.selectbox("Account", list(by_name), None, placeholder="", key="changing"):
            _ask_changes(by_name[name])
        st.header("Add an account")
        _ask_new_account()


def _cells(account: Account) -> list[str]:
    tag = "" if account.enabled else ' <span class="wt-tag">Disabled</span>'
    at = account.last_signed_in_at and clinic().local(account.last_signed_in_at)
    last = f"{format_day(at)}, {at:%H:%M}" if at else "Never"
    return [escape(account.name) + tag, account.role.label, last]


def _ask_new_account() -> None:
    with st.form(_key("new-account"), border=False):
        name = st.text_input("Name", autocomplete="off", help="For signing in, and in the log.")
        role = _ask_role("Role", Role.NURSE)
        password = _ask_password("Password")
        if st.form_submit_button("Add account", type="primary"):
            _do(
                lambda: accounts.add_account(clinic(), actor(), name, role, password()),
                "Account added.",
            )


def _ask_changes(account: Account) -> None:
    name, enabled = account.name, account.enabled
    with st.form(_key(f"role/{name}"), border=False):
        role = _ask_role("Their role", account.role)
        if st.form_submit_button("Change role"):
            _do(lambda: accounts.change_role(clinic(), actor(), name, role), "Role changed.")
    with st.form(_key(f"password/{name}"), border=False):
        password = _ask_password("New password")
        if st.form_submit_button("Set password"):
            _do(lambda: accounts.set_password(clinic(), actor(), name, password()), "Password set.")
    verb = "disable" if enabled else "enable"
    if st.button(f"{verb.title()} account", key=_key(f"{verb}/{name}")):
        _do(lambda: accounts.set_enabled(clinic(), actor(), name, not enabled), f"Account {verb}d.")
    st.caption("Setting a password or disabling an account signs it out everywhere.")


def _ask_role(label: str, start: Role) -> Role:
    roles = list(Role)
    return st.radio(label, roles, roles.index(start), lambda role: role.label, horizontal=True)


def _ask_password(label: str) -> Callable[[], str]:
    hint = f"At least {MIN_PASSWORD_LENGTH} characters"
    with st.grid(2):
        first, second = (
            st.text_input(words, type="password", autocomplete="new-password", placeholder=hint)
            for words in (label, f"{label} again")
        )

    def typed_twice() -> str:
        if first != second:
            raise InvalidError({"password": "The two passwords differ."})
        return first

    return typed_twice


def _key(form: str) -> str:
    return f"{form}/{once_a_view(_FORMS, new_id)}"


def _do(change: Callable[[], object], news: str) -> None:
    if went_through(change, news):
        del view_state()[_FORMS]  # New keys empty the forms, and drop the passwords typed.
        st.rerun()
