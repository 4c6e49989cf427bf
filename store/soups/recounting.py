"""The totals and rankings that an older release did not keep, from a family's rows."""

from sqlalchemy import Select, delete, func, insert, select
from sqlalchemy.orm import Session

from wormery.search.life.soups.family import Family
from wormery.search.life.soups.tally import RANKED
from wormery.store.soups.coverage import read_coverage
from wormery.store.soups.models import histograms, rankings, soups
from wormery.store.soups.queries import has_ash_figures


def recount_ash(session: Session, family: Family, family_id: int) -> None:
    """If the family lacks them, and every soup has a row."""
    coverage = read_coverage(session, family_id)
    if coverage.listed != coverage.counted or has_ash_figures(session, family):
        return
    column = soups.c
    ended = select(column.family_id).filter_by(family_id=family_id).where(column.lifespan >= 0)

    def histogram(value: str) -> Select:
        totals = ended.add_columns(column[value], func.sum(column.weight))
        return totals.group_by(column.family_id, column[value])

    def ranking(fate: str, score: str) -> Select:
        scores = ended.add_columns(column.number, column[score]).where(column.fate == fate)
        return scores.order_by(column[score].desc(), column.number).limit(RANKED)

    for table, query in [
        (histograms["populations"], histogram("final_population")),
        (histograms["periods"], histogram("period")),
        (rankings["dying"], ranking("died", "lifespan")),
        (rankings["largest"], ranking("settled", "final_population")),
    ]:
        session.execute(delete(table).filter_by(family_id=family_id))
        session.execute(insert(table).from_select(list(table.columns), query))
