"""Draws docs/images/cells.svg from a real certificate: python -m tests.fan_figure"""

from collections import defaultdict
from itertools import islice, product
from math import hypot, sqrt
from pathlib import Path

from tests.certificates import certificate_of
from wormery.search.worms.proofs import verifier

FIGURE = Path(__file__).parents[1] / "docs/images/cells.svg"
RULE, STEPS, REACH, UNIT = "1545", 62, 6.6, 27
INK = "#222"
COLOURS = {0: INK, 1: "#0072b2", 2: "#e69f00"}  # by a cell's number of rays


def place(vertex):
    x, y = vertex
    return round((x - y / 2) * UNIT, 1), round(y * sqrt(3) / 2 * UNIT, 1)


def points(vertices):
    return " ".join("{},{}".format(*place(vertex)) for vertex in vertices)


def dot(x, y, colour, radius=4):
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>'


def ring(x, y, colour):
    return f'<circle cx="{x}" cy="{y}" r="8" fill="none" stroke="{colour}" stroke-width="2"/>'


def text(x, y, words, anchor="middle"):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def trail_panel(grid):
    trail = [(0, 0), *(p for p, _ in islice(verifier.walk(verifier.exits_of(RULE), []), STEPS))]
    yield from (dot(*place(vertex), "#ccc", 2) for vertex in grid)
    yield f'<polyline points="{points(trail)}" fill="none" stroke="{INK}" stroke-width="2"/>'
    yield dot(*place(trail[0]), INK, 5)
    yield text(0, 232, f"The first {STEPS} steps of worm {RULE}")


def cells_panel(grid):
    certificate = certificate_of(RULE)
    fan = verifier.Fan({}, certificate["sectors"], certificate["cells"])
    cells = defaultdict(list)
    for vertex in grid:
        cells[fan.fold(vertex)[:2]].append(vertex)
    for ray, *_ in fan.sectors:
        end = [each * (REACH + 0.7) for each in ray]
        yield f'<polyline points="{points([(0, 0), end])}" stroke="{INK}" marker-end="url(#tip)"/>'
        x, y = place([each * (REACH + 1.3) for each in ray])
        yield text(x + 14 * (y == 0), y + 5, ray)
    for (first, rays), vertices in cells.items():
        colour = COLOURS[len(rays)]
        if len(rays) == 1:
            band = f'stroke="{colour}" stroke-width="13" stroke-linecap="round" opacity="0.25"'
            yield f'<polyline points="{points([vertices[0], vertices[-1]])}" {band}/>'
        yield from (dot(*place(vertex), colour) for vertex in vertices)
        if rays:
            yield ring(*place(first), colour)
    yield text(0, 232, "Its three sectors, and their cells")


def key():
    for x, rays, words in (0, 0, "the core"), (110, 1, "a + m r"), (220, 2, "a + m r + n s"):
        yield dot(x, 0, COLOURS[rays]) + text(x + 12, 5, words, "start")
    yield ring(370, 0, INK) + text(385, 5, "a cell's first vertex, a", "start")


def figure():
    grid = [p for p in product(range(-9, 10), repeat=2) if hypot(*place(p)) < REACH * UNIT]
    panels = {(205, 215): trail_panel(grid), (620, 215): cells_panel(grid), (170, 480): key()}
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 890 505" width="890" '
            'font-family="sans-serif" font-size="15">',
            '<marker id="tip" markerWidth="9" markerHeight="8" refX="9" refY="4" orient="auto">'
            f'<path d="M0 0L9 4L0 8z" fill="{INK}"/></marker>',
            '<rect width="100%" height="100%" fill="white"/>',
            *(
                f'<g transform="translate{at}">\n' + "\n".join(parts) + "\n</g>"
                for at, parts in panels.items()
            ),
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    FIGURE.write_text(figure())
