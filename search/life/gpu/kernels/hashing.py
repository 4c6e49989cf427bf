"""A soup's random cells from its seed, as `Family` makes them: by FIPS 180-4 and FIPS 202.

Python hashes about a million seeds a second, which would not keep a GPU busy.
"""

from math import isqrt
from typing import Any

import numpy as np

from wormery.search.kernels import helper
from wormery.search.life.gpu.kernels.layouts import SHA_256

WORK_WORDS = 30  # of 64 bits, for either hash
WORD = 0xFFFFFFFF
RATE = 168  # bytes of SHAKE-128's state that are read or written in each round

_PRIMES = [n for n in range(2, 312) if all(n % divisor for divisor in range(2, n))]
SHA_START = np.array([isqrt(prime << 64) & WORD for prime in _PRIMES[:8]])
SHA_ROUNDS = np.array([int(np.cbrt(prime) % 1 * 2**32) for prime in _PRIMES])


def _keccak_rounds() -> Any:
    constants, register = np.zeros(24, np.uint64), 1
    for number in range(24 * 7):
        constants[number // 7] |= np.uint64((register & 1) << 2 ** (number % 7) - 1)
        register = (register << 1 ^ (register >> 7) * 0x71) & 0xFF
    return constants


KECCAK_ROUNDS = _keccak_rounds()


@helper
def hash_seed(order: Any, number: int, work: Any, bits: Any, first_word: int) -> None:
    digits, power = 1, 1
    while number // power >= 10:
        digits, power = digits + 1, power * 10
    work[:] = 0
    if order.hash == SHA_256:
        _sha_256(order, number, order.root_length + digits, work)
        for i in range(8):
            bits[first_word + i] = work[i]
    else:
        _shake_128(order, number, order.root_length + digits, work, bits, first_word)


@helper
def _seed_byte(order: Any, number: int, length: int, place: int, ending: int) -> int:
    """After the seed come `ending` and zeros."""
    if place >= length:
        return ending if place == length else 0
    if place < order.root_length:
        return int(order.root[place])
    for _ in range(length - 1 - place):
        number //= 10
    return 48 + number % 10


@helper
def _sha_256(order: Any, number: int, length: int, work: Any) -> None:
    """The digest is the first 8 words of `work`, and the latest 16 of the schedule follow."""
    for i in range(8):
        work[i] = SHA_START[i]
    blocks = (length + 8) // 64 + 1
    for block in range(blocks):
        a, b, c, d, e, f, g, h = (
            work[0],
            work[1],
            work[2],
            work[3],
            work[4],
            work[5],
            work[6],
            work[7],
        )
        for i in range(64):
            word = 0
            if i == 15 and block == blocks - 1:
                word = 8 * length
            elif i < 16:
                for place in range(64 * block + 4 * i, 64 * block + 4 * i + 4):
                    word = word << 8 | _seed_byte(order, number, length, place, 0x80)
            else:
                early, late = work[8 + (i + 1 & 15)], work[8 + (i + 14 & 15)]
                word = work[8 + (i & 15)] + work[8 + (i + 9 & 15)]
                word += _turned(early, 7) ^ _turned(early, 18) ^ early >> 3
                word += _turned(late, 17) ^ _turned(late, 19) ^ late >> 10
            work[8 + (i & 15)] = word & WORD
            first = h + (e & f ^ ~e & g) + SHA_ROUNDS[i] + word
            first += _turned(e, 6) ^ _turned(e, 11) ^ _turned(e, 25)
            second = (_turned(a, 2) ^ _turned(a, 13) ^ _turned(a, 22)) + (a & b ^ a & c ^ b & c)
            a, b, c, d, e, f, g, h = first + second & WORD, a, b, c, d + first & WORD, e, f, g
        for i, word in enumerate((a, b, c, d, e, f, g, h)):
            work[i] = work[i] + word & WORD


@helper
def _turned(word: int, by: int) -> int:
    return (word >> by | word << 32 - by) & WORD


@helper
def _shake_128(order: Any, number: int, length: int, work: Any, bits: Any, first_word: int) -> None:
    """The state is the first 25 words of `work`."""
    for block in range(length // RATE + 1):
        if block:
            _permute(work)
        for i in range(min(RATE, length + 1 - RATE * block)):
            work[i >> 3] ^= _seed_byte(order, number, length, RATE * block + i, 0x1F) << 8 * (i & 7)
    work[RATE // 8 - 1] ^= -1 << 63
    place = RATE
    for i in range(order.words_a_soup):
        word = 0
        for _ in range(32):
            if place == RATE:
                _permute(work)
                place = 0
            pair = work[place >> 3] >> 8 * (place & 7)
            word = word << 1 | int(((pair & 0xFF) << 8 | pair >> 8 & 0xFF) < order.threshold)
            place += 2
        bits[first_word + i] = word


@helper
def _permute(work: Any) -> None:
    """Keccak-f[1600]. The last five words of `work` hold a row at a time."""
    for number in range(24):
        for x in range(5):
            work[25 + x] = work[x] ^ work[x + 5] ^ work[x + 10] ^ work[x + 15] ^ work[x + 20]
        for x in range(5):
            parities = work[25 + (x + 4) % 5] ^ _rotated(work[25 + (x + 1) % 5], 1)
            for y in range(5):
                work[x + 5 * y] ^= parities
        x, y, carried = 1, 0, work[1]
        for step in range(1, 25):
            x, y = y, (2 * x + 3 * y) % 5
            work[x + 5 * y], carried = (
                _rotated(carried, step * (step + 1) // 2 % 64),
                work[x + 5 * y],
            )
        for y in range(5):
            for x in range(5):
                work[25 + x] = work[x + 5 * y]
            for x in range(5):
                work[x + 5 * y] ^= ~work[25 + (x + 1) % 5] & work[25 + (x + 2) % 5]
        work[0] ^= np.int64(KECCAK_ROUNDS[number])


@helper
def _rotated(word: int, by: int) -> int:
    return word << by | word >> 64 - by & (1 << by) - 1
