"""pmns curves"""

from argparse import ArgumentParser, Namespace

HELP = "list the catalogue"
EXAMPLE = "pmns curves"


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def main(arguments: Namespace) -> int:
    from pmns.base import tables
    from pmns.curves import catalogue

    rows = []
    for entry in catalogue():
        form, encoding = (entry.curve.form, entry.curve.encoding) if entry.curve else ("(field only)", "")
        rows.append((entry.name, entry.p.bit_length(), form, encoding, ", ".join(entry.aliases)))
    print(tables.render(("name", "bits", "form", "encoding", "aliases"), rows))
    return 0
