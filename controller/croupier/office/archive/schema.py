"""The archive's tables. A change here needs a migration, which a test compares with this."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

metadata = MetaData()
Id = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers only an INTEGER by itself
Label = Text().with_variant(Text(collation="C"), "postgresql")  # times too, which sort as text
IS_CREDIT = text("type = 'credit'")  # spelled out, or a query could not use its index

# A journal and all its forks. The office has read it `through` an entry, and once read `furthest`.
lineages = Table(
    "lineages",
    metadata,
    Column("id", Id, primary_key=True),
    Column("table_id", Label, nullable=False, index=True),
    Column("began", Label, nullable=False),
    Column("journal", Label, nullable=False),
    Column("current", Boolean, nullable=False),
    Column("through", BigInteger, nullable=False),
    Column("through_at", Label, nullable=False),
    Column("furthest", BigInteger, nullable=False),
    Column("last_coup_at", Label),
    Column("complete_at", Label),  # by the table's clock, when the office last had all of it
    UniqueConstraint("table_id", "began", name="one_lineage"),
)

# Each time that a table's journal was not the one that the office had been reading.
breaks = Table(
    "breaks",
    metadata,
    Column("id", Id, primary_key=True),
    Column("lineage", Id, ForeignKey("lineages.id"), nullable=False),
    Column("table_id", Label, nullable=False),
    Column("noticed_at", Label, nullable=False),
    Column("cause", Label, nullable=False),
    Column("old_journal", Label, nullable=False),
    Column("new_journal", Label, nullable=False),
    Column("complete_at", Label),  # the old journal's
)

records = Table(
    "records",
    metadata,
    Column("id", Id, primary_key=True),
    Column("lineage", Id, ForeignKey("lineages.id"), nullable=False),
    Column("table_id", Label, nullable=False),
    Column("entry", BigInteger, nullable=False),
    Column("position", Integer, nullable=False),
    Column("at", Label, nullable=False),
    Column("type", Label, nullable=False),
    Column("coup", BigInteger),
    Column("code", Label),  # a result's status, a hold's code or a ruling's name
    Column("dealer", Label),  # for a revision, who dealt the coup
    Column("currency", Label, nullable=False),
    Column("minor_digits", Integer, nullable=False),
    Column("body", Text, nullable=False),
    Column("gap_ms", Integer),  # since the table's last coup, unless play had stopped
    Column("first_at", Label),  # for a revision: when the coup first finished,
    Column("replaces", Text),  # and the body of the revision before
    Column("lost_in", Id, ForeignKey("breaks.id")),
    UniqueConstraint("lineage", "entry", "position", "at", name="one_record"),
    Index("records_by_time", "at"),
    Index("records_by_table", "table_id", "type", "at"),
    Index("records_by_dealer", "dealer", "type", "at"),
    Index("records_by_code", "type", "code", "at"),
    Index("records_by_coup", "lineage", "coup"),
    *(
        Index(name, column, sqlite_where=text(rare), postgresql_where=text(rare))
        for name, column, rare in (
            ("revisions", "first_at", "first_at IS NOT NULL"),
            ("lost_records", "at", "lost_in IS NOT NULL"),
        )
    ),
    Index("credit_in_order", "table_id", "id", sqlite_where=IS_CREDIT, postgresql_where=IS_CREDIT),
)

anchors = Table(
    "anchors",
    metadata,
    Column("id", Id, primary_key=True),
    Column("lineage", Id, ForeignKey("lineages.id"), nullable=False, index=True),
    Column("after", BigInteger, nullable=False),
    Column("entry", BigInteger, nullable=False),
    Column("hash", Label, nullable=False),
    Column("kept_at", Label, nullable=False),
    Column("checked_at", Label, nullable=False),
    Column("lost_in", Id, ForeignKey("breaks.id")),
)

# The days that have totals. Each one's totals are the sum of the records within its bounds.
days = Table(
    "days",
    metadata,
    Column("day", Date, primary_key=True),
    Column("starts", Label, nullable=False),
    Column("ends", Label, nullable=False),
)

FIGURES = (
    "coups", "paced_coups", "paced_ms", "bets", "staked", "returned", "theoretical", "commission",
    "drop", "cash_outs", "credit_adjusted", "holds", "voids", "corrections",
    "win_from_earlier_days", "win_changed_later", "fills", "credits", "chip_win",
)  # fmt: skip

totals = Table(
    "totals",
    metadata,
    Column("day", Date, primary_key=True),
    Column("by", Label, primary_key=True),
    Column("name", Label, primary_key=True),
    Column("currency", Label, primary_key=True),
    Column("minor_digits", Integer, primary_key=True),
    *(Column(figure, BigInteger, nullable=False) for figure in FIGURES),
)

# Each row is an `Alarm`, whose class explains its fields.
alarms = Table(
    "alarms",
    metadata,
    Column("id", Label, primary_key=True),
    Column("subject", Label, nullable=False, index=True),
    Column("raised_at", Label, nullable=False),
    Column("live", Boolean, nullable=False),  # it is open, or the webhook has yet to be told
    Column("body", Text, nullable=False),
    Index("alarms_by_time", "raised_at", "id"),
)

# What the alarms' rules remember, such as a seat's evidence and how far `records` has been read.
alarm_notes = Table(
    "alarm_notes",
    metadata,
    Column("kind", Label, primary_key=True),
    Column("name", Label, primary_key=True),
    Column("noted_at", Label, nullable=False),
    Column("body", Text, nullable=False),
)
