"""Mark the summaries that new settings have yet to reach."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "summary", sa.Column("stale", sa.Boolean(), nullable=False, server_default=sa.false())
    )
