"""The worm tables. docs/database.md describes each column."""

from sqlalchemy import BigInteger, ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from wormery.store.base import Base, ExactInteger


class WormRow(Base):
    __tablename__ = "worms"

    rule: Mapped[str] = mapped_column(Text, primary_key=True)
    fate: Mapped[str] = mapped_column(Text)
    steps: Mapped[int | None] = mapped_column(ExactInteger)
    decisions: Mapped[int]
    x: Mapped[int | None] = mapped_column(ExactInteger)
    y: Mapped[int | None] = mapped_column(ExactInteger)
    shape: Mapped[str | None] = mapped_column(Text)
    vertices: Mapped[int | None] = mapped_column(ExactInteger)
    radius: Mapped[int | None] = mapped_column(ExactInteger)
    gardner: Mapped[str | None] = mapped_column(Text)
    reason: Mapped[str | None] = mapped_column(Text)
    proof_tried: Mapped[bool]
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"))
    kind: Mapped[str | None] = mapped_column(Text)
    period: Mapped[int | None] = mapped_column(BigInteger)
    shift_x: Mapped[int | None] = mapped_column(BigInteger)
    shift_y: Mapped[int | None] = mapped_column(BigInteger)
    sides: Mapped[int | None]
    symmetry: Mapped[str | None] = mapped_column(Text)


class DecisionRow(Base):
    __tablename__ = "decisions"

    rule: Mapped[str] = mapped_column(ForeignKey("worms.rule"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    step: Mapped[int] = mapped_column(ExactInteger)
    situation: Mapped[int]
    turn: Mapped[int]


class PathRow(Base):
    __tablename__ = "paths"

    rule: Mapped[str] = mapped_column(ForeignKey("worms.rule"), primary_key=True)
    steps: Mapped[int]
    whole: Mapped[bool]
    packed: Mapped[bytes]


class CertificateRow(Base):
    __tablename__ = "certificates"

    rule: Mapped[str] = mapped_column(ForeignKey("worms.rule"), primary_key=True)
    packed: Mapped[bytes]


class CheckpointRow(Base):
    """`rule` may be a prefix that has split: its branches start from here."""

    __tablename__ = "checkpoints"

    rule: Mapped[str] = mapped_column(Text, primary_key=True)
    steps: Mapped[int] = mapped_column(ExactInteger)
    file: Mapped[str] = mapped_column(Text)
