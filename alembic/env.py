"""Runs the migrations in one transaction, for wormery and for the `alembic` command."""

import sys

from alembic import context
from sqlalchemy import Connection

from wormery.search.errors import WormeryError
from wormery.store.database import connect
from wormery.store.models import METADATA


def migrate(connection: Connection) -> None:
    context.configure(connection, target_metadata=METADATA, render_as_batch=True)
    context.run_migrations()


if "connection" in context.config.attributes:
    migrate(context.config.attributes["connection"])
else:
    try:
        with connect(None, create=True) as database:
            database.revision()  # Refuses another program's database.
            context.config.attributes["backend"] = database.backend
            database.write(lambda session: migrate(session.connection()), migrating=True)
    except WormeryError as error:
        sys.exit(str(error))
