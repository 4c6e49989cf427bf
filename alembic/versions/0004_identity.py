"""An identity for each database, and a name for the C2_2 soups that were not Catagolue's."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    table = op.create_table("this_database", sa.Column("uuid", sa.Text, primary_key=True))
    op.bulk_insert(table, [{"uuid": uuid.uuid4().hex}])
    op.execute(
        "UPDATE families SET symmetry = 'C2_2_old'"
        " WHERE symmetry = 'C2_2' AND substr(root, 1, 2) = 'l_'"
    )


def downgrade() -> None:
    raise NotImplementedError("Schema 0003 cannot tell the two kinds of C2_2 soup apart.")
