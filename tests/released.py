"""Fresh copies of the data that a released version wrote."""

import gzip
import os
import re
import shutil
from pathlib import Path

from wormery.search.life.patterns.names import name_of

RELEASED = Path(__file__).parent / "data/released-0003"
CHECKPOINT = RELEASED / "wormery.db.checkpoints/2014142-40000000.checkpoint"
NEW_COLUMNS = ",rule,kind", ",B3/S23,random"
NEW_SOUP_COLUMNS = ",rule,limit_met,kind,weight,source,rle", ",B3/S23,,random,1,,"
NEW_WORM_COLUMNS = ",kind,period,shift_x,shift_y,sides,symmetry"
WORM_FIGURES = {
    "1202": ",spiral,,,,6,",
    "1505115": ",highway,217856,-128,-128,,",
    "200": ",,,,,,D3",
    "215": ",highway,5,1,0,,",
    "244": ",,,,,,D3",
}


def restore(location):
    """Fill an empty location, and put its checkpoint where that release kept it."""
    if location.startswith("postgresql://"):
        import psycopg

        with psycopg.connect(location) as connection:
            connection.execute(gzip.decompress((RELEASED / "postgresql.sql.gz").read_bytes()))
        folder = Path(os.environ["XDG_STATE_HOME"], "wormery/f7d360b766799af9")
    else:
        shutil.copyfile(RELEASED / "wormery.db", location)
        folder = Path(f"{location}.checkpoints")
    folder.mkdir(parents=True)
    shutil.copy(CHECKPOINT, folder)
    return location


def released_exports():
    """They are the same, but for new columns, new names of objects, and that of the old C2_2."""
    found = {}
    for path in (RELEASED / "exports").iterdir():
        what, text = path.name.partition(".")[0], gzip.decompress(path.read_bytes()).decode()
        text = text.replace("l_rule-,C2_2,", "l_rule-,C2_2_old,")
        header, *rows = text.splitlines()
        if what == "worms":
            rows = [row + WORM_FIGURES.get(row.partition(",")[0], ",,,,,,") for row in rows]
            text = "\n".join([header + NEW_WORM_COLUMNS, *rows, ""])
        else:
            names, values = NEW_SOUP_COLUMNS if what == "soups" else NEW_COLUMNS
            text = "\n".join([header + names, *(row + values for row in rows), ""])
        if what == "census":
            text = re.sub(r"(?m)^(\w+),,", lambda row: f"{row[1]},{name_of(row[1]) or ''},", text)
        found[what] = text
    return found
