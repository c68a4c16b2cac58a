"""pmns bench"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from pmns.base import inputs, tables
from pmns.base.errors import InputError
from pmns.base.progress import progress
from pmns.base.textfile import printable
from pmns.cli.options import add_feature_option, add_pipeline_option, assignments, comma_list
from pmns.cli.streams import warn

HELP = "time kernels beside their peers"
EXAMPLE = """pmns bench --curve brainpoolP256r1 --row product,batch
pmns bench --install --row with-arrays
pmns bench --install --field P-256 --target c64 --row product --peers fiat-crypto
pmns bench edited.mlir original.mlir
pmns bench double.txt --field JubJub --repr pmns --pipeline 'plan{fuse=false}'
pmns bench --field JubJub --params one.json --params other.mlir --candidates 3
pmns bench --params published.json --paper"""


def integers(text: str) -> list[int]:
    return [int(word) for word in text.split(",")]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "formulas",
        nargs="*",
        metavar="FORMULA",
        help="time these formula files, with --field or --curve; .mlir files are set against the last",
    )
    add("--field", action="append", default=[], metavar="P", help="time products modulo P; repeatable")
    add("--curve", action="append", default=[], metavar="NAME", help="and scalar multiplication; repeatable")
    add("--degree", type=integers, default=[], metavar="LIST", help="time GF(P^M) for each M, against FLINT")
    add("--nonresidue", metavar="B", help="the B of --degree; default the smallest that works")
    add(
        "--sizes",
        type=int,
        nargs="*",
        metavar="BITS",
        help="compare PMNS, RNS and GMP; default 401 to 3251 bits",
    )
    add("--row", type=comma_list, metavar="LIST", help="only these, such as product,product-x8,single,batch")
    add_feature_option(
        parser,
        "more rows: ecdsa for signing and verifying; pairing for Fp2, Fp12, G2 and the pairing; ntt; msm; "
        "arrays for those two and batches from NumPy",
    )
    add(
        "--log-size",
        type=integers,
        default=[],
        metavar="LIST",
        help="arrays of 2^K items for each K; default 20 from NumPy, 16 for ntt, and 14,18 for msm",
    )
    add("--repr", type=comma_list, metavar="LIST", help="default: auto; in long tables, all that apply")
    add(
        "--params",
        action="append",
        default=[],
        metavar="FILE[:NAME]",
        help="set each parameter set of a file against the standard choice; repeatable",
    )
    add_pipeline_option(parser, repeatable=True)
    add("--candidates", type=int, metavar="N", help="likewise the N best candidates of the search")
    add(
        "--paper",
        action="store_true",
        help="cycles for one call of a product, beside OpenSSL and GMP, as in the paper on PMNS for curves",
    )
    add(
        "--target",
        type=comma_list,
        metavar="LIST",
        help="default: native; one that the CPU lacks is modelled; C is compiled by CC with CFLAGS",
    )
    add("--no-float", action="store_true", help="use no floating-point instruction")
    add("--const", action="append", default=[], metavar="a=-3", help="a constant of the formula; repeatable")
    add("--inputs", type=comma_list, metavar="X1,Y1", help="the formula's inputs")
    add("--outputs", type=comma_list, metavar="X3,Y3", help="the formula's outputs")
    add("--peers", type=comma_list, metavar="LIST", help="only these, such as aws-lc,dalek,openssl")
    add("--install", action="store_true", help="first fetch and build the missing peers, in the user's cache")
    add("--seconds", type=float, default=3.0, metavar="S", help="time to spend on each race; default 3")
    add("--check-model", action="store_true", help="also model the code that runs here, and show the error")
    add("--all", action="store_true", help="race and print every row, not only the table of curves")
    add("--format", default="text", choices=(*tables.FORMATS, "json"), help="what to print; default text")
    add("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    add("-o", "--output", type=Path, metavar="DIR", help="also write every format there, and SVG plots")


def _is_one_screen(arguments: Namespace) -> bool:
    """Unless something is asked for that the table of curves, or the paper's, would not show."""
    if arguments.all or arguments.row is not None or arguments.format in ("csv", "json"):
        return False
    subject = arguments.field or arguments.curve or arguments.sizes is not None or arguments.formulas
    compared = arguments.params or arguments.pipeline or arguments.candidates or len(arguments.repr or ()) > 1
    return bool(arguments.paper or not (subject or compared))


def main(arguments: Namespace) -> int:
    from pmns import bench
    from pmns.bench import drivers, peers, report, sheets
    from pmns.bench.toolchain import Toolchain
    from pmns.emit.files import write_all

    one_screen = _is_one_screen(arguments)
    settings = bench.Settings(
        peers=(peers.for_paper if arguments.paper else peers.named)(arguments.peers),
        fields=arguments.field,
        curves=arguments.curve,
        sizes=() if arguments.sizes is None else arguments.sizes or bench.SIZES,
        degrees=arguments.degree,
        formulas=arguments.formulas,
        rows=arguments.row,
        representations=arguments.repr,
        targets=arguments.target,
        seconds=arguments.seconds,
        options={
            "nonresidue": arguments.nonresidue,
            "floating_point": not arguments.no_float,
            "constants": assignments(arguments.const, "--const"),
            "inputs": arguments.inputs,
            "outputs": arguments.outputs,
        },
        thorough=not one_screen or arguments.paper or arguments.output is not None,
        check_model=arguments.check_model,
        features=arguments.features,
        params=arguments.params,
        pipelines=arguments.pipeline,
        candidates=arguments.candidates,
        paper=arguments.paper,
        log_sizes=arguments.log_size,
    )
    heats = bench.heats(settings)
    settings = replace(settings, peers=peers.for_targets(settings.peers, arguments.target or ["native"]))
    drivers.own("ours")  # Without a C compiler, fail now.
    toolchain = Toolchain.find() if any(each.is_source for heat in heats for each in heat.requests) else None
    read = [
        *inputs.of_files(arguments.formulas),
        *inputs.of_specs([*arguments.field, *arguments.curve, *arguments.params]),
        *inputs.of_files(path for heat in heats for path in heat.steps),
    ]
    if arguments.output:  # Refuse before the races, not minutes later.
        inputs.require_spared(arguments.output, [f"bench.{each}" for each in report.SUFFIXES.values()], read)
        existing = next(
            path for path in (arguments.output, *arguments.output.absolute().parents) if path.exists()
        )
        if not existing.is_dir():
            raise InputError(f"cannot write to {printable(str(arguments.output))}: {existing.name} is a file")
    races, failed = [], False
    for peer in settings.peers if arguments.install else ():
        try:
            with progress(f"installing {peer.label}", quiet=0) as say:
                peer.install(say)
        except InputError as error:
            warn(str(error))
            failed = True
    for number, heat in enumerate(heats, 1):
        with progress(f"[{number}/{len(heats)}] {heat.subject}", quiet=0) as say:
            races.append(heat.run(settings, say))
        if not one_screen and arguments.format not in ("csv", "json"):
            print(report.render_sheet(sheets.detail(races[-1]), arguments.format), end="", flush=True)
    entered = [peer for peer in settings.peers if any(peer.label == p.name for r in races for p in r.peers)]
    result = report.Report(races, {peer.label: peer.describe() for peer in entered}, toolchain)
    if one_screen:
        print(result.screen(arguments.format, modelled=arguments.target is not None), end="", flush=True)
    else:
        print(result.render(arguments.format, with_races=False), end="", flush=True)
    for peer in entered:
        if result.peers[peer.label] is None:
            warn(f"{peer.label} was not measured: {peer.remedy}")
    for race in races:
        for contender in race.contenders:
            if contender.wrong:
                print(f"pmns: {race.title}: {contender.name} gave a wrong result", file=sys.stderr)
            elif contender.difference:
                differs = f"{contender.name} differs from {race.baseline}: {contender.difference.where}"
                print(f"pmns: {race.title}: {differs}", file=sys.stderr)
    if arguments.output:
        write_all(arguments.output, result.files(), read)
    for race in races:
        if not any(own.compiled for own in race.ours):
            raise InputError(f"{race.subject}: {race.ours[0].note}")
    return int(failed or any(race.has_failed for race in races))
