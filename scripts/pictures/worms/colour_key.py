"""What the colours of a sheet mean."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from wormery.scripts.pictures.style import Colour, Style


class Scale(NamedTuple):
    """If the colours blend, the labels are of its ends. Otherwise each colour has one."""

    title: str
    colours: tuple[Colour, ...]
    labels: tuple[str, ...]
    blends: bool


@dataclass(frozen=True)
class Key:
    """It is drawn WIDTH wide, with a ROW for each scale, and then magnified by `scale`."""

    WIDTH: ClassVar = 260
    ROW: ClassVar = 50

    scales: list[Scale]
    left: float
    scale: float

    @property
    def height(self) -> float:
        return len(self.scales) * self.ROW * self.scale


def colour_key(style: Style, timed: set[bool], sheet_width: int, text: int) -> Key:
    """`timed` has True if some worm is drawn with its times, and False if some is without."""
    scale = min(max(text / 11, sheet_width / 5 / Key.WIDTH), (sheet_width - 2 * text) / Key.WIDTH)
    return Key(_scales(style, timed), (sheet_width - Key.WIDTH * scale) / 2, scale)


def _scales(style: Style, timed: set[bool]) -> list[Scale]:
    theme, edge = style.theme, "an uneaten edge" if style.uneaten else "an eaten edge"
    if style.colour == "plain":
        return [Scale(f"Each line is {edge}", (theme.ink,), ("",), False)]
    if style.colour == "direction":
        return [Scale(f"Direction of {edge}", theme.axes, ("0, 3", "1, 4", "2, 5"), False)]
    when = "both ends of an uneaten edge were reached" if style.uneaten else "an edge was eaten"
    share = f"Longest worms: share of edges {'left' if style.uneaten else 'eaten'}"
    scales = {
        True: Scale(f"When {when}", theme.times, ("first step", "last step shown"), True),
        False: Scale(share, theme.densities, ("least in that worm", "most"), True),
    }
    return [scale for keeps_time, scale in scales.items() if keeps_time in timed]
