"""Published test vectors, and exchanges with OpenSSL."""

import json
import random
import re

import pytest
from curve_oracle import INFINITY, INVALID, OK, Api
from harness import grid, load, swept
from libcrypto import OpenSSL
from pmns import curves
from shared_data import SHARED, needs_shared

VECTORS = SHARED / "data/vectors"
EXCHANGE = {"scalarmult_base", "ecdh"}

# dA, dB and x_Z from appendix A.
RFC_7027 = {
    "brainpoolP256r1": (
        "81DB1EE100150FF2EA338D708271BE38300CB54241D79950F77B063039804F1D",
        "55E40BC41E37E3E2AD25C3C6654511FFA8474A91A0032087593852D3E7D76BD3",
        "89AFC39D41D3B327814B80940B042590F96556EC91E6AE7939BCE31F3A18BF2B",
    ),
    "brainpoolP384r1": (
        "1E20F5E048A5886F1F157C74E91BDE2B98C8B52D58E5003D57053FC4B0BD65D6F15EB5D1EE1610DF870795143627D042",
        "032640BC6003C59260F7250C3DB58CE647F98E1260ACCE4ACDA3DD869F74E01F8BA5E0324309DB6A9831497ABAC96670",
        "0BD9D3A7EA0B3D519D09D8E48D0785FB744A6B355E6304BC51C229FBBCE239BBADF6403715C35D4FB2A5444F575D4F42",
    ),
    "brainpoolP512r1": (
        "16302FF0DBBB5A8D733DAB7141C1B45ACBC8715939677F6A56850A38BD87BD59"
        "B09E80279609FF333EB9D4C061231FB26F92EEB04982A5F1D1764CAD57665422",
        "230E18E1BCC88A362FA54E4EA3902009292F7F8033624FD471B5D8ACE49D12CF"
        "ABBC19963DAB8E2F1EBA00BFFB29E4D72D13F2224562F405CB80503666B25429",
        "A7927098655F1F9976FA50A9D566865DC530331846381C87256BAF3226244B76"
        "D36403C024D7BBF0AA0803EAFF405D3D24F11A9B5C0BEF679FE1454B21C4CD1F",
    ),
}

# Section 5.2: a scalar, a coordinate and their product; then the iterated test after 1 and 1,000 rounds.
RFC_7748 = {
    "x25519": (
        "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
        "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
        "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51",
    ),
    "x448": (
        "3d262fddf9ec8e88495266fea19a34d28882acef045104d0d1aae121"
        "700a779c984c24f8cdd78fbff44943eba368f54b29259a4f1c600ad3",
        "06fce640fa3487bfda5f6cf2d5263f8aad88334cbd07437f020f08f9"
        "814dc031ddbdc38c19c6da2583fa5429db94ada18aa7a7fb4ef8a086",
        "ce3e4ff95a60dc6697da1db1d85e6afbdf79b50a2412d7546d5f239f"
        "e14fbaadeb445fc66a01b0779d98223961111e21766282f73dd96b6f",
        "3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a"
        "4d23a8cd0db897086239492caf350b51f833868b9bc2b3bca9cf4113",
        "aa3b4749d55b9daf1e5b00288826c467274ce3ebbdd5c17b975e09d4"
        "af6c67cf10d087202db88286e2b79fceea3ec353ef54faa26e219f38",
    ),
}


@pytest.mark.parametrize(
    ("name", "representation"),
    grid(RFC_7027, ["pmns", "mont"], sweep=lambda name, kind: kind == "pmns" and "256" not in name),
)
def test_rfc_7027(name, representation):
    api = Api(load(EXCHANGE, curve=name, representation=representation))
    first, second, shared = map(bytes.fromhex, RFC_7027[name])
    for ours, theirs in ((first, second), (second, first)):
        assert api("ecdh", ours, api("scalarmult_base", theirs)[1], size=api.size) == (OK, shared)


@pytest.mark.parametrize("representation", ["pmns", "mont"])
@pytest.mark.parametrize(("name", "base"), [("x25519", 9), ("x448", 5)])
def test_rfc_7748(name, base, representation):
    api = Api(load({name}, curve=name, representation=representation))
    scalar, coordinate, product, once, thousand = map(bytes.fromhex, RFC_7748[name])
    size, p = api.size, curves.load(name).p
    assert api(name, scalar, coordinate, size=size) == (OK, product)
    k = u = base.to_bytes(size, "little")
    for i in range(1000):
        k, u = api(name, k, u, size=size)[1], k
        assert i or k == once
    assert k == thousand
    assert api(name, scalar, bytes(size), size=size) == (INFINITY, bytes(size))
    # A coordinate is taken modulo p, and X25519 ignores its top bit.
    odd = (p + base) | (1 << 255 if name == "x25519" else 0)
    assert api(name, base.to_bytes(size, "little"), odd.to_bytes(size, "little"), size=size) == (OK, once)


@needs_shared
@pytest.mark.parametrize("name", ["P-192", "P-224", "P-256", "P-384", "P-521"])
def test_nist_key_agreement(name):
    api = Api(load(EXCHANGE, curve=f"{SHARED}/data/std-curves/nist/curves.json:{name}"))
    section = (VECTORS / "KAS_ECC_CDH_PrimitiveTest.txt").read_text().split(f"[{name}]")[1].split("[")[0]
    cases = section.split("COUNT")[1:]
    assert len(cases) == 25
    for case in cases:
        v = {key: int(value, 16) for key, value in re.findall(r"(\w+) = (\w+)", case)}
        assert api("scalarmult_base", api.scalar(v["dIUT"])) == (OK, api.encode((v["QIUTx"], v["QIUTy"])))
        got = api("ecdh", api.scalar(v["dIUT"]), api.encode((v["QCAVSx"], v["QCAVSy"])), size=api.size)
        assert got == (OK, v["ZIUT"].to_bytes(api.size, "big"))


@needs_shared
def test_eip_2537():
    """Its identity is all zero, which is no affine point; its coordinates are padded to 64 bytes."""
    api = Api(load({"scalarmult", "point_add", "is_in_subgroup"}, curve="BLS12-381"))

    def cases(name):
        for case in json.loads((VECTORS / f"{name}_G1_bls.json").read_text()):
            yield (
                bytes.fromhex(case["Input"]),
                bytes.fromhex(case.get("Expected", "")),
                case.get("ExpectedError"),
            )

    def point(padded):
        return padded[16:64] + padded[80:128]

    def outcome(expected, *operands):
        return (
            api.invalid
            if not all(map(any, operands))
            else (OK if any(expected) else INFINITY, point(expected))
        )

    for given, expected, _ in cases("mul"):
        assert api("scalarmult", given[128:], point(given)) == outcome(expected, point(given))
    for given, expected, _ in cases("add"):
        operands = point(given), point(given[128:])
        assert api("point_add", *operands) == outcome(expected, *operands)
    # Lengths and padding are the caller's to check.
    refused = [
        (given, error) for given, _, error in cases("fail-mul") if not re.search("length|top bytes", error)
    ]
    assert len(refused) == 4
    for given, error in refused:
        assert api.library["is_in_subgroup"](point(given)) == 0
        assert api("scalarmult", given[128:], point(given))[0] == (OK if "subgroup" in error else INVALID)


@needs_shared
def test_sapling():
    api = Api(load({"scalarmult", "compress", "decompress", "is_in_subgroup"}, curve="JubJub"))

    def rows(name):
        _, (keys,), *values = json.loads((VECTORS / f"sapling_{name}.json").read_text())
        return [dict(zip(keys.split(", "), row, strict=True)) for row in values]

    def times(scalar, packed, factor=1):
        status, point = api("decompress", bytes.fromhex(packed))
        assert status == OK
        k = api.scalar(int.from_bytes(bytes.fromhex(scalar), "little") * factor)
        return api("compress", api("scalarmult", k, point)[1], size=32)[1].hex()

    (generators,) = rows("generators")
    for packed in generators.values():
        assert api.library["is_in_subgroup"](api("decompress", bytes.fromhex(packed))[1]) == 1
    for row in rows("key_components"):
        assert (times(row["ask"], generators["skb"]), times(row["nsk"], generators["pkb"])) == (
            row["ak"],
            row["nk"],
        )
    for row in rows("note_encryption"):
        assert (
            times(row["ivk"], row["epk"], 8)
            == times(row["esk"], row["default_pk_d"], 8)
            == row["shared_secret"]
        )


@pytest.mark.parametrize("count", [25, *swept(1000)])
@pytest.mark.parametrize("bits", [160, 192, 224, 256, 320, 384, 512])
def test_exchanges_with_openssl(bits, count):
    name, rng = f"brainpoolP{bits}r1", random.Random(bits)
    api, openssl = Api(load(EXCHANGE, curve=name)), OpenSSL(name)
    for _ in range(count):
        secret = rng.randbytes(api.scalar_size)
        public, shared = openssl.exchange(api("scalarmult_base", secret)[1], api.size)
        assert api("ecdh", secret, public, size=api.size) == (OK, shared), public.hex()
