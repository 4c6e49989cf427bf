import hashlib

import pytest
from hypothesis import given, strategies

from wormery.search.worms.engines.checkpoint import BadCheckpoint, Checkpoint, decode
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.rules import Rule


@pytest.fixture(scope="module")
def data():
    worm = Stepper(5000)
    worm.follow(Rule("1042015"), 5000)
    return Checkpoint(worm.steps, worm.decisions, worm.tree()).encode()


def signed(body):
    return body + hashlib.sha256(body).digest()


def test_it_comes_back_the_same(data):
    checkpoint = decode(data)
    assert (checkpoint.rule, checkpoint.steps, checkpoint.tree.steps()) == ("1042015", 5000, 5000)
    assert checkpoint.encode() == data


@given(strategies.data())
def test_any_flipped_bit_or_cut_is_noticed(data, draws):
    at = draws.draw(strategies.integers(0, len(data) - 1))
    for damaged in (data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]):
        with pytest.raises(BadCheckpoint, match="damaged"):
            decode(damaged)


def test_a_later_format_is_named(data):
    with pytest.raises(BadCheckpoint, match="format 3"):
        decode(signed(data[:-32].replace(b'"version": 2', b'"version": 3')))


def test_a_child_that_does_not_exist_is_refused(data):
    with pytest.raises(BadCheckpoint, match="malformed"):
        decode(signed(data[:-36] + b"\xff" * 4))
