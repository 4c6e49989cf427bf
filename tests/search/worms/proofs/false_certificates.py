"""Certificates that each break one condition, and the numbers worth changing in a true one."""

import copy

from tests.certificates import certificate_of
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.proofs import scales, verifier
from wormery.search.worms.rules import Rule

AXES = [(1, 0), (0, 1), (-1, 0), (0, -1)]
STRAIGHT_ON = ((1, 0), [3, 0], [[1, 1, 0]])


def fan(rule="0", cells=(STRAIGHT_ON,), opening=1, rays=AXES, thresholds=([0, 1],)):
    """By default, the true certificate of the straight worm."""
    thresholds = [*thresholds, *[[0, 0]] * len(rays)]
    return {
        "version": 1,
        "kind": "fan",
        "rule": rule,
        "opening": opening,
        "sectors": [{"ray": list(r), "thresholds": thresholds[i]} for i, r in enumerate(rays)],
        "cells": [{"at": list(at), "edges": edges, "times": times} for at, edges, times in cells],
    }


def tower(rule, layers):
    return {"version": 1, "kind": "scale", "rule": rule, "period": 1, "layers": layers}


def first_layers(rule, count):
    """True lemmas, which carry the worm through its first blocks."""
    decisions = follow(Rule(rule), 10**5).decisions
    run = scales.Run({each.situation: each.turn for each in decisions}, lambda: False)
    for _ in range(count - 1):
        run.grow()
    return [layer.listing() for layer in run.layers]


def with_a_window_doubled():
    certificate = copy.deepcopy(certificate_of("1505115"))
    windows = certificate["layers"][3]["windows"]
    windows.append(windows[0])
    return certificate


# For each check, named by its condition and some of its message: a certificate that only it stops.
FALSE = {
    # Worm 200 dies at step 9, and 1040512 at step 569,804.
    ("rule", ""): lambda: fan("200"),
    ("successor", ""): lambda: fan("200", cells=[]),
    ("opening", ""): lambda: fan("200", cells=[], opening=5, thresholds=[[9, 9]] * 4),
    ("period", ""): lambda: tower("1040512", first_layers("1040512", 4)),
    ("origin", ""): lambda: tower("200", [{"blocks": [], "windows": []}] * 2),
    # There is no worm 20525: it would leave the origin by an eaten edge, and on to a highway.
    ("walk", "eaten edge"): lambda: fan(
        "20525",
        opening=15,
        rays=[(-1, -1), (1, -1), (1, 1), (-1, 1)],
        thresholds=[[2, 2], [1, 2], [2, 2], [1, 0]],
        cells=[
            ((-2, -2), [1, 0, 2, 4, 5, 3], [[12, 5, 0], [16, 5, 0], [19, 5, 0]]),
            ((-1, -2), [3, 2], [[13, 5, 0]]),
            ((-1, 0), [0, 5], [[10, 5, 0]]),
        ],
    ),
    # The straight worm makes no second decision.
    ("walk", "whole rule"): lambda: fan("01"),
    # It does not take two steps for each edge.
    ("step", ""): lambda: fan(cells=[((1, 0), [3, 0], [[1, 2, 0]])]),
    # No second worm starts at (0, 1).
    ("predecessor", ""): lambda: fan(
        cells=[STRAIGHT_ON, ((1, 1), [3, 0], [[1, 1, 0]])], thresholds=[[0, 2]]
    ),
    # No worms have been crossing the half-plane y > 0 since before time 0.
    ("order", ""): lambda: fan(
        cells=[
            STRAIGHT_ON,
            ((1, 1), [3, 0], [[1, 1, 0, 0, 0, 0]]),
            ((0, 1), [3, 0], [[0, 0, -1, 0, 0, 0]]),
        ]
    ),
    # It does not visit any vertex twice.
    ("repeat", "cell"): lambda: fan(cells=[((1, 0), [3, 0], [[7, 1, 0]]), STRAIGHT_ON]),
    ("cell", ""): lambda: fan(cells=[STRAIGHT_ON, ((2, 0), [3, 0], [[2, 1, 0]])]),
    ("repeat", "window"): with_a_window_doubled,
    # These sectors do not divide the plane.
    ("fan", "half turn"): lambda: fan(rays=[(1, 0), (0, 1), (0, -1)]),
    ("fan", "not once"): lambda: fan(rays=AXES * 2),
}


def broken_tower(part, layer):
    certificate = copy.deepcopy(certificate_of("1505115"))
    certificate["layers"][layer][part].pop()
    return certificate


# Without one of these checks, the verifier would have nothing to go on with.
DEAD_ENDS = {
    ("walk", "dies"): lambda: fan("200", cells=[], opening=10),
    ("move", ""): lambda: tower("0", [{"blocks": [[63, 0]], "windows": [[2] * 9]}] * 2),
    ("block", ""): lambda: tower("0", [{"blocks": [], "windows": [list(scales.START_WINDOW)]}] * 2),
    ("lemma", ""): lambda: broken_tower("windows", 0),
}


def meaningful_numbers(certificate):
    """Pairs of a container and a key. Where a sector is empty, its shape means nothing."""
    if certificate["kind"] == "scale":
        lists = [row for layer in certificate["layers"] for rows in layer.values() for row in rows]
        single = "period"
    else:
        cells = certificate["cells"]
        lists = [row for cell in cells for row in (cell["at"], cell["edges"], *cell["times"])]
        read = verifier.Fan({}, certificate["sectors"], cells)
        used = {ray for cell in read.cells.values() for ray in cell.rays}
        lists += [each["ray"] for each in certificate["sectors"] if tuple(each["ray"]) in used]
        single = "opening"
    return [(certificate, single), *((row, i) for row in lists for i in range(len(row)))]
