"""The tables of Life soups. docs/database.md describes each column."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from wormery.store.base import Base

# Sorted by bytes on both databases, whatever the server's locale.
Code = Text().with_variant(Text(collation="C"), "postgresql")

families = Table(
    "families",
    Base.metadata,
    Column("id", Integer, primary_key=True),
    Column("root", Text, nullable=False),
    Column("symmetry", Text, nullable=False),
    Column("rows", Integer, nullable=False),
    Column("cols", Integer, nullable=False),
    Column("density", Double, nullable=False),
    Column("board", Text, nullable=False),
    Column("settled", BigInteger, nullable=False, server_default="0"),
    Column("died", BigInteger, nullable=False, server_default="0"),
    Column("grows", BigInteger, nullable=False, server_default="0"),
    Column("capped", BigInteger, nullable=False, server_default="0"),
    Column("seconds", Double, nullable=False, server_default="0"),
    Column("rule", Text, nullable=False, server_default="B3/S23"),
    Column("method", Integer, nullable=False, server_default="1"),
    Column("kind", Text, nullable=False, server_default="random"),
    UniqueConstraint(
        "root", "symmetry", "rows", "cols", "density", "board", "rule", "kind", name="one_family"
    ),
)


def _of_a_family(name: str, *columns: Column, checked: bool = True) -> Table:
    keys = [ForeignKey("families.id")] if checked else []
    family_id = Column("family_id", Integer, *keys, primary_key=True)
    return Table(name, Base.metadata, family_id, *columns, sqlite_with_rowid=False)


# No foreign key: checking one for each soup would slow the writer, the only process that inserts.
soups = _of_a_family(
    "soups",
    Column("number", BigInteger, primary_key=True),
    Column("seed", Text, nullable=False),
    Column("fate", Text, nullable=False),
    Column("lifespan", BigInteger),
    Column("initial_population", Integer, nullable=False),
    Column("final_population", Integer),
    Column("period", BigInteger),
    Column("census", Text, nullable=False),
    Column("limit_met", Text),
    Column("weight", Integer, nullable=False, server_default="1"),
    checked=False,
)

# `counted` soups are in the totals. `listed` soups are counted and each has a row.
soup_ranges = _of_a_family(
    "soup_ranges",
    Column("kind", Text, primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("stop", BigInteger, nullable=False),
)

census = _of_a_family(
    "census",
    Column("apgcode", Code, primary_key=True),
    Column("name", Text),
    Column("count", BigInteger, nullable=False),
)

samples = _of_a_family(
    "samples",
    Column("number", BigInteger, primary_key=True),
    Column("apgcode", Code, primary_key=True),
    Column("seed", Text, nullable=False),
)
Index("samples_by_object", samples.c.family_id, samples.c.apgcode)

patterns = _of_a_family(
    "collected_patterns",
    Column("number", BigInteger, primary_key=True),
    Column("name", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("rle", Text, nullable=False),
)


def _histogram(name: str, value: str) -> Table:
    count = Column("count", BigInteger, nullable=False)
    return _of_a_family(name, Column(value, BigInteger, primary_key=True), count)


def _ranking(name: str, score: str) -> Table:
    number = Column("number", BigInteger, primary_key=True)
    return _of_a_family(name, number, Column(score, BigInteger, nullable=False))


# Each is keyed by the field of a Tally that it holds.
histograms = {
    "lifespans": _histogram("lifespans", "lifespan"),
    "populations": _histogram("soup_populations", "final_population"),
    "periods": _histogram("soup_periods", "period"),
}
rankings = {
    "longest": _ranking("longest_soups", "lifespan"),
    "dying": _ranking("longest_dying", "lifespan"),
    "largest": _ranking("largest_ashes", "final_population"),
}
