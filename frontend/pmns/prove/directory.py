"""Proves the objects in a directory that `pmns compile` wrote."""

import hashlib
from pathlib import Path

from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.base.progress import progress
from pmns.check import objects
from pmns.prove import statements
from pmns.prove.consistency import require_consistent
from pmns.prove.machine.listing import Listing
from pmns.prove.report import Report
from pmns.prove.sections import Row, Section
from pmns.prove.verdicts import Prover


def prove_object(described: Manifest, content: bytes) -> Report:
    exported = {each.name for each in statements.exports(described)}
    others = [f"{described.name}_{name}" for name in described.functions if name not in exported]
    if described.is_source:
        return Report(described.name, [], others, "it is C, and only machine code can be proved")
    if described.modules is None:
        reason = (
            "its manifest states no routines, being too old or too long: compile it, or less of it, again"
        )
        return Report(described.name, [], others, reason)
    listing = Listing(content)
    objects.require_platform(described, listing.architecture, listing.os)
    if described.object_sha256 not in (None, hashlib.sha256(content).hexdigest()):
        raise InputError("the object and its manifest come from different compilations")
    require_consistent(described, described.modules)
    if missing := statements.unstated(described, described.modules):
        reason = "its manifest does not say how {} holds its elements on {}".format(*missing[0])
        return Report(described.name, [], others, reason)
    prover, sections = Prover(listing), []
    with progress(f"proving {described.name}") as tell:
        for module in described.modules:
            rows = []
            for statement in statements.of_module(described, module):
                tell(statement.symbol)
                rows.append(Row(statement, prover.decide(statement)))
            sections += [Section(module, rows)] * bool(rows)
    return Report(
        described.name, sections, others, None if sections else "it has no arithmetic routine of its own"
    )


def prove_directory(directory: Path) -> list[Report]:
    return objects.examine_each(directory, lambda described, _, content: prove_object(described, content))
