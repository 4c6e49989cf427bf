"""Kinds of family, weights, users' patterns, and more totals and records."""

import sqlalchemy as sa
from alembic import op

from wormery.alembic.family_key import extend_family_key

revision = "0006"
down_revision = "0005"

LABELS = ["root", "symmetry", "rows", "cols", "density", "board", "rule"]


def _create(name: str, key: str, /, **others: type[sa.types.TypeEngine]) -> None:
    op.create_table(
        name,
        sa.Column("family_id", sa.Integer, sa.ForeignKey("families.id"), primary_key=True),
        sa.Column(key, sa.BigInteger, primary_key=True),
        *(sa.Column(column, kind, nullable=False) for column, kind in others.items()),
        sqlite_with_rowid=False,
    )


def upgrade() -> None:
    op.add_column("soups", sa.Column("weight", sa.Integer, nullable=False, server_default="1"))
    op.add_column("families", sa.Column("kind", sa.Text, nullable=False, server_default="random"))
    extend_family_key(LABELS, "kind")
    _create("soup_populations", "final_population", count=sa.BigInteger)
    _create("soup_periods", "period", count=sa.BigInteger)
    _create("longest_dying", "number", lifespan=sa.BigInteger)
    _create("largest_ashes", "number", final_population=sa.BigInteger)
    _create("collected_patterns", "number", name=sa.Text, source=sa.Text, rle=sa.Text)


def downgrade() -> None:
    raise NotImplementedError("Schema 0005 has no room for other kinds of family.")
