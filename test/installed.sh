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
pmns compile cubic.txt --field JubJub --repr pmns --target x86-64 --emit mlir -o out
cat >step.py <<'EOF'
from pmns import mlir

def count(module):
    print(len(mlir.walk(module, mlir.pmns.InternalReduceOp)), "reductions")
EOF
pmns run cubic.txt --field 101 --repr pmns --pipeline plan,step.py:count x=5 | grep -x '[1-9][0-9]* reductions'
pmns-opt --split-input-file --pmns-plan out/cubic.mlir | grep -c pmns.internal_reduce
