"""How a proved worm escapes, in integer arithmetic. docs/catalogue.md defines the figures."""

from functools import cache

from wormery.search.worms.catalogue import HIGHWAY, SELF_SIMILAR, SPIRAL, Escape
from wormery.search.worms.grid import MOVES
from wormery.search.worms.proofs.certificates import Certificate
from wormery.search.worms.proofs.highways import endless_cycle
from wormery.search.worms.proofs.verifier import Fan, Numbers, Point, cross
from wormery.search.worms.rules import Rule

# How far a worm with a scale certificate is run, in case it is a highway that began late.
STEPS_TO_FIND_A_HIGHWAY = 1 << 21


def escape_of(certificate: Certificate) -> Escape:
    """For a certificate that the verifier has accepted. Blank for a fan of no known kind."""
    if certificate["kind"] == "scale":
        return _late_highway(certificate["rule"]) or Escape(SELF_SIMILAR)
    fan = Fan({}, certificate["sectors"], certificate["cells"])
    return _fan_highway(fan) or _spiral(fan) or Escape()


@cache
def _late_highway(digits: str) -> Escape | None:
    from wormery.search.worms.engines.tracing import follow  # Loads Numba.

    cycle = endless_cycle(follow(Rule(digits), STEPS_TO_FIND_A_HIGHWAY).headings)
    return None if cycle is None else _highway(cycle.tobytes())


def _fan_highway(fan: Fan) -> Escape | None:
    """All cells run along one ray, and each edge is eaten at the steps c + period * m."""
    edges = [
        (cell.rays, step, direction)
        for cell in fan.cells.values()
        for direction, (leaves, step) in cell.edges.items()
        if leaves
    ]
    if len({(rays, step[1:]) for rays, step, _ in edges}) != 1:
        return None
    _, (_, period, *bend), _ = edges[0]
    if bend != [0]:
        return None
    by_phase = {step[0] % period: direction for _, step, direction in edges}
    return _highway(bytes(by_phase[phase] for phase in range(period)))


def _highway(cycle: bytes) -> Escape:
    """The headings that repeat may be several copies of a shorter cycle."""
    period = (cycle + cycle).index(cycle, 1)
    x, y = map(sum, zip(*(MOVES[heading] for heading in cycle[:period]), strict=True))
    return Escape(HIGHWAY, period, x, y)


def _spiral(fan: Fan) -> Escape | None:
    """Between rays r and s, the vertex m r + n s is visited at about (a m² + 2b mn + c n²) / 2.

    If b² = ac, that is (a m + b n)² / 2a, so the outline there is straight, along b r - a s.
    """
    forms: dict[tuple[Point, ...], set[Numbers]] = {(r, s): set() for r, s, *_ in fan.sectors}
    for cell in fan.cells.values():
        if cell.rays in forms:
            forms[cell.rays].update(step[3:] for _, step in cell.edges.values())
    sides = []
    for (r, s), found in forms.items():
        if len(found) != 1:
            return None
        ((a, b, c),) = found
        if not 0 < b * b == a * c:
            return None
        sides.append((b * r[0] - a * s[0], b * r[1] - a * s[1]))
    return Escape(SPIRAL, sides=sum(cross(sides[i - 1], side) != 0 for i, side in enumerate(sides)))
