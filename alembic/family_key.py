"""Adding a column to those that tell families apart. Migrations share it, so keep what it does."""

import sqlalchemy as sa
from alembic import op


def extend_family_key(labels: list[str], added: str) -> None:
    if op.get_bind().dialect.name == "sqlite":
        ending = ", ".join(labels[-2:])
        _rebuild_families(op.get_bind(), f"{ending})", f"{ending}, {added})")
    else:
        op.drop_constraint("one_family", "families")
        op.create_unique_constraint("one_family", "families", [*labels, added])


def _rebuild_families(connection: sa.Connection, old: str, new: str) -> None:
    """SQLite cannot alter a constraint. Renaming a new table, as Alembic would, fails if a view
    reads the old one. This keeps a user's views, and columns, indexes and triggers.
    """
    run = connection.exec_driver_sql
    definitions = "SELECT sql FROM sqlite_master WHERE tbl_name = 'families' AND sql IS NOT NULL"
    table, *others = run(f"{definitions} ORDER BY type != 'table'").scalars().all()
    columns = ", ".join(
        run("SELECT printf('\"%w\"', name) FROM pragma_table_info('families')").scalars()
    )
    run(f"CREATE TEMP TABLE old_families AS SELECT {columns} FROM families")
    run("DROP TABLE families")
    run(table.replace(old, new))
    run(f"INSERT INTO families ({columns}) SELECT * FROM old_families")
    run("DROP TABLE old_families")
    for definition in others:
        run(definition)
