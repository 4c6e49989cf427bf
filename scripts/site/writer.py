"""Writing a site's pages, pictures and data into a draft folder."""

import json
import shutil
from pathlib import Path
from typing import Any

from PIL import Image

from wormery.scripts.output.wording import counted, fate_in_brief, percent
from wormery.scripts.pictures.templating import templates_of
from wormery.search.worms.grid import free_turns
from wormery.search.worms.rules import Decision

STATIC = Path(__file__).parent / "static"
TURN_NAMES = {0: "straight on", 1: "soft right", 2: "hard right", 4: "hard left", 5: "soft left"}


class Site:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.templates = templates_of("wormery.scripts.site")
        self.templates.globals.update(turn_names=TURN_NAMES, brief=fate_in_brief)
        self.templates.filters.update(
            commas="{:,}".format, counted=counted, percent=percent, in_words=_in_words
        )
        self.templates.tests["eaten_at"] = lambda situation, turn: turn not in free_turns(situation)
        for file in STATIC.iterdir():
            shutil.copyfile(file, self.path(f"static/{file.name}"))

    def path(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        return path

    def page(self, name: str, template: str | None = None, **values: Any) -> None:
        """Links are relative, so that the site works from disk and under any address."""
        root = "../" * name.count("/")
        text = self.templates.get_template(template or name).render(values, root=root, page=name)
        self.text(name, text)

    def text(self, name: str, text: str) -> str:
        self.path(name).write_text(text, "utf-8")
        return name

    def download(self, name: str, text: str) -> str:
        """A file for a `download` link, with the script that `downloads.js` needs beside it."""
        self.text(f"{name}.js", f"saveText({json.dumps(Path(name).name)}, {json.dumps(text)});\n")
        return self.text(name, text)

    def picture(self, name: str, image: Image.Image, **options: Any) -> str:
        image.save(self.path(name), **options)
        return name


def _in_words(decision: Decision) -> str:
    free = ", ".join(map(str, free_turns(decision.situation)))
    return f"Free turns: {free}. Taken: {decision.turn}, {TURN_NAMES[decision.turn]}."
