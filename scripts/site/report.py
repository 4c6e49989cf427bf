"""The whole report, from one snapshot of the database."""

import tempfile
from pathlib import Path

from wormery.scripts.output.progress import progress_bar
from wormery.scripts.pictures.style import THEMES, ramp
from wormery.scripts.site.catalogue_pages import write_catalogue
from wormery.scripts.site.folder import publish
from wormery.scripts.site.life_index import write_life_index
from wormery.scripts.site.life_pages import write_family
from wormery.scripts.site.names import rule_names
from wormery.scripts.site.worm_pages import write_worm
from wormery.scripts.site.writer import Site
from wormery.store.database import Database
from wormery.store.soups.queries import read_families, summarise_lifespans
from wormery.store.worms.queries import read_worms

VIEWER_COLOURS = 128


def write_report(database: Database, folder: Path) -> None:
    """The folder is not touched until the site is complete."""
    with tempfile.TemporaryDirectory(prefix="wormery-") as draft, database.read() as session:
        site = Site(Path(draft))
        worms, families = read_worms(session), read_families(session)
        with progress_bar(total=len(worms) + len(families), unit=" pages") as bar:
            for place in range(len(worms)):
                write_worm(site, database, session, worms, place)
                bar.update()
            for family in families:
                write_family(site, session, family)
                bar.update()
        write_catalogue(site, worms)
        write_life_index(site, [summarise_lifespans(session, family) for family in families])
        _write_viewer(site)
        site.page(
            "static/names.js", "names.js", names=rule_names(worms), rules=[w.rule for w in worms]
        )
        publish(site.folder, folder)


def _write_viewer(site: Site) -> None:
    theme = THEMES["dark"]
    palette = {"ground": theme.ground, "ink": theme.ink, "grid": theme.grid}
    site.page(
        "viewer.html", palette={**palette, "ramp": ramp(theme.times, VIEWER_COLOURS).tolist()}
    )
