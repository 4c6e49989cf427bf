"""A path, known step by step, as an image, an animation or an SVG."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from wormery.scripts.pictures.picture import MAX_FRAMES
from wormery.scripts.pictures.style import Style, as_hex
from wormery.scripts.pictures.templating import render_svg
from wormery.scripts.pictures.worms.canvas import canvas_for
from wormery.scripts.pictures.worms.edges import Edges, edges_of, frame_for, walk
from wormery.scripts.pictures.worms.frame import Frame, Points
from wormery.scripts.pictures.worms.marks import dot_radius, rings
from wormery.search.worms.paths import Headings
from wormery.search.worms.rules import Decision

HIGHWAY_LENGTH = 20  # edges, in which a highway shows its pattern


def trail_image(headings: Headings, decisions: Sequence[Decision], style: Style) -> Image.Image:
    frame = frame_for(headings, style.size)
    canvas = canvas_for(frame, style)
    for edges in edges_of(headings, style):
        canvas.add(edges)
    return canvas.image(rings(headings, decisions, frame, style))


def trail_frames(
    headings: Headings, decisions: Sequence[Decision], style: Style
) -> Iterator[Image.Image]:
    """The trail as it grows. All frames share the last one's palette, or they would flicker."""
    palette = trail_image(headings, decisions, style).quantize(method=Image.Quantize.MAXCOVERAGE)
    frame = frame_for(headings, style.size)
    canvas = canvas_for(frame, style)
    stride = math.ceil(len(headings) / MAX_FRAMES)
    for number, edges in enumerate(edges_of(headings, style, stride), start=1):
        canvas.add(edges)
        image = canvas.image(rings(headings[: number * stride], decisions, frame, style))
        yield image.quantize(palette=palette, dither=Image.Dither.NONE)


def trail_svg(headings: Headings, decisions: Sequence[Decision], style: Style, title: str) -> str:
    frame = frame_for(headings, style.size)
    return render_svg(
        "worm.svg",
        title=title,
        style=style,
        frame=frame,
        dot_radius=dot_radius(frame, style),
        paths=svg_paths(headings, frame, style),
        rings=rings(headings, decisions, frame, style),
    )


def svg_paths(headings: Headings, frame: Frame, style: Style) -> list[tuple[str, str]]:
    """Each colour, and the data of a path with its edges."""
    (edges,) = edges_of(headings, style, len(headings))
    palette = style.palette
    return [(as_hex(palette[tone]), _path(edges, tone, frame)) for tone in np.unique(edges.tones)]


def _path(edges: Edges, tone: int, frame: Frame) -> str:
    """The edges of one tone, with a line to each end, and a move wherever they do not join."""
    starts, ends = edges.starts[edges.tones == tone], edges.ends[edges.tones == tone]
    joins = np.append(False, starts[1:] == ends[:-1])
    decimals = max(1, 2 - math.floor(math.log10(frame.scale)))

    def texts(points: Points) -> list[str]:
        return [
            f"{p.real:.{decimals}f} {p.imag:.{decimals}f}" for p in frame.pixels(points).tolist()
        ]

    return "".join(
        f"L{end}" if joined else f"M{start}L{end}"
        for start, end, joined in zip(texts(starts), texts(ends), joins, strict=True)
    )


def without_long_highway(headings: Headings) -> Headings:
    """A trail that runs off in a line is cut where its pattern is clear. Others stay whole."""
    reach = max(np.abs(points).max() for _, points in walk(headings))
    # A trail that fills an area reaches about as far as the square root of its steps.
    if reach < 4 * math.sqrt(len(headings)):
        return headings
    _, points = next(walk(headings))
    distances = np.abs(points)
    # The head falls ever further behind the highway's pace, until the highway begins.
    steps, later = np.arange(len(points)), slice(len(points) // 2, None)
    pace, _ = np.polyfit(steps[later], distances[later], 1)
    lag = pace * steps - distances
    begins = int(np.argmax(lag > lag[later].min() - 1))
    beyond = np.flatnonzero(distances > 1.5 * distances[: begins + 1].max() + HIGHWAY_LENGTH)
    return headings[: beyond[0]] if len(beyond) else headings
