"""The first archive."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None
ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
LABEL = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "alarm_notes",
        sa.Column("kind", LABEL, nullable=False),
        sa.Column("name", LABEL, nullable=False),
        sa.Column("noted_at", LABEL, nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "name"),
    )
    op.create_table(
        "alarms",
        sa.Column("id", LABEL, nullable=False),
        sa.Column("subject", LABEL, nullable=False),
        sa.Column("raised_at", LABEL, nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("alarms_by_time", "alarms", ["raised_at", "id"])
    op.create_index(op.f("ix_alarms_subject"), "alarms", ["subject"])
    op.create_table(
        "days",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("starts", LABEL, nullable=False),
        sa.Column("ends", LABEL, nullable=False),
        sa.PrimaryKeyConstraint("day"),
    )
    op.create_table(
        "lineages",
        sa.Column("id", ID, nullable=False),
        sa.Column("table_id", LABEL, nullable=False),
        sa.Column("began", LABEL, nullable=False),
        sa.Column("journal", LABEL, nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        sa.Column("through", sa.BigInteger(), nullable=False),
        sa.Column("through_at", LABEL, nullable=False),
        sa.Column("furthest", sa.BigInteger(), nullable=False),
        sa.Column("last_coup_at", LABEL, nullable=True),
        sa.Column("complete_at", LABEL, nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("table_id", "began", name="one_lineage"),
    )
    op.create_index(op.f("ix_lineages_table_id"), "lineages", ["table_id"])
    op.create_table(
        "totals",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("by", LABEL, nullable=False),
        sa.Column("name", LABEL, nullable=False),
        sa.Column("currency", LABEL, nullable=False),
        sa.Column("minor_digits", sa.Integer(), nullable=False),
        sa.Column("coups", sa.BigInteger(), nullable=False),
        sa.Column("paced_coups", sa.BigInteger(), nullable=False),
        sa.Column("paced_ms", sa.BigInteger(), nullable=False),
        sa.Column("bets", sa.BigInteger(), nullable=False),
        sa.Column("staked", sa.BigInteger(), nullable=False),
        sa.Column("returned", sa.BigInteger(), nullable=False),
        sa.Column("theoretical", sa.BigInteger(), nullable=False),
        sa.Column("commission", sa.BigInteger(), nullable=False),
        sa.Column("drop", sa.BigInteger(), nullable=False),
        sa.Column("cash_outs", sa.BigInteger(), nullable=False),
        sa.Column("credit_adjusted", sa.BigInteger(), nullable=False),
        sa.Column("holds", sa.BigInteger(), nullable=False),
        sa.Column("voids", sa.BigInteger(), nullable=False),
        sa.Column("corrections", sa.BigInteger(), nullable=False),
        sa.Column("win_from_earlier_days", sa.BigInteger(), nullable=False),
        sa.Column("win_changed_later", sa.BigInteger(), nullable=False),
        sa.Column("fills", sa.BigInteger(), nullable=False),
        sa.Column("credits", sa.BigInteger(), nullable=False),
        sa.Column("chip_win", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", "by", "name", "currency", "minor_digits"),
    )
    op.create_table(
        "breaks",
        sa.Column("id", ID, nullable=False),
        sa.Column("lineage", ID, nullable=False),
        sa.Column("table_id", LABEL, nullable=False),
        sa.Column("noticed_at", LABEL, nullable=False),
        sa.Column("cause", LABEL, nullable=False),
        sa.Column("old_journal", LABEL, nullable=False),
        sa.Column("new_journal", LABEL, nullable=False),
        sa.Column("complete_at", LABEL, nullable=True),
        sa.ForeignKeyConstraint(
            ["lineage"],
            ["lineages.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "anchors",
        sa.Column("id", ID, nullable=False),
        sa.Column("lineage", ID, nullable=False),
        sa.Column("after", sa.BigInteger(), nullable=False),
        sa.Column("entry", sa.BigInteger(), nullable=False),
        sa.Column("hash", LABEL, nullable=False),
        sa.Column("kept_at", LABEL, nullable=False),
        sa.Column("checked_at", LABEL, nullable=False),
        sa.Column("lost_in", ID, nullable=True),
        sa.ForeignKeyConstraint(
            ["lineage"],
            ["lineages.id"],
        ),
        sa.ForeignKeyConstraint(
            ["lost_in"],
            ["breaks.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_anchors_lineage"), "anchors", ["lineage"])
    op.create_table(
        "records",
        sa.Column("id", ID, nullable=False),
        sa.Column("lineage", ID, nullable=False),
        sa.Column("table_id", LABEL, nullable=False),
        sa.Column("entry", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("at", LABEL, nullable=False),
        sa.Column("type", LABEL, nullable=False),
        sa.Column("coup", sa.BigInteger(), nullable=True),
        sa.Column("code", LABEL, nullable=True),
        sa.Column("dealer", LABEL, nullable=True),
        sa.Column("currency", LABEL, nullable=False),
        sa.Column("minor_digits", sa.Integer(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("gap_ms", sa.Integer(), nullable=True),
        sa.Column("first_at", LABEL, nullable=True),
        sa.Column("replaces", sa.Text(), nullable=True),
        sa.Column("lost_in", ID, nullable=True),
        sa.ForeignKeyConstraint(
            ["lineage"],
            ["lineages.id"],
        ),
        sa.ForeignKeyConstraint(
            ["lost_in"],
            ["breaks.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("lineage", "entry", "position", "at", name="one_record"),
    )
    op.create_index(
        "credit_in_order",
        "records",
        ["table_id", "id"],
        sqlite_where=sa.text("type = 'credit'"),
        postgresql_where=sa.text("type = 'credit'"),
    )
    op.create_index(
        "lost_records",
        "records",
        ["at"],
        sqlite_where=sa.text("lost_in IS NOT NULL"),
        postgresql_where=sa.text("lost_in IS NOT NULL"),
    )
    op.create_index("records_by_code", "records", ["type", "code", "at"])
    op.create_index("records_by_coup", "records", ["lineage", "coup"])
    op.create_index("records_by_dealer", "records", ["dealer", "type", "at"])
    op.create_index("records_by_table", "records", ["table_id", "type", "at"])
    op.create_index("records_by_time", "records", ["at"])
    op.create_index(
        "revisions",
        "records",
        ["first_at"],
        sqlite_where=sa.text("first_at IS NOT NULL"),
        postgresql_where=sa.text("first_at IS NOT NULL"),
    )
