"""The benchmark's model of a core. Its answers are worked out by hand, and none is timed."""

import json
import platform
import shutil
import subprocess
from dataclasses import replace

import pytest
from harness import run_cli, swept
from pmns.abi.manifest import Manifest
from pmns.bench import cores, model, peers, recipes, rows
from pmns.bench.flow import Flow, Lost, buffer
from pmns.bench.race import Contender
from pmns.compiler.build import build
from pmns.compiler.request import make_request
from pmns.ir import targets

pytestmark = [
    pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64"),
    pytest.mark.skipif(not any(map(shutil.which, cores.PROGRAMS[:-1])), reason="needs llvm-mca 17 or later"),
]
ICE_LAKE, ZEN_4 = cores.for_target("avx512-ifma")


def assembled(tmp_path, data="", **functions):
    bodies = (
        f".globl {name}; .type {name}, @function; {name}: {body}; ret; .size {name}, . - {name}"
        for name, body in functions.items()
    )
    (tmp_path / "f.s").write_text(
        "\n".join([".intel_syntax noprefix", *bodies, ".section .rodata", data, ""])
    )
    subprocess.run(["cc", "-c", "f.s"], cwd=tmp_path, check=True)
    return (tmp_path / "f.o").read_bytes()


def cycles_of_a_round(tmp_path, body, core=ICE_LAKE, **functions):
    flow = Flow(assembled(tmp_path, f=f"1: {body}; dec rsi; jne 1b", **functions))
    short, long = (flow.run(core, "f", [[buffer(0), rounds]]).cycles for rounds in (500, 1500))
    return (long - short) / 1000


MULTIPLY = "vmovdqa64 zmm0, [rdi]; vpmadd52luq zmm0, zmm1, zmm2; vpmadd52luq zmm0, zmm1, zmm2"


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("imul rax, rax; imul rax, rax", 6),
        # One port multiplies. The copies are free, and end the chains.
        ("; ".join(["mov rax, rdx; imul rax, rax"] * 10), 10),
        # The two carries are apart, and a sum does not wait for the load of the one before it.
        ("; ".join(["adcx rax, [rdi]; adox rdx, [rdi + 8]"] * 20), 20),
        ("; ".join(["adc rax, rcx; adc rdx, rcx"] * 20), 40),
        ("; ".join(f"vpmadd52luq zmm{i}, zmm30, zmm31" for i in range(12)), 12),
        # Two products, and nine cycles from the store to the load.
        (f"{MULTIPLY}; vmovdqa64 [rdi], zmm0", 17),
    ],
)
def test_a_loop_takes_as_long_as_its_chain_or_its_port(body, cycles, tmp_path):
    assert cycles_of_a_round(tmp_path, body) == pytest.approx(cycles, rel=0.1)


def test_a_chain_through_memory_holds_across_calls_and_only_at_one_address(tmp_path):
    chained, apart = (
        cycles_of_a_round(tmp_path, "call g", g=f"{MULTIPLY}; vmovdqa64 [rdi + {offset}], zmm0")
        for offset in (0, 64)
    )
    assert chained == 17 and apart < 4


def test_zen_4_takes_512_bits_in_two_halves(tmp_path):
    wide, narrow = (
        cycles_of_a_round(tmp_path, "; ".join(f"vpmadd52luq {x}{i}, {x}30, {x}31" for i in range(16)), ZEN_4)
        for x in ("zmm", "ymm")
    )
    assert (wide, narrow) == pytest.approx((16, 8), rel=0.1)


def test_code_that_outgrows_the_decoded_cache_waits_for_the_decoders(tmp_path):
    body = "; ".join(f"vpaddq zmm{i % 8}, zmm30, [rdi + 1001]" for i in range(100))  # Ten bytes each.
    cached, decoded = (cycles_of_a_round(tmp_path, body, replace(ICE_LAKE, decoded=n)) for n in (200, 50))
    assert (cached, decoded) == pytest.approx((50, 1000 / 16), rel=0.05)


def test_a_count_is_followed_through_a_table_the_stack_and_a_carry(tmp_path):
    body = (
        "lea rax, [rip + table]; movzx ecx, byte ptr [rax + rdi]; push rcx; push [rsp]; pop rdx; pop rcx; "
        "cmp rdi, 1; adc edx, 0; 1: dec edx; jne 1b"
    )
    flow = Flow(assembled(tmp_path, "table: .byte 3, 200, 7", f=body))
    assert [flow.run(ICE_LAKE, "f", [[i]]).instructions for i in range(3)] == [9 + 2 * n for n in (4, 200, 7)]


@pytest.mark.parametrize(
    ("write", "rounds"), [("nop", 9), ("vpxor xmm0, xmm0, xmm0", 1), ("vmovdqa xmm0, xmm0", 1)]
)
def test_a_count_is_followed_through_a_vector_whose_top_a_narrow_write_clears(write, rounds, tmp_path):
    body = (
        f"vmovdqu ymm0, [rip + table]; {write}; vmovdqu [rsp - 32], ymm0; 1: dec qword ptr [rsp - 8]; jns 1b"
    )
    flow = Flow(assembled(tmp_path, "table: .quad 1, 2, 3, 8", f=body))
    assert flow.run(ICE_LAKE, "f", [[]]).instructions == 4 + 2 * rounds


@pytest.mark.parametrize("multiply", ["mov rdx, rdi; mulx rdx, rax, rcx", "mov rax, rdi; mul rcx"])
def test_a_count_is_followed_through_a_division_by_a_constant(multiply, tmp_path):
    body = f"movabs rcx, 0xaaaaaaaaaaaaaaab; {multiply}; shr rdx; 1: dec rdx; jne 1b"
    assert Flow(assembled(tmp_path, f=body)).run(ICE_LAKE, "f", [[3002]]).instructions == 5 + 2 * 1000


@pytest.mark.parametrize(
    ("body", "given", "rounds"),
    [
        ("tzcnt rdx, rdi", 96, 5),
        ("tzcnt edx, edi", 1 << 40, 32),
        ("lzcnt edx, edi", 96, 25),
        ("popcnt rdx, rdi", 96, 2),
        ("bswap edx", 7 << 24, 7),
        ("mov cl, 6; bzhi rdx, rdi, rcx", 96, 32),
        ("mov eax, 1000; xor edx, edx; div edi", 96, 40),
        ("mov eax, 1000; xor edx, edx; div rdi; mov edx, eax", 96, 10),
    ],
)
def test_a_count_is_followed_through_an_operation_on_bits(body, given, rounds, tmp_path):
    flow = Flow(assembled(tmp_path, f=f"{body}; 1: dec rdx; jne 1b"))
    assert flow.run(ICE_LAKE, "f", [[given, 0, given]]).instructions == 2 + body.count(";") + 2 * rounds


def test_a_string_instruction_stops_the_model_only_where_it_runs(tmp_path):
    flow = Flow(assembled(tmp_path, f="test edi, edi; je 1f; rep movsb; 1:"))
    assert flow.run(ICE_LAKE, "f", [[0]]).instructions == 3
    with pytest.raises(Lost, match="cannot follow `rep movsb"):
        flow.run(ICE_LAKE, "f", [[1]])


def test_typical_operands_have_random_bits_and_empty_masks(tmp_path):
    count = "xor eax, eax; 1: mov edx, [rdi + 4 * rsi]; and edx, 1; add eax, edx; dec rsi; jne 1b"
    flow = Flow(assembled(tmp_path, count=count, mask="vmovdqu xmm0, [rdi]; vmovq rax, xmm0"))

    def returned(typical):
        return [flow.run(ICE_LAKE, f, [[buffer(0), 1000]], typical).returned for f in ("count", "mask")]

    assert returned(False) == [None, None] and returned(True) == [pytest.approx(500, abs=50), 0]


@pytest.mark.parametrize(("row", "least"), [(rows.NTT, 4), *swept((rows.MSM, 120))])
def test_a_function_on_arrays_is_modelled(row, least):
    """1,024 items take 5 products each in a transform, and 6 for each of about 22 windows in a sum."""
    subject = {"curve": "bp160"} if row == rows.MSM else {"field": "JubJub"}
    code, manifest = compiled_for_ifma({row.function, "x8_mul"}, features=[row.key], **subject)
    model.add_ours(own := Contender("own"), code, manifest, [row], [ICE_LAKE], 1024)
    (cycles,) = own.modelled[row].values()
    products = cycles / 1024 / model.of_function(Flow(code), manifest, rows.PRODUCT_X8, ICE_LAKE)
    assert least < products < 5 * least


def test_a_branch_on_data_is_named_unless_its_answer_is_given(tmp_path):
    code = assembled(tmp_path, f="call is_zero; test eax, eax; jne 1f; nop; 1:", is_zero="mov eax, [rdi]")
    with pytest.raises(Lost, match=r"cannot follow `jne .*` in f"):
        Flow(code).run(ICE_LAKE, "f", [[buffer(0)]])
    counts = [Flow(code, {"is_zero": n}).run(ICE_LAKE, "f", [[buffer(0)]]).instructions for n in (0, 1)]
    assert counts == [7, 6]


def compiled_for_ifma(names, **subject):
    request = make_request(name="k", target=targets.IFMA.name, representation="mont", **subject)
    built = build(replace(request, only=frozenset(names)))
    return built.files["k.o"], Manifest.from_json(built.manifest)


def test_a_power_does_the_same_work_for_each_byte_of_its_exponent():
    flow = Flow(compiled_for_ifma({"pow"}, field="bp256")[0])
    first, second, third = (
        flow.run(ICE_LAKE, "k_pow", [[*map(buffer, range(3)), length]]).instructions
        for length in (10, 11, 31)
    )
    assert third - second == 20 * (second - first)
    assert 8 * 100 <= second - first <= 16 * 250


def test_products_and_scalar_multiplications_are_modelled():
    served = (rows.PRODUCT_X8, rows.BATCH)
    code, manifest = compiled_for_ifma({row.function for row in served}, curve="bp160")
    model.add_ours(own := Contender("own"), code, manifest, served, [ICE_LAKE, ZEN_4])
    found = own.modelled
    for name in ("llvm-mca icelake-server", "llvm-mca znver4"):
        # 160 doublings take from 7 to 10 products each; the additions and the rest take as much again.
        assert 1000 < found[rows.BATCH][name] / found[rows.PRODUCT_X8][name] < 6000


def test_a_peer_is_modelled_between_its_readings_of_the_clock(tmp_path, monkeypatch):
    monkeypatch.setenv("PMNS_CACHE", str(tmp_path))
    peer = peers.Peer("Local", "c/gmp.c", "local", (), True, "1.0", recipes.blst)
    chain, clock = "; ".join(["imul rbx, rbx"] * 1000), "call clock_gettime@PLT"
    peer.home.mkdir(parents=True)
    code = assembled(
        tmp_path,
        time_pairings=f"{chain}; {clock}; {chain}; {clock}; {chain}",
        time_checks="cmp byte ptr [rsi], 0; je 1f; 1:",
    )
    (peer.home / recipes.MODELLED).write_bytes(code)
    model.add_peer(found := Contender("Local"), peer, [*rows.PAIRINGS[::2], rows.PRODUCT], [ICE_LAKE])
    assert found.modelled == {rows.PAIRING: {"llvm-mca icelake-server": 3000}}
    assert found.note == "pairing-check is not modelled: cannot follow `je 0` in time_checks"


def test_the_model_can_be_set_against_this_cpu(monkeypatch):
    monkeypatch.setattr(cores, "this_core", lambda: ICE_LAKE)
    options = "--field 2^127-1 --repr mont --row product --peers gmp --target x86-64 --seconds 0 --json"
    result = json.loads(run_cli("bench", "--check-model", *options.split()))
    ((*_, code, modelled, measured, error),) = next(
        sheet["rows"] for sheet in result["summary"] if sheet["key"] == "model-errors"
    )
    assert code == "mont x86-64" and error == f"{modelled / measured - 1:+.0%}"
