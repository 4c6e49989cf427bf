"""Fresh copies of the data that a released version wrote."""

import gzip
import os
import shutil
from pathlib import Path

RELEASED = Path(__file__).parent / "data/released-0003"
CHECKPOINT = RELEASED / "wormery.db.checkpoints/2014142-40000000.checkpoint"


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
    """The old C2_2 soups of root l_rule- are the same, under the name that they now have."""
    return {
        path.name.partition(".")[0]: gzip.decompress(path.read_bytes())
        .decode()
        .replace("l_rule-,C2_2,", "l_rule-,C2_2_old,")
        for path in (RELEASED / "exports").iterdir()
    }
