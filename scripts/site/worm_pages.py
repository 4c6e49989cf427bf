"""The page of one worm, with its pictures and its certificate."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy.orm import Session

from wormery.scripts.pictures.captions import counted
from wormery.scripts.pictures.portraits import portrait, stored_path
from wormery.scripts.pictures.style import Style
from wormery.scripts.pictures.subjects import PathSubject, Subject
from wormery.scripts.site.writer import Site
from wormery.search.worms import notation
from wormery.search.worms.catalogue import Entry
from wormery.search.worms.numbering import chaffin
from wormery.search.worms.proofs.words import describe
from wormery.search.worms.rules import Rule
from wormery.store.database import Database
from wormery.store.worms import read_certificate

THUMBNAIL = Style((256, 256), marks=False)
PORTRAIT = Style((900, 900))
WEBP = {"quality": 72, "method": 2}
LONGEST_AS_SVG = 5000
SMALL_WORM = 500  # steps, up to which the portrait has room to number the decisions
OPENING = 100


class Picture(NamedTuple):
    file: str
    caption: str


class Proof(NamedTuple):
    file: str
    kind: str
    words: str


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
    site.page(
        f"worms/{worm.rule}.html",
        "worm.html",
        worm=worm,
        pictures=pictures,
        figures=list(_figures(worm)),
        twins=[o.rule for o in worms if worm.shape and o.shape == worm.shape and o is not worm],
        proof=_proof(site, session, worm),
        before=worms[place - 1].rule if place else None,
        after=worms[place + 1].rule if place + 1 < len(worms) else None,
    )


def _picture(
    site: Site, worm: Entry, view: str, subject: Subject, uneaten: bool = False
) -> Picture:
    style = replace(PORTRAIT, uneaten=uneaten)
    if isinstance(subject, PathSubject) and subject.steps <= LONGEST_AS_SVG:
        file = site.text(f"pictures/{worm.rule}{view}.svg", subject.svg(style))
    else:
        file = site.picture(f"pictures/{worm.rule}{view}.webp", subject.image(style), **WEBP)
    whole = worm.fate == "died" and subject.steps == worm.steps
    extent = f"{'all' if whole else 'the first'} {counted(subject.steps, 'step')}"
    opening = f"The edges left uneaten by {extent}" if uneaten else extent.capitalize()
    colours = (
        "from yellow to blue in time" if subject.keeps_time(style) else "brighter where denser"
    )
    return Picture(file, f"{opening}, {colours}.")


def _figures(worm: Entry) -> Iterator[tuple[str, object]]:
    mirror = Rule(worm.rule).mirrored().digits
    yield "Vertices visited", worm.vertices
    yield "Radius", worm.radius
    yield "Head", f"({worm.x}, {worm.y})" if worm.fate == "capped" else None
    yield "Pegg", notation.pegg(worm.rule)
    yield "Gardner", notation.gardner(worm.decisions)
    yield "Chaffin", chaffin(worm.decisions)
    yield "Golly", notation.golly(worm.rule)
    yield "Mirror image", mirror if mirror != worm.rule else None


def _proof(site: Site, session: Session, worm: Entry) -> Proof | None:
    certificate = read_certificate(session, worm.rule)
    if certificate is None:
        return None
    text = json.dumps(certificate, separators=(",", ":")) + "\n"
    file = site.download(f"certificates/{worm.rule}.json", text)
    return Proof(file, certificate["kind"], describe(certificate))
