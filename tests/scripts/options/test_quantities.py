import pytest
from hypothesis import given
from hypothesis import strategies as st

from wormery.scripts.options.quantities import (
    parse_count,
    parse_densities,
    parse_duration,
    parse_size,
)
from wormery.search.errors import BadInput


@given(st.integers(1, 10**100))
def test_a_count_is_read_exactly_however_it_is_written(count):
    digits = str(count)
    scientific = f"{digits[0]}.{digits[1:]}E+{len(digits) - 1}"
    for text in (digits, f"{count:_}", f" {count:,} ", f"{count:,}".replace(",", " "), scientific):
        assert parse_count(text) == count


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (parse_count, "1e23", 10**23),
        (parse_count, "10^7", 10**7),
        (parse_duration, "90", 90),
        (parse_duration, "50M", 3000),
        (parse_duration, "1h 30min", 5400),
        (parse_duration, "0.5s", 0.5),
        (parse_size, "4G", 2**32),
        (parse_size, "1.5 GiB", 3 * 2**29),
        (parse_size, "512mb", 2**29),
    ],
)
def test_accepted(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    ("parse", "texts"),
    [
        (parse_count, ["", "0", "-1", "1.5", "1,5", "10.000", "inf", "1e101", "1e999999999"]),
        (parse_duration, ["", "0", "-5s", "5x", "1h30", "nan", "1e999d"]),
        (parse_size, ["", "4", "0G", "-1G", "4X", "1,5G", "9" * 5000]),
    ],
)
def test_refused(parse, texts):
    for text in texts:
        with pytest.raises(BadInput):
            parse(text)


@pytest.mark.parametrize(
    "text", ["0.1:0.3:0.1", "10%:30%:10%", "10:30:10%", " 0,1 : 0,35 : 1/10", ".1:.3:1e-1"]
)
def test_a_range_of_densities_is_exact(text):
    assert parse_densities(text) == [0.1, 0.2, 0.3]


@pytest.mark.parametrize(
    "text",
    [
        "0.1:0.3",
        "0.3:0.1:0.1",
        "0.1:0.3:0",
        "0.1:0.1:0.9",
        "0:2:1",
        "0:1:1e-9",
        "::",
        "0.1:0.05:0.9",
    ],
)
def test_a_range_that_cannot_be_meant_is_refused(text):
    with pytest.raises(BadInput):
        parse_densities(text)
