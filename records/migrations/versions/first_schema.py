"""The first release's tables."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = None


def upgrade() -> None:
    _create_records()
    _create_totals()
    _create_accounts()
    _create_ratings()
    _create_audit()


def _create_records() -> None:
    op.create_table(
        "patient",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("void_reason", sa.String()),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("ended_on", sa.Date()),
        sa.Column("record_key", sa.String(), index=True, unique=True),
        sa.Column("name_key", sa.String(), nullable=False, index=True),
        sa.Column("born_on", sa.Date(), nullable=False, index=True),
        sa.Column("ward", sa.String(), nullable=False, index=True),
        sa.Column("search_text", sa.String(), nullable=False),
        sa.Index("ix_patient_search", "search_text", "id"),
    )
    op.create_table(
        "wound",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("void_reason", sa.String()),
        sa.Column(
            "patient_id", sa.String(), sa.ForeignKey("patient.id"), nullable=False, index=True
        ),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("added_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("opened_on", sa.Date(), nullable=False),
        sa.Column("ended_on", sa.Date()),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
        sa.Column("reopened_on", sa.Date()),
        sa.Column("merged_into", sa.String(), sa.ForeignKey("wound.id")),
        sa.Column("split_from", sa.String(), sa.ForeignKey("wound.id")),
        sa.Column("stagings", sa.Text(), nullable=False),
    )
    op.create_table(
        "visit",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("void_reason", sa.String()),
        sa.Column("wound_id", sa.String(), sa.ForeignKey("wound.id"), nullable=False, index=True),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("new_baseline", sa.Boolean(), nullable=False),
        sa.Column("begun_by", sa.String(), nullable=False),
        sa.Column("begun_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("confirmed_by", sa.String()),
        sa.Column("confirmed_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "photo",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("void_reason", sa.String()),
        sa.Column("visit_id", sa.String(), sa.ForeignKey("visit.id"), nullable=False, index=True),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("displaced_from", sa.String()),
        sa.Column("size", sa.Text(), nullable=False),
        sa.Column("taken_on", sa.Date()),
        sa.Column("added_by", sa.String(), nullable=False),
        sa.Column("added_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("original_file", sa.String(), nullable=False, index=True),
        sa.Column("display_file", sa.String(), nullable=False, index=True),
        sa.Column("thumbnail_file", sa.String(), nullable=False, index=True),
    )
    op.create_table(
        "revision",
        sa.Column("photo_id", sa.String(), sa.ForeignKey("photo.id"), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("result", sa.Text(), nullable=False),
        sa.Column("labels_file", sa.String(), nullable=False, index=True),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("saved_by", sa.String(), nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "change",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("subject_id", sa.String(), nullable=False, index=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("saved_by", sa.String(), nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("snapshot", sa.Text(), nullable=False),
    )
    op.create_table(
        "inbox",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("taken_at", sa.Text(), nullable=False),
        sa.Column("day", sa.Date()),
        sa.Column("size", sa.Text(), nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.Column("added_by", sa.String(), nullable=False),
        sa.Column("original_file", sa.String(), nullable=False, index=True, unique=True),
        sa.Column("display_file", sa.String(), nullable=False),
        sa.Column("thumbnail_file", sa.String(), nullable=False),
        sa.Column("labels_file", sa.String(), nullable=False),
    )
    op.create_table(
        "draft",
        sa.Column("actor", sa.String(), primary_key=True),
        sa.Column("key", sa.String(), primary_key=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("is_json", sa.Boolean(), nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "settings",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("settings", sa.Text(), nullable=False),
    )
    op.create_table(
        "discarded",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("checksum", sa.String(), nullable=False),
    )


def _create_totals() -> None:
    op.create_table(
        "summary",
        sa.Column("wound_id", sa.String(), sa.ForeignKey("wound.id"), primary_key=True),
        sa.Column(
            "patient_id", sa.String(), sa.ForeignKey("patient.id"), nullable=False, index=True
        ),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("awaiting", sa.Boolean(), nullable=False),
        sa.Column("due_on", sa.Date(), nullable=False, index=True),
        sa.Column("last_seen_on", sa.Date(), index=True),
        sa.Column("ward", sa.String(), nullable=False),
        sa.Column("wound_type", sa.String(), nullable=False),
        sa.Column("glance", sa.Text(), nullable=False),
        sa.Column("stale", sa.Boolean(), nullable=False),
        sa.Index("ix_summary_awaiting", "awaiting", "rank", "due_on", "wound_id"),
        sa.Index("ix_summary_order", "rank", "due_on", "wound_id"),
        sa.Index(
            "ix_summary_type",
            "wound_type",
            "rank",
            "due_on",
            "wound_id",
            "awaiting",
            "last_seen_on",
            "ward",
        ),
        sa.Index(
            "ix_summary_ward",
            "ward",
            "rank",
            "due_on",
            "wound_id",
            "awaiting",
            "last_seen_on",
            "wound_type",
        ),
    )
    op.create_table(
        "outcome",
        sa.Column("patient_id", sa.String(), sa.ForeignKey("patient.id"), primary_key=True),
        sa.Column("episodes", sa.Text(), nullable=False),
    )
    op.create_table(
        "correction",
        sa.Column("patient_id", sa.String(), sa.ForeignKey("patient.id"), primary_key=True),
        sa.Column("model_version", sa.String(), primary_key=True),
        sa.Column("wound_type", sa.String(), primary_key=True),
        sa.Column("month", sa.Date(), primary_key=True),
        sa.Column("photos", sa.Integer(), nullable=False),
        sa.Column("edited", sa.Integer(), nullable=False),
        sa.Column("area_pct", sa.Float(), nullable=False),
        sa.Column("enlarged", sa.Integer(), nullable=False),
        sa.Column("reduced", sa.Integer(), nullable=False),
        sa.Column("tissue_compared", sa.Integer(), nullable=False),
        sa.Column("granulation_points", sa.Float(), nullable=False),
        sa.Column("slough_points", sa.Float(), nullable=False),
        sa.Column("eschar_points", sa.Float(), nullable=False),
    )


def _create_accounts() -> None:
    op.create_table(
        "account",
        sa.Column("name_key", sa.String(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("password_hash", sa.String()),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("added_by", sa.String(), nullable=False),
        sa.Column("added_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_signed_in_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "sign_in",
        sa.Column("token_hash", sa.String(), primary_key=True),
        sa.Column(
            "name_key", sa.String(), sa.ForeignKey("account.name_key"), nullable=False, index=True
        ),
        sa.Column("begun_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "attempt",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("name_digest", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "setup_link",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("token_hash", sa.String(), nullable=False),
    )


def _create_ratings() -> None:
    op.create_table(
        "rating_round",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("dataset", sa.String(), nullable=False),
        sa.Column("checksums", sa.Text(), nullable=False),
        sa.Column("model_version", sa.String()),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("opened_by", sa.String(), nullable=False),
        sa.Column("opened_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "rating",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "round_id", sa.String(), sa.ForeignKey("rating_round.id"), nullable=False, index=True
        ),
        sa.Column("photo_name", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("size", sa.Text(), nullable=False),
        sa.Column("box", sa.Text(), nullable=False),
        sa.Column("labels_file", sa.String(), nullable=False, index=True),
        sa.Column("saved_by", sa.String(), nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "rating_seen",
        sa.Column("round_id", sa.String(), sa.ForeignKey("rating_round.id"), primary_key=True),
        sa.Column("actor", sa.String(), primary_key=True),
        sa.Column("photo_name", sa.String(), primary_key=True),
    )


def _create_audit() -> None:
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("actor", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("patient_id", sa.String()),
        sa.Column("subject_id", sa.String()),
        sa.Index("ix_audit_actor", "actor", "at"),
        sa.Index("ix_audit_patient_id", "patient_id", "at"),
    )
    _make_audit_append_only()


def _make_audit_append_only() -> None:
    words = "'the audit log is append-only'"
    if op.get_bind().dialect.name == "sqlite":
        for name, when in {
            "update": "UPDATE ON audit",
            "delete": "DELETE ON audit",
            # INSERT OR REPLACE deletes without firing the trigger above.
            "replace": "INSERT ON audit WHEN EXISTS (SELECT 1 FROM audit WHERE id = NEW.id)",
        }.items():
            op.execute(
                f"CREATE TRIGGER audit_no_{name} BEFORE {when} "
                f"BEGIN SELECT RAISE(ABORT, {words}); END"
            )
    else:
        op.execute(
            "CREATE OR REPLACE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {words}; END $$"
        )
        op.execute(
            "CREATE TRIGGER audit_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON audit "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_audit_change()"
        )
