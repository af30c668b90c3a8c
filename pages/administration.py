"""The audit log, accounts, clinic settings, model set and erasure."""

import streamlit as st

from woundtrack.dashboard.administration.accounts import show_accounts
from woundtrack.dashboard.administration.audit_log import show_audit_log
from woundtrack.dashboard.administration.clinic_settings import show_clinic_settings
from woundtrack.dashboard.administration.erasure import show_erasure
from woundtrack.dashboard.administration.model_set import show_model_set
from woundtrack.dashboard.administration.sections import show_open_section

st.title("Administration")
show_open_section(
    {
        "audit": ("Audit log", show_audit_log),
        "accounts": ("Accounts", show_accounts),
        "clinic": ("Clinic settings", show_clinic_settings),
        "models": ("Model set", show_model_set),
        "erase": ("Erase a patient", show_erasure),
    }
)
