"""pmns curves"""

from argparse import ArgumentParser, Namespace

HELP = "list the catalogue, and which of its curves have pairings"
EXAMPLE = "pmns curves"


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def main(arguments: Namespace) -> int:
    from pmns.base import tables
    from pmns.curves import catalogue
    from pmns.curves.pairings import member_of

    rows = []
    for entry in catalogue():
        form, encoding = (entry.curve.form, entry.curve.encoding) if entry.curve else ("(field only)", "")
        family = member.family if entry.curve and (member := member_of(entry.curve)) else ""
        rows.append((entry.name, entry.p.bit_length(), form, encoding, family, ", ".join(entry.aliases)))
    print(tables.render(("name", "bits", "form", "encoding", "pairing", "aliases"), rows))
    return 0
