"""Say what an accepted certificate shows."""

from wormery.search.worms.catalogue import HIGHWAY, SELF_SIMILAR, SPIRAL
from wormery.search.worms.proofs.certificates import Certificate
from wormery.search.worms.proofs.escapes import escape_of


def describe(certificate: Certificate) -> str:
    """A phrase such as "a highway with period 5 and shift (-1, -1)"."""
    kind, period, shift_x, shift_y, sides = escape_of(certificate)
    if kind == HIGHWAY:
        return f"a highway with period {period:,} and shift ({shift_x}, {shift_y})"
    if kind == SPIRAL:
        return f"a spiral with {sides} sides"
    if kind == SELF_SIMILAR:
        return (
            "an endless trail whose shape is not proved: the certificate's lemmas recur "
            f"with blocks {2 ** certificate['period']:,} times as wide"
        )
    return "an endless trail"


def proved(description: str) -> str:
    return f"The worm is proved never to die. It makes {description}."
