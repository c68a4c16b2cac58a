#!/usr/bin/env bash
# Installs pmns from a wheel or a git URL into a fresh environment outside the checkout, and uses it there.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${PYTHON:-python3}" -m venv "$work/env"
"$work/env/bin/pip" install --quiet "$1"
cd "$work"
PATH=$work/env/bin:$PATH

pmns --version
echo 'y = x^3 + 7' >cubic.txt
pmns run cubic.txt --field 101 x=5 | grep -x 'y = 31'
pmns compile --curve brainpoolP256r1 --name bp -o out
pmns check out
python - <<'EOF'
import importlib.util
import pmns

# Doubles the generator of RFC 5639 by the tangent rule.
p = 0xA9FB57DBA1EEA9BC3E660A909D838D726E3BF623D52620282013481D1F6E5377
a = 0x7D5A0975FC2C3057EEF67530417AFFE7FB8055C126DC5C6CE94A4B44F330B5D9
x = 0x8BD2AEB9CB7E57CB2C4B482FFC81B7AFB9DE27E1E3BD23C23A4453BD9ACE3262
y = 0x547EF835C3DAC4FD97F8461A14611DC9C27745132DED8E545C1D54C72F046997
slope = (3 * x * x + a) * pow(2 * y, -1, p)
x2 = (slope * slope - 2 * x) % p
library = pmns.load("out/bp.json")
assert library.function("scalarmult_base")(2) == (x2, (slope * (x - x2) - y) % p)
if importlib.util.find_spec("numpy"):
    assert library.function("mul").batch([2, x], y).tolist() == [2 * y % p, x * y % p]
    print("a batch passed")
EOF
pmns compile cubic.txt --field JubJub --repr pmns --target x86-64 --emit mlir -o out
cat >step.py <<'EOF'
from pmns import mlir

def count(module):
    print(len(mlir.walk(module, mlir.pmns.InternalReduceOp)), "reductions")
EOF
pmns run cubic.txt --field 101 --repr pmns --pipeline plan,step.py:count x=5 | grep -x '[1-9][0-9]* reductions'
pmns-opt --split-input-file --pmns-plan out/cubic.mlir | grep -c pmns.internal_reduce

# In a manylinux wheel each library has its own libstdc++, and an exception must still get from one to another.
python - <<'EOF' | grep '^refused'
from pmns import InputError
from pmns.ir import types

try:
    types.secret(2**31)
except InputError as error:
    print("refused:", error)
EOF
