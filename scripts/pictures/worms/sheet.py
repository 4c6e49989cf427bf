"""Many worms on one sheet, as a PNG or an SVG."""

import base64
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from wormery.scripts.pictures.picture import Picture, as_png
from wormery.scripts.pictures.style import Colour, Size, Style, ramp
from wormery.scripts.pictures.templating import render_svg
from wormery.scripts.pictures.worms.colour_key import colour_key
from wormery.scripts.pictures.worms.edges import frame_for
from wormery.scripts.pictures.worms.subjects import PathSubject, Subject
from wormery.scripts.pictures.worms.trails import svg_paths
from wormery.search.errors import BadInput

MAX_PIXELS = 150_000_000
# In an SVG a longer trail is an image, because a sheet of such lines would be too large to open.
LONGEST_AS_LINES = 20_000
PRINT_DENSITY = 2  # pixels of such an image to each of the sheet's
WIDEST_DENSE_TILE = 2000


class Tile(NamedTuple):
    subject: Subject
    title: str
    note: str


class Caption(NamedTuple):
    """A line of text under each tile."""

    baseline: float
    font_size: float
    colour: Colour


@dataclass(frozen=True)
class Layout:
    """Tiles lie row by row. `text` is the size of a title, and of the gaps."""

    columns: int
    rows: int
    pitch: Size
    text: int

    @property
    def size(self) -> Size:
        return self.columns * self.pitch[0] + self.text, self.rows * self.pitch[1] + self.text

    def corner(self, number: int) -> tuple[int, int]:
        row, column = divmod(number, self.columns)
        return self.text + column * self.pitch[0], self.text + row * self.pitch[1]


def contact_sheet(
    tiles: Iterable[Tile], count: int, columns: int | None, style: Style, extension: str
) -> Picture:
    """`count` tiles of the style's size. The default is a sheet near to square."""
    layout = _layout(count, columns, style.size)
    height, theme = style.size[1], style.theme
    red, green, blue = ramp((theme.grid, theme.ink), 3)[1].tolist()
    captions = [
        Caption(height + layout.text, layout.text, theme.ink),
        Caption(height + 2.15 * layout.text, 0.8 * layout.text, (red, green, blue)),
    ]
    return (_as_svg if extension == "svg" else _as_png)(tiles, layout, captions, style)


def _layout(count: int, columns: int | None, tile: Size) -> Layout:
    text = max(10, tile[0] // 15)
    across, down = tile[0] + text, tile[1] + 4 * text
    columns = min(count, columns or math.ceil(math.sqrt(count * down / across)))
    layout = Layout(columns, math.ceil(count / columns), (across, down), text)
    width, height = layout.size
    if width * height > MAX_PIXELS:
        raise BadInput(
            f"That sheet would be {width:,} by {height:,} pixels, and the limit is "
            f"{MAX_PIXELS:,} in all. Choose a smaller --size, or fewer worms."
        )
    return layout


def _as_png(
    tiles: Iterable[Tile], layout: Layout, captions: list[Caption], style: Style
) -> Picture:
    sheet = Image.new("RGB", layout.size, style.theme.ground)
    pen = ImageDraw.Draw(sheet)
    fonts = [ImageFont.load_default(line.font_size) for line in captions]
    for number, tile in enumerate(tiles):
        left, top = layout.corner(number)
        sheet.paste(tile.subject.image(style), (left, top))
        for words, line, font in zip((tile.title, tile.note), captions, fonts, strict=True):
            place = left + style.size[0] / 2, top + line.baseline
            pen.text(place, words, line.colour, font, anchor="ms")
    return as_png(sheet)


def _as_svg(
    tiles: Iterable[Tile], layout: Layout, captions: list[Caption], style: Style
) -> Picture:
    drawn, timed = [], set()
    for tile in tiles:
        drawn.append({"title": tile.title, "note": tile.note, **_svg_tile(tile.subject, style)})
        timed.add(tile.subject.keeps_time(style))
    key = colour_key(style, timed, layout.size[0], layout.text)
    parts = {"tiles": drawn, "layout": layout, "captions": captions, "key": key}
    return Picture("svg", render_svg("sheet.svg", style=style, **parts).encode())


def _svg_tile(subject: Subject, style: Style) -> dict[str, Any]:
    if isinstance(subject, PathSubject) and subject.steps <= LONGEST_AS_LINES:
        frame = frame_for(subject.headings, style.size)
        paths = svg_paths(subject.headings, frame, style)
        return {"png": None, "paths": paths, "line_width": frame.line_width}
    density = PRINT_DENSITY if max(style.size) <= WIDEST_DENSE_TILE else 1
    image = subject.image(replace(style, size=(density * style.size[0], density * style.size[1])))
    return {"png": base64.b64encode(as_png(image).data).decode()}
