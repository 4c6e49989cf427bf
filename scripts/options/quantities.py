"""Reading counts, durations, sizes and densities as people type them, exactly."""

import re
from fractions import Fraction

from wormery.search.errors import BadInput

MAX_COUNT = 10**100
MAX_LENGTH = 200
MAX_DENSITIES = 1000
MIN_SIDE, MAX_SIDE = 32, 8192  # of a picture, in pixels

_DIGITS = r"[0-9]{1,3}(?:[, ][0-9]{3})+|[0-9]+(?:_[0-9]+)*"
_NUMBER = rf"(?:(?:{_DIGITS})(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{{1,3}})?"
_POWER = re.compile(r"([0-9]{1,3})(?:\^|\*\*)([0-9]{1,3})")
_DENSITY = re.compile(
    r"([-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e-?[0-9]{1,2})?|[0-9]+/[1-9][0-9]*) ?(%?)"
)
_SECONDS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600),
    **dict.fromkeys(["d", "day", "days"], 86400),
}


def parse_count(text: str, minimum: int = 1, maximum: int = MAX_COUNT) -> int:
    """10000000, 10_000_000, 10,000,000, 1e7 or 10^7."""
    typed = _tidy(text)
    if power := _POWER.fullmatch(typed):
        count = Fraction(int(power[1]) ** int(power[2]))
    elif re.fullmatch(r"[1-9][0-9]{0,2}\.000", typed):
        raise BadInput(f"{text!r} is ambiguous: write it without the point.")
    elif re.fullmatch(rf"[+-]?{_NUMBER}", typed):
        count = _exact(typed)
    else:
        raise BadInput(f"{text!r} is not a count, such as 10000000, 10,000,000 or 1e7.")
    if count.denominator != 1:
        raise BadInput(f"{text!r} is not a whole number.")
    if count < minimum:
        raise BadInput(f"it must be at least {minimum}, not {text}.")
    if count > maximum:
        limit = "1e100" if maximum == MAX_COUNT else f"{maximum:,}"
        raise BadInput(f"it must be at most {limit}, not {text}.")
    return int(count)


def parse_duration(text: str) -> float:
    """Seconds, from 90, 90s, 50m, 1.5h or 1h30m."""
    typed = _tidy(text)
    if re.fullmatch(_NUMBER, typed):
        typed += "s"
    part = rf"({_NUMBER}) ?([a-z]+) ?"
    parts = re.findall(part, typed)
    if not parts or re.sub(part, "", typed) or any(unit not in _SECONDS for _, unit in parts):
        raise BadInput(f"{text!r} is not a duration, such as 90s, 50m, 1h30m or 2d.")
    seconds = sum(_exact(number) * _SECONDS[unit] for number, unit in parts)
    if not 0 < seconds <= 36500 * _SECONDS["d"]:
        raise BadInput(f"it must be more than 0 and at most a century, not {text}.")
    return float(seconds)


def parse_size(text: str) -> int:
    """Bytes, from 512M, 4G, 4GB or 1.5GiB. Each unit is 1024 of the one before."""
    match = re.fullmatch(rf"({_NUMBER}) ?(?:([kmgt])i?)?b?", _tidy(text))
    if not match:
        raise BadInput(f"{text!r} is not a size, such as 512M or 4G.")
    size = int(_exact(match[1]) * 1024 ** " kmgt".index(match[2] or " "))
    if not 2**20 <= size <= 2**50:
        raise BadInput(f"it must be from 1M to 1024T, not {text}. Give a unit, as in 4G.")
    return size


def _tidy(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise BadInput(f"it is longer than {MAX_LENGTH} characters.")
    return " ".join(text.lower().split())


def _exact(number: str) -> Fraction:
    return Fraction(re.sub("[,_ ]", "", number))


def parse_density(text: str) -> float:
    """0.375, 37.5% or 3/8."""
    return float(_exact_density(text))


def parse_densities(text: str) -> list[float]:
    """One density, or a range FIRST:LAST:STEP, which includes LAST if a step lands on it."""
    if ":" not in text:
        return [parse_density(text)]
    if text.count(":") != 2:
        raise BadInput(f"{text[:40]!r} is not a range FIRST:LAST:STEP, such as 0.05:0.95:0.05.")
    parts = text.split(":")
    if text.count("%") == 1 and text.rstrip().endswith("%"):  # as in 5:95:5%
        parts = [part if "%" in part else f"{part.strip()}%" for part in parts]
    first, last, step = map(_exact_density, parts)
    if not 0 < step <= last - first:
        raise BadInput(
            f"in the range {text}, FIRST:LAST:STEP, the step must be above 0 and fit between "
            "FIRST and a higher LAST, as in 0.05:0.95:0.05."
        )
    if (steps := (last - first) // step) >= MAX_DENSITIES:
        raise BadInput(f"a range has at most {MAX_DENSITIES:,} densities, not {steps + 1:,}.")
    return [float(first + number * step) for number in range(steps + 1)]


def parse_soup_size(text: str, longest: int) -> tuple[int, int]:
    """Rows and columns, from 20 or 20x30."""
    sides = re.split(r"[x*\N{MULTIPLICATION SIGN}]", _tidy(text))
    if len(sides) > 2 or not all(side.strip().isdecimal() for side in sides):
        raise BadInput(f"{text!r} is not a size, such as 20, or 20x30 for 20 rows and 30 columns.")
    return parse_count(sides[0], 1, longest), parse_count(sides[-1], 1, longest)


def _exact_density(text: str) -> Fraction:
    match = _DENSITY.fullmatch(text.strip().lower()) if len(text) < 100 else None
    if not match:
        raise BadInput(f"{text[:40]!r} is not a density, such as 0.375 or 37.5%.")
    density = Fraction(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if not 0 <= density <= 1:
        raise BadInput(f"a density is from 0 to 1, or from 0% to 100%, not {text}.")
    return density


def parse_picture_size(text: str) -> tuple[int, int]:
    """Width and height, from 800 or 1920x1080."""
    bare = re.sub(r"\s|px|(?<=\d),(?=\d{3}(?!\d))", "", text.lower())
    match = re.fullmatch(r"(\d{1,9})(?:[x*\N{MULTIPLICATION SIGN}](\d{1,9}))?", bare)
    if not match:
        raise BadInput(f"{text!r} is not a size in pixels, such as 800 or 1920x1080.")
    size = int(match[1]), int(match[2] or match[1])
    if not all(MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise BadInput(f"each side must be from {MIN_SIDE} to {MAX_SIDE} pixels.")
    return size
