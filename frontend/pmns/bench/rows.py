"""What can be timed. The keys are those of `--row`, of the CSV and of the JSON."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    function: str
    """Ours, without its prefix."""
    width: int = 1
    """Whether it runs in the representation for one input, or in that for eight."""
    helpers: tuple[str, ...] = ()
    """Further functions that its trial calls."""


PRODUCT = Row("product", "product, one lane", "mul")
PRODUCT_X8 = Row("product-x8", "product, eight lanes", "x8_mul", 8)
LATENCY = Row("latency", "product, one lane, latency", "mul")
CALL = Row("call", "product, one call by itself", "mul")
ADD = Row("add", "addition, one lane", "add")
ADD_X8 = Row("add-x8", "addition, eight lanes", "x8_add", 8)
FIXED_BASE = Row("fixed-base", "scalar multiplication, fixed base", "scalarmult_base")
SINGLE = Row("single", "scalar multiplication, single", "scalarmult")
BATCH = Row("batch", "scalar multiplication, batch", "scalarmult_batch", 8)
SUBGROUP = Row("subgroup", "scalar multiplication in the subgroup, single", "scalarmult_subgroup")
SUBGROUP_BATCH = Row(
    "subgroup-batch", "scalar multiplication in the subgroup, batch", "scalarmult_subgroup_batch", 8
)
X25519 = Row("x25519", "X25519, single", "x25519")
X25519_BATCH = Row("x25519-batch", "X25519, batch", "x25519_batch", 8)
INVERSE = Row("inverse", "inverse", "inv")
POWER = Row("power", "power", "pow")
POWER_X8 = Row("power-x8", "power, eight lanes", "x8_pow", 8)
POWER_VARTIME = Row("power-vartime", "power, variable time", "pow_vartime")
POWER_FIXED = Row("power-fixed", "power, fixed base", "pow_fixed")
FORMULA = Row("formula", "formula, one lane", "formula")
FORMULA_X8 = Row("formula-x8", "formula, eight lanes", "x8_formula", 8)
FP2_PRODUCT = Row("fp2-product", "Fp2 product, one lane", "mul")
FP2_PRODUCT_X8 = Row("fp2-product-x8", "Fp2 product, eight lanes", "x8_mul", 8)
FP2_SQUARE = Row("fp2-square", "Fp2 square, one lane", "sqr")
FP2_SQUARE_X8 = Row("fp2-square-x8", "Fp2 square, eight lanes", "x8_sqr", 8)
FP12_PRODUCT = Row("fp12-product", "Fp12 product, one lane", "fp12_mul")
FP12_PRODUCT_X8 = Row("fp12-product-x8", "Fp12 product, eight lanes", "x8_fp12_mul", 8)
G2 = Row("g2", "G2 multiplication in the subgroup, single", "g2_scalarmult_subgroup")
G2_BATCH = Row("g2-batch", "G2 multiplication in the subgroup, batch", "g2_scalarmult_subgroup_batch", 8)
PAIRING = Row("pairing", "pairing, single", "pairing_subgroup")
PAIRING_BATCH = Row("pairing-batch", "pairing, batch", "pairing_subgroup_batch", 8)
PAIRING_CHECK = Row("pairing-check", "checked product of four pairings", "pairing_check")
SIGN = Row("sign", "ECDSA, signing", "ecdsa_sign")
VERIFY = Row("verify", "ECDSA, verifying", "ecdsa_verify_vartime")
VERIFY_BATCH = Row("verify-batch", "ECDSA, verifying in a batch", "ecdsa_verify_batch_vartime", 8)
NUMPY_PRODUCT = Row("numpy-product", "products from NumPy", "mul", 8)
NUMPY_POWER = Row("numpy-power", "(x + y)^7 from NumPy", "seventh_power", 8)
_FOR_NTT = ("vec_bytes", "vec_from_bytes", "vec_to_bytes", "ntt_table_bytes", "ntt_prepare")
NTT = Row("ntt", "NTT", "ntt", 8, _FOR_NTT)
NTT_COLD = Row("ntt-cold", "NTT, making its roots", "ntt", 8, _FOR_NTT)
MSM = Row("msm", "MSM", "msm_vartime", 8, ("msm_scratch_bytes",))

PRODUCTS = (PRODUCT, PRODUCT_X8, LATENCY)
PAPER = (CALL, LATENCY, PRODUCT)
SUMS = (ADD, ADD_X8)
VARIABLE_BASE = (SINGLE, BATCH, SUBGROUP, SUBGROUP_BATCH)
SCALARMULTS = (*VARIABLE_BASE, FIXED_BASE)
EXCHANGES = (X25519, X25519_BATCH)
ON_CURVES = (*SCALARMULTS, *EXCHANGES)
POWERS = (POWER, POWER_X8, POWER_VARTIME, POWER_FIXED)
FORMULAS = (FORMULA, FORMULA_X8)
FP2_PRODUCTS = (FP2_PRODUCT, FP2_PRODUCT_X8)
FP2_SQUARES = (FP2_SQUARE, FP2_SQUARE_X8)
FP12_PRODUCTS = (FP12_PRODUCT, FP12_PRODUCT_X8)
TOWERS = {"fp2_products": FP2_PRODUCTS, "fp2_squares": FP2_SQUARES, "fp12_products": FP12_PRODUCTS}
"""By the functions of c/pairing.h."""
ON_G2 = (G2, G2_BATCH)
PAIRINGS = (PAIRING, PAIRING_BATCH, PAIRING_CHECK)
WITH_PAIRING = (*FP2_PRODUCTS, *FP2_SQUARES, *FP12_PRODUCTS, *ON_G2, *PAIRINGS)
VERIFYING = (VERIFY, VERIFY_BATCH)
WITH_ECDSA = (SIGN, *VERIFYING)
FROM_NUMPY = (NUMPY_PRODUCT, NUMPY_POWER)
WITH_NTT = (NTT, NTT_COLD)
WITH_ARRAYS = (*FROM_NUMPY, *WITH_NTT, MSM)
"""Their result is that of a whole array."""
_OPTIONAL = (*WITH_ECDSA, *WITH_PAIRING, *WITH_ARRAYS)
ALL = (*PRODUCTS, CALL, *SUMS, *ON_CURVES, INVERSE, *POWERS, *FORMULAS, *_OPTIONAL)
FEATURES = {
    "ecdsa": WITH_ECDSA,
    "pairing": WITH_PAIRING,
    "ntt": WITH_NTT,
    "msm": (MSM,),
    "arrays": WITH_ARRAYS,
}
"""The rows that each value of `--with` adds."""
GROUPS = {f"with-{feature}": added for feature, added in FEATURES.items()}
"""Further keys of `--row`."""
HEADLINE = (PRODUCT, PRODUCT_X8, SINGLE, BATCH)
ONE_LANE = {
    PRODUCT_X8: PRODUCT,
    ADD_X8: ADD,
    BATCH: SINGLE,
    SUBGROUP_BATCH: SUBGROUP,
    X25519_BATCH: X25519,
    POWER_X8: POWER,
    FORMULA_X8: FORMULA,
    FP2_PRODUCT_X8: FP2_PRODUCT,
    FP2_SQUARE_X8: FP2_SQUARE,
    FP12_PRODUCT_X8: FP12_PRODUCT,
    G2_BATCH: G2,
    PAIRING_BATCH: PAIRING,
    VERIFY_BATCH: VERIFY,
}
"""For each row in eight lanes, the same work in one."""
