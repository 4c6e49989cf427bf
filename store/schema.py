"""Recognising wormery's schema, and bringing it up to date."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from wormery.search.errors import BadInput
from wormery.store.backends.base import Backend

MIGRATIONS = Path(__file__).parents[1] / "alembic"
OUR_RUN_COLUMNS = {"uuid", "job", "parameters", "version"}
TABLES_OF_EXTENSIONS = (
    "SELECT relname FROM pg_class JOIN pg_depend ON objid = pg_class.oid"
    " WHERE classid = 'pg_class'::regclass AND deptype = 'e' AND pg_table_is_visible(pg_class.oid)"
)


def revisions() -> list[str]:
    """Oldest first. They are read from the file names, because Alembic is slow to import."""
    return sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9][0-9][0-9][0-9]_*.py"))


def revision_of(connection: Connection, name: str) -> str | None:
    """None for an empty database. Refuses another program's, and a newer release's."""
    inspector = inspect(connection)
    tables = {*inspector.get_table_names(), *inspector.get_view_names()}
    if connection.dialect.name == "postgresql":
        tables -= set(connection.scalars(text(TABLES_OF_EXTENSIONS)))
    revision = None
    if "alembic_version" in tables:
        revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is None and tables <= {"alembic_version"}:
        return None
    columns = inspector.get_columns("runs") if "runs" in tables else []
    if revision is None or OUR_RUN_COLUMNS - {column["name"] for column in columns}:
        raise BadInput(f"{name} is another program's database, not wormery's. Choose another --db.")
    if revision not in revisions():
        raise BadInput(
            f"{name} is from a newer release of wormery (schema {revision!r}). Upgrade wormery."
        )
    return revision


def upgrade(connection: Connection, revision: str = "head", backend: Backend | None = None) -> None:
    """Migrate inside the connection's transaction. Stored worms need `backend`, for checkpoints."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "backend": backend})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
