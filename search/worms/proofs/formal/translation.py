"""Certificates and catalogue entries, written as Coq source.

Nothing here need be trusted. Coq checks each theorem, and its statement names the rule.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from wormery.search.worms.catalogue import Entry
from wormery.search.worms.proofs.certificates import Certificate
from wormery.search.worms.rules import digits_of

CATALOGUE = "Catalogue"  # the module that gathers all the others
LONG_RUN = 100_000  # steps; a run this long gets a module, and so a process, of its own

# Worm.v is imported last, so that no other file can change what a statement means.
HEADER = """\
From Coq Require Import NArith List Sint63.
From Wormery Require Import Certificate Tree{modules} Worm.
Import ListNotations.
Local Open Scope nat_scope.

"""
BY_COMPUTING = "vm_cast_no_check (eq_refl true)"  # Leaves the computing to Qed, which checks it.
PROPOSITIONS = {"NeverDies": "never_dies", "DiesAt": "dies_at", "AliveAt": "alive_at"}


class Theorem(NamedTuple):
    """`fate` is a constructor of `entry` in Worm.v. It has either steps or a certificate."""

    fate: str
    rule: str
    steps: int | None = None
    certificate: Certificate | None = None

    @property
    def arguments(self) -> str:
        return _list(self.rule) + ("" if self.steps is None else f" {self.steps}")

    @property
    def entry(self) -> str:
        return f"{self.fate} {self.arguments}"

    @property
    def name(self) -> str:
        return f"worm_{self.rule}_{PROPOSITIONS[self.fate]}{f'_{self.steps}' if self.steps else ''}"

    @property
    def module(self) -> str:
        return f"Rule{self.rule}" if (self.steps or LONG_RUN) >= LONG_RUN else "ShortRuns"


def never_dies(certificate: Certificate) -> Theorem:
    return Theorem("NeverDies", certificate["rule"], certificate=certificate)


def by_running(entries: Iterable[Entry], cap: int) -> list[Theorem]:
    """What running these worms for at most `cap` steps shows. Those not yet parted share one."""
    theorems = {}
    for entry in entries:
        steps = min(entry.steps or cap, cap)
        fate = "DiesAt" if entry.fate == "died" and steps == entry.steps else "AliveAt"
        rule = digits_of(made for made in entry.decisions if made.step < steps)
        theorems[rule] = Theorem(fate, rule, steps)
    return list(theorems.values())


def modules(theorems: Sequence[Theorem]) -> dict[str, str]:
    """The source of each, by name."""
    proofs = defaultdict(list)
    for theorem in theorems:
        proofs[theorem.module].append(_proved(theorem))
    return {name: HEADER.format(modules="") + "\n".join(texts) for name, texts in proofs.items()}


def catalogue(theorems: Sequence[Theorem], whole_tree: bool) -> str:
    """A module that gathers the theorems, and prints what they assume."""
    imports = "".join(f"\n  {name}" for name in dict.fromkeys(each.module for each in theorems))
    entries = _lines(each.entry for each in theorems)
    proved = _lines(f"exist holds ({each.entry}) {each.name}" for each in theorems)
    text = (
        f"{HEADER.format(modules=imports)}Definition entries := {entries}.\n\n"
        f"Theorem all_hold : Forall holds entries.\nProof. exact (all_proved {proved}).\nQed.\n\n"
    )
    if not whole_tree:
        return text + "Print Assumptions all_hold.\n"
    return text + (
        "Theorem whole_tree : is_catalogue entries.\n"
        f"Proof. apply (tree_is_sound _ all_hold). {BY_COMPUTING}. Qed.\n\n"
        "Print Assumptions whole_tree.\n"
    )


def as_term(certificate: Certificate) -> str:
    """The same numbers in the same order, in the notation of Certificate.v."""
    written = _fan if certificate["kind"] == "fan" else _scale
    return f"({written(certificate)})%sint63"


def _proved(theorem: Theorem) -> str:
    data, lemma = "", f"running_is_sound ({theorem.entry})"
    if theorem.certificate is not None:
        data = f"Definition certificate := {as_term(theorem.certificate)}.\n\n"
        lemma = "check_is_sound _ certificate"
    return (
        f"{data}Theorem {theorem.name} : {PROPOSITIONS[theorem.fate]} {theorem.arguments}.\n"
        f"Proof. apply ({lemma}). {BY_COMPUTING}. Qed.\n"
    )


def _fan(certificate: Certificate) -> str:
    def visits(cell: dict[str, Any]) -> Iterator[str]:
        for number, time in enumerate(cell["times"]):
            yield _call(f"visit{len(time)}", *cell["edges"][2 * number :][:2], *time)

    sectors = (
        _call("sector_of", *one["ray"], *one["thresholds"]) for one in certificate["sectors"]
    )
    cells = (f"{_call('cell_of', *one['at'])} {_list(visits(one))}" for one in certificate["cells"])
    return f"{_call('FanCertificate', certificate['opening'])} {_lines(sectors)} {_lines(cells)}"


def _scale(certificate: Certificate) -> str:
    def rows(listed: list[list[int]]) -> str:
        return _lines(_call(f"row{len(row)}", *row) for row in listed)

    layers = (f"({rows(one['blocks'])}, {rows(one['windows'])})" for one in certificate["layers"])
    return f"{_call('ScaleCertificate', certificate['period'])} {_lines(layers)}"


def _call(function: str, *numbers: int) -> str:
    return " ".join([function, *(f"({n})" if n < 0 else str(n) for n in numbers)])


def _list(items: Iterable[str]) -> str:
    return f"[{'; '.join(items)}]"


def _lines(items: Iterable[str]) -> str:
    return "[\n  " + ";\n  ".join(items) + "]"
