"""Runs the migrations in the transaction that `Database.prepare` has begun."""

from alembic import context

from croupier.office.archive.database import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
