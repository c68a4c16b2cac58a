"""Compressed points: the bytes that other libraries write, and what a curve file may choose."""

import json
from dataclasses import replace

import pytest
from curve_oracle import INFINITY, OK, Api, write_curve
from harness import NATIVE, compile_only, load
from pmns import curves
from pmns.check import compression
from pmns.cli import main
from pmns.curves import encodings
from test_curves import tiny_curve

CODEC = {"compress", "decompress"}

# For a curve of the catalogue, and an encoding if it is not its own: k, and [k]G as that library printed it.
OUTSIDE = {
    # arkworks 0.5, `serialize_compressed`
    ("Bandersnatch", None): {
        0: "0100000000000000000000000000000000000000000000000000000000000000",
        1: "664197ccb667315e6064e4ee81ad8c3586d5dcba508b7d150f3e12da9e666c2a",
        2: "8b3b90186002391007f0656c7ffa0d9e82422bf38531eee9ee7c8865648f2c2a",
        3: "80400095febb65372c96a52e238934b57b140a702495d484cfa757c18be56326",
        5: "384268dc1fb2954650038f0112e4be0d31e08042110a0f39f8296027fec46cce",
        6: "749b20085bf2fd871f0a524e97c9d4ea4e508dc6e42b30afd5fb6b918cea59d9",
    },
    ("BLS12-377", None): {
        0: "000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040",
        1: "efe91bb26eb1b9ea4e39cdff121548d55ccb37bdc8828218bb419daa2c1e958554ff87bf2562fcc8670a74fede488880",
        2: "9063416a6ded7a8590dc816765610688551930a2c9970ee97e4b2addf3f7617eed52544b5adb6e05919e93413145ed00",
        3: "2eecf6dc04c6ab15f7ce968dbd17d8636e215d6af6112e71a90ca2903854461a911f3a431b2936db07f57111782b2581",
    },
    ("BN254", "arkworks"): {
        0: "0000000000000000000000000000000000000000000000000000000000000040",
        1: "0100000000000000000000000000000000000000000000000000000000000000",
        2: "d3cf876dc108c2d3a81c8716a91678d9851518685b04859b021a132ee7440603",
        3: "f0ab15199655d3f279e6b81547d8159315bdb6b1bc3202f43fea6bc59abf6987",
        4: "761a14e92e6daa4c829965ee832b599b8c20a51d5b45efbebc14f4f84ab6a706",
    },
    # circomlibjs 0.1.7, `packPoint`
    ("BabyJubjub", None): {
        0: "0100000000000000000000000000000000000000000000000000000000000000",
        1: "8b7d2d877a253c4b7733e1b91f05e0fcedf96bd11c2e572549b2a0f703727925",
        2: "53686d2b4005178e1843106f2992a867a01d8a84afbe9e8bda300abfaf6c6601",
        3: "957cfd431b63e4a96bf4f3ef71dfb4c19c31f98958f2944495ae95220e6fd621",
        4: "dc4f6bf477ec17e8f19442c6730e701caaa89050edc595280d3155e00beed782",
        5: "6a9c2a10e7ffcffc1fd8f08367868cd9fd2431978554dbe8ef33cc3707997da1",
    },
    # gnark-crypto 0.22, `Bytes`
    ("BLS12-377", "zcash-bls"): {
        0: "c00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000",
        1: "a08848defe740a67c8fc6225bf87ff5485951e2caa9d41bb188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef",
        2: "80ed453141939e91056edb5a4b5452ed7e61f7f3dd2a4b7ee90e97c9a2301955880661656781dc90857aed6d6a416390",
    },
    # noble-curves 1.9.7, `toHex`
    ("Ed448", None): {
        1: "14fa30f25b790898adc8d74e2c13bdfdc4397ce61cffd33ad7c2a0051e"
        "9c78874098a36c7373ea4b62c7c9563720768824bcb66e71463f6900",
        2: "ed8693eacdfbeada6ba0cdd1beb2bcbb98302a3a8365650db8c4d88a72"
        "6de3b7d74d8835a0d76e03b0c2865020d659b38d04d74a63e905ae80",
    },
    # Bouncy Castle 1.78.1, `getEncoded(true)`
    ("P-224", None): {
        1: "02b70e0cbd6bb4bf7f321390b94a03c1d356c21122343280d6115c1d21",
        2: "03706a46dc76dcb76798e60e6d89474788d16dc18032d268fd1a704fa6",
    },
    ("SM2", None): {
        1: "0232c4ae2c1f1981195f9904466a39c9948fe30bbff2660be1715a4589334c74c7",
        2: "0356cefd60d7c87c000d58ef57fa73ba4d9c0dfa08c08a7331495c2e1da3f2bd52",
    },
    ("FRP256v1", None): {
        1: "03b6b3d4c356c139eb31183d4749d423958c27d2dcaf98b70164c97a2dd98f5cff",
        7: "02c33df0e273a25bccdaccdf7bcb4e4a6cce84a1e3bcfa7e9c8c437759e5cc568e",
    },
}


@pytest.mark.parametrize(("name", "encoding"), OUTSIDE)
def test_points_of_other_libraries(tmp_path, name, encoding):
    curve = curves.load(name)
    spec = write_curve(tmp_path, curve, encoding=encoding) if encoding else name
    api = Api(load(CODEC, curve=spec, representation="mont"))
    for k, text in OUTSIDE[name, encoding].items():
        point, packed = curve.multiply(k, curve.generator), bytes.fromhex(text)
        assert api("decompress", packed) == api.outcome(point)
        assert not point or api("compress", api.encode(point), size=api.packed) == (OK, packed)
        assert compression.write(curves.load(spec), point) == packed


@pytest.mark.parametrize(
    ("form", "p", "a", "b", "encoding", "size"),
    [
        ("Weierstrass", 43, 0, 7, "sec1", 2),
        ("Weierstrass", 23, 1, 1, "zcash-bls", 1),
        ("Weierstrass", 43, 0, 7, "pasta", 1),
        ("Weierstrass", 47, 44, 0, "arkworks", 1),  # (0, 0) is a point, and y = 0 has one sign.
        ("Weierstrass", 127, 1, 7, "arkworks", 2),  # One free bit is too few for its flags.
        ("TwistedEdwards", 61, 60, 6, "edwards", 1),
        ("TwistedEdwards", 59, 2, 8, "arkworks", 1),  # Incomplete, as Bandersnatch is.
        ("TwistedEdwards", 131, 1, 2, "circom", 2),
    ],
)
def test_every_string_on_a_tiny_curve(tmp_path, form, p, a, b, encoding, size):
    spec, points = tiny_curve(tmp_path, form, p, a, b, encoding=encoding)
    curve, api = curves.load(spec), Api(load(CODEC, curve=spec, representation="mont"))
    written = {api("compress", bytes(point), size=size)[1]: (OK, bytes(point)) for point in points}
    assert (api.packed, list(written)) == (size, [compression.write(curve, point) for point in points])
    assert len(written) == len(points)
    infinity = {"zcash-bls": 0xC0, "pasta": 0, "arkworks": 0x40}.get(encoding)
    if form == "Weierstrass" and infinity is not None:
        written[bytes(size - 1) + bytes([infinity])] = INFINITY, bytes(2)
    for string in (value.to_bytes(size, "big") for value in range(256**size)):
        assert api("decompress", string) == written.get(string, api.invalid)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Bandersnatch", "edwards"),
        ("BabyJubjub", "edwards"),
        ("BLS12-377", "sec1"),
        ("Ed448", "edwards"),
        ("BLS12-381", "zcash-bls"),
        ("Vesta", "pasta"),
    ],
)
def test_a_file_that_names_no_encoding_keeps_its_released_one(tmp_path, name, encoding):
    known = curves.load(name)
    loaded = curves.load(write_curve(tmp_path, known))
    assert loaded == replace(known, encoding=encoding)
    assert bool(loaded.notes) == (encoding != known.encoding)
    assert curves.load(write_curve(tmp_path, known, encoding=encoding)).notes == ()


def test_the_summary_warns_when_the_libraries_write_another(tmp_path):
    built = compile_only(
        {"compress"}, curve=write_curve(tmp_path, curves.load("BabyJubjub")), target="native"
    )
    assert "warning: compressed points of BabyJubjub have the encoding edwards" in built.summary
    assert 'put "encoding": "circom" in the curve file' in built.summary


def test_a_choice_overrides_the_catalogue(tmp_path):
    known = curves.load("BLS12-381")
    assert curves.load(write_curve(tmp_path, known, Encoding="SEC 1")) == replace(known, encoding="sec1")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "P-224",
            "sec1: x in 29 big-endian bytes, of which byte 0 has 0x02 set, and 0x01 set if y is odd.",
        ),
        ("BabyJubjub", "circom: y in 32 little-endian bytes, of which byte 31 has 0x80 set if x > (p-1)/2."),
        ("BLS12-381", "0x80 set, and 0x20 set if y > (p-1)/2.\nInfinity is 0xc0 in that byte and zero"),
        ("Pallas", "byte 31 has 0x80 set if y is odd.\nInfinity is all zero."),
    ],
)
def test_descriptions(name, text):
    assert text in encodings.describe(curves.load(name))


def small_object(directory, form, p, a, b, encoding):
    spec, _ = tiny_curve(directory, form, p, a, b, encoding=encoding)
    built = compile_only(CODEC, curve=spec, representation="mont", target=NATIVE[0])
    built.write(directory / "out")
    return directory / "out"


EDWARDS, WEIERSTRASS = ("TwistedEdwards", 61, 60, 6), ("Weierstrass", 43, 0, 7)


def failed(capsys, directory):
    """The functions that `pmns check` finds wrong."""
    status = main(["check", str(directory), "--json"])
    (report,) = json.loads(capsys.readouterr().out)["objects"]
    found = {problem.partition("(")[0] for row in report["rows"] for problem in row["problems"]}
    assert status == bool(found)
    return found


@pytest.mark.parametrize(
    ("curve", "encoding", "other"),
    [(EDWARDS, "circom", "edwards"), (EDWARDS, "edwards", "arkworks"), (WEIERSTRASS, "arkworks", "pasta")],
)
def test_check_tests_the_encoding_that_the_manifest_names(tmp_path, capsys, curve, encoding, other):
    out = small_object(tmp_path, *curve, encoding)
    manifest = json.loads((out / "tiny.json").read_text())
    assert manifest["curve"]["encoding"] == encoding
    assert (out / "tiny.h").read_text().count(f"The encoding is {encoding}:") == 2
    assert failed(capsys, out) == set()
    manifest["curve"]["encoding"] = other
    (out / "tiny.json").write_text(json.dumps(manifest))
    assert failed(capsys, out) == CODEC


@pytest.mark.parametrize("slip", [{"infinity": None}, {"infinity": 0xC0}])
def test_check_finds_a_wrong_infinity(tmp_path, capsys, monkeypatch, slip):
    monkeypatch.setattr(encodings, "SCHEMES", [replace(scheme, **slip) for scheme in encodings.SCHEMES])
    assert failed(capsys, small_object(tmp_path, *WEIERSTRASS, "arkworks")) == {"decompress"}
