"""Each family's rule and method, and the limit that a capped soup met."""

import sqlalchemy as sa
from alembic import op

from wormery.alembic.family_key import extend_family_key

revision = "0005"
down_revision = "0004"

LABELS = ["root", "symmetry", "rows", "cols", "density", "board"]


def upgrade() -> None:
    op.add_column("soups", sa.Column("limit_met", sa.Text))
    op.add_column("families", sa.Column("rule", sa.Text, nullable=False, server_default="B3/S23"))
    op.add_column("families", sa.Column("method", sa.Integer, nullable=False, server_default="1"))
    extend_family_key(LABELS, "rule")


def downgrade() -> None:
    raise NotImplementedError("Schema 0004 has no room for other rules.")
