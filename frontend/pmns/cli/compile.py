"""pmns compile"""

from argparse import ArgumentParser, Namespace

from pmns.cli.options import add_feature_option, add_kernel_options, comma_list, kernel_options

HELP = "write an object, its header and its manifest"
EXAMPLE = """pmns compile --curve brainpoolP256r1 -o out
pmns compile double.txt --field '2^255 - 19' --const a=-1 --name f25519 -o out
pmns compile --curve brainpoolP384r1 --only mul,sqr -o out
pmns compile --curve JubJub --name jubjub --emit rust -o out
pmns compile --curve BLS12-381 --with pairing --name bls -o out
pmns compile --curve P-256 --name p256 --os macos --target aarch64 -o out
pmns compile double.txt --field JubJub --target cox-rower -o out
pmns compile --curve P-256 --name p256 --tune -o out
pmns compile --curve P-256 --name p256 --tuned out/p256.json -o again"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("formulas", nargs="*", metavar="FORMULA", help="formula files, or .mlir files")
    add_kernel_options(parser, "auto")
    add("--os", metavar="SYSTEM", help="linux, macos or windows; default this machine's")
    add_feature_option(parser)
    add(
        "--only",
        type=lambda text: text.replace(",", " ").split(),
        action="extend",
        metavar="LIST",
        help="just these functions, by their names without the prefix, and what a call of them needs",
    )
    add("-o", "--output", required=True, metavar="DIR", help="where to write")
    add("--name", metavar="N", help="the prefix of files and symbols")
    add(
        "--pow",
        default="auto",
        metavar="METHOD",
        help="in GF(P^M): auto (default), right-to-left, baby-giant or frobenius",
    )
    add(
        "--emit",
        type=comma_list,
        action="extend",
        default=[],
        metavar="LIST",
        help="also so, asm, llvm, mlir, rust",
    )
    add("--primitive-root", metavar="G", help="a generator of GF(P)*, for Rust and ntt; by default the least")
    add("--scalar-primitive-root", metavar="G", help="likewise modulo the curve's order")
    add(
        "--randomize",
        type=int,
        default=0,
        metavar="BITS",
        help="PMNS: add N_randomize, with BITS a coefficient",
    )
    add("--tune", action="store_true", help="time the candidate representations here, and take the fastest")
    add("--tuned", metavar="N.json", help="repeat the choices that --tune recorded in this manifest")


def main(arguments: Namespace) -> int:
    from pmns.compiler import compile

    result = compile(
        arguments.formulas,
        name=arguments.name,
        os=arguments.os,
        emit=arguments.emit,
        randomize=arguments.randomize,
        pow_method=arguments.pow,
        tune=arguments.tune,
        tuned=arguments.tuned,
        features=arguments.features,
        only=arguments.only,
        with_forms=False,
        primitive_root=arguments.primitive_root,
        scalar_primitive_root=arguments.scalar_primitive_root,
        **kernel_options(arguments),
    )
    result.write(arguments.output)
    print(result.summary)
    entries = dict.fromkeys("".join(name.partition("/")[:2]) for name in result.files)
    print(f"wrote {', '.join(entries)} to {arguments.output}")
    return 0
