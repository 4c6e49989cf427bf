"""How each proved worm escapes, and each dead worm's symmetry, from the evidence stored.

A row whose evidence is damaged or gone keeps its blanks: the database must still open.
"""

import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import context, op

from wormery.search.worms.packing import Damaged
from wormery.search.worms.paths import unpack
from wormery.search.worms.proofs.certificates import unpack_checked
from wormery.search.worms.proofs.escapes import escape_of
from wormery.search.worms.proofs.verifier import Rejected
from wormery.search.worms.shapes.of_paths import path_shape
from wormery.store.base import unpadded
from wormery.store.worms.checkpoints import find_checkpoint

revision = "0007"
down_revision = "0006"

log = logging.getLogger("wormery.alembic")

ESCAPE = {
    "kind": sa.Text,
    "period": sa.BigInteger,
    "shift_x": sa.BigInteger,
    "shift_y": sa.BigInteger,
    "sides": sa.Integer,
}
ADDED = ESCAPE | {"symmetry": sa.Text}
WORMS = sa.table("worms", *map(sa.column, ["rule", "shape", *ADDED]))

Filled = Iterator[tuple[str, dict[str, Any]]]


def upgrade() -> None:
    connection = op.get_bind()
    _make_way(connection)
    for name, kind in ADDED.items():
        op.add_column("worms", sa.Column(name, kind))
    if _rows(connection, "SELECT rule FROM worms WHERE fate != 'capped' LIMIT 1"):
        log.info("Adding kinds and symmetries to the stored worms. This takes some seconds.")
    for rule, values in [*_escapes(connection), *_symmetries(connection), *_deep(connection)]:
        connection.execute(WORMS.update().where(WORMS.c.rule == rule).values(values))


def _make_way(connection: sa.Connection) -> None:
    """A user who missed these columns may have added some by hand. They are kept."""
    for column in sa.inspect(connection).get_columns("worms"):
        if (name := column["name"]).lower() in ADDED:
            op.execute(f'ALTER TABLE worms RENAME COLUMN "{name}" TO "my_{name}"')
            log.warning("Your column %s of the table worms is now my_%s.", name, name)


def _rows(connection: sa.Connection, sql: str) -> list[Any]:
    return list(connection.execute(sa.text(sql)))


def _escapes(connection: sa.Connection) -> Filled:
    sql = "SELECT rule, packed FROM worms JOIN certificates USING (rule) WHERE fate = 'infinite'"
    for rule, packed in _rows(connection, sql):
        with suppress(Rejected):
            escape = escape_of(unpack_checked(packed, rule))
            yield rule, {name: getattr(escape, name) for name in ESCAPE}


def _symmetries(connection: sa.Connection) -> Filled:
    sql = "SELECT rule, shape, paths.steps, packed FROM worms JOIN paths USING (rule) WHERE whole"
    for rule, digest, steps, packed in _rows(connection, sql):
        with suppress(Damaged):
            headings = unpack(packed, steps)
            if len(headings) and (shape := path_shape(headings)).digest == digest:
                yield rule, {"symmetry": shape.symmetry}


def _deep(connection: sa.Connection) -> Filled:
    sql = "SELECT rule, steps FROM worms WHERE fate = 'died' AND shape IS NULL"
    for rule, stored in _rows(connection, sql):
        steps = unpadded(stored)
        folders = context.config.attributes["backend"].checkpoint_folders(connection)
        if end := find_checkpoint(folders, rule, steps):
            from wormery.search.worms.shapes.of_trees import tree_shape  # Loads Numba.

            shape = tree_shape(end.tree)
            yield rule, {"shape": shape.digest, "symmetry": shape.symmetry}
        else:
            log.warning(
                "Worm %s has no checkpoint at its death, so no shape or symmetry yet. "
                "`wormery search --only %s --max-steps %s` finds them.",
                *(rule, rule, steps),
            )


def downgrade() -> None:
    raise NotImplementedError("Schema 0006 has no shapes for the deep deaths.")
