"""pmns curves"""

from argparse import ArgumentParser, Namespace

HELP = "list the catalogue"
EXAMPLE = "pmns curves"


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def main(arguments: Namespace) -> int:
    from pmns.curves import catalogue

    print(f"{'name':17}{'bits':6}{'form':13}{'encoding':11}aliases")
    for entry in catalogue():
        form, encoding = (entry.curve.form, entry.curve.encoding) if entry.curve else ("(field only)", "")
        aliases = ", ".join(entry.aliases)
        print(f"{entry.name:17}{entry.p.bit_length():<6}{form:13}{encoding:11}{aliases}".rstrip())
    return 0
