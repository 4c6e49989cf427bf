"""The page of one worm, with its pictures and its certificate."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy.orm import Session

from wormery.scripts.output.proof_wording import describe
from wormery.scripts.output.wording import steps_shown
from wormery.scripts.output.worm_facts import SYMMETRY_NAMES, facts_of, same_shape
from wormery.scripts.pictures.style import Style
from wormery.scripts.pictures.worms.portraits import portrait, stored_path
from wormery.scripts.pictures.worms.subjects import PathSubject, Subject
from wormery.scripts.site.writer import Site
from wormery.search.worms.catalogue import Entry
from wormery.search.worms.grid import distance
from wormery.store.database import Database
from wormery.store.worms.queries import read_certificate

THUMBNAIL = Style((256, 256), marks=False)
PORTRAIT = Style((900, 900))
WEBP = {"quality": 72, "method": 2}
LONGEST_AS_SVG = 5000
SMALL_WORM = 500  # steps, up to which the portrait has room to number the decisions
OPENING = 100
FACT_LABELS = {"vertices": "Vertices visited", "radius": "Radius", "head": "Head"}
FACT_LABELS |= {name: name.title() for name in ("symmetry", "kind", "sides", "period", "shift")}
FACT_LABELS |= {name: name for name in ("Pegg", "Gardner", "Chaffin", "Golly")}
FACT_LABELS |= {"mirror": "Mirror image"}


class Figure(NamedTuple):
    file: str
    caption: str


class ProofLink(NamedTuple):
    file: str
    kind: str
    words: str
    places: int  # that a highway moves in a period
    growth: int  # of the blocks in a scale certificate's period


def write_worm(
    site: Site, database: Database, session: Session, worms: Sequence[Entry], place: int
) -> None:
    worm = worms[place]
    subject = portrait(database, session, worm)
    site.picture(f"thumbnails/{worm.rule}.webp", subject.image(THUMBNAIL), **WEBP)
    pictures = [_picture(site, worm, "", subject)]
    if subject.steps > LONGEST_AS_SVG:
        pictures.append(_picture(site, worm, "-uneaten", subject, uneaten=True))
    if subject.steps > SMALL_WORM:
        pictures.append(_picture(site, worm, "-opening", stored_path(session, worm).first(OPENING)))
    facts = facts_of(worm) | ({} if worm.fate == "capped" else {"head": None})
    facts["symmetry"] = SYMMETRY_NAMES.get(worm.symmetry or "")
    site.page(
        f"worms/{worm.rule}.html",
        "worm.html",
        worm=worm,
        pictures=pictures,
        figures=[(label, facts[name]) for name, label in FACT_LABELS.items()],
        twins=same_shape(worm, worms),
        proof=_proof(site, session, worm),
        before=worms[place - 1].rule if place else None,
        after=worms[place + 1].rule if place + 1 < len(worms) else None,
    )


def _picture(site: Site, worm: Entry, view: str, subject: Subject, uneaten: bool = False) -> Figure:
    style = replace(PORTRAIT, uneaten=uneaten)
    if isinstance(subject, PathSubject) and subject.steps <= LONGEST_AS_SVG:
        file = site.text(f"pictures/{worm.rule}{view}.svg", subject.svg(style))
    else:
        file = site.picture(f"pictures/{worm.rule}{view}.webp", subject.image(style), **WEBP)
    whole = worm.fate == "died" and subject.steps == worm.steps
    extent = steps_shown(subject.steps, whole)
    opening = f"The edges left uneaten by {extent}" if uneaten else extent.capitalize()
    colours = (
        "from yellow to blue in time" if subject.keeps_time(style) else "brighter where denser"
    )
    return Figure(file, f"{opening}, {colours}.")


def _proof(site: Site, session: Session, worm: Entry) -> ProofLink | None:
    certificate = read_certificate(session, worm.rule)
    if certificate is None:
        return None
    text = json.dumps(certificate, separators=(",", ":")) + "\n"
    file = site.download(f"certificates/{worm.rule}.json", text)
    places = distance(worm.shift_x or 0, worm.shift_y or 0)
    growth = 2 ** certificate.get("period", 0)
    return ProofLink(file, certificate["kind"], describe(certificate), places, growth)
