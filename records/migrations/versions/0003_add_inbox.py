"""Add the inbox and outcomes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "inbox",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("taken_at", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=True),
        sa.Column("size", sa.Text(), nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.Column("added_by", sa.String(), nullable=False),
        sa.Column("original_file", sa.String(), nullable=False, index=True, unique=True),
        sa.Column("display_file", sa.String(), nullable=False),
        sa.Column("thumbnail_file", sa.String(), nullable=False),
        sa.Column("labels_file", sa.String(), nullable=False),
    )
    op.create_table(
        "outcome",
        sa.Column(
            "patient_id",
            sa.String(),
            sa.ForeignKey("patient.id"),
            primary_key=True,
        ),
        sa.Column("episodes", sa.Text(), nullable=False),
    )
    op.create_table(
        "correction",
        sa.Column(
            "patient_id",
            sa.String(),
            sa.ForeignKey("patient.id"),
            primary_key=True,
        ),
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
