// A named pipeline takes the options of its passes.

// DEFINE: %{passes} = pmns-opt %s --dump-pass-pipeline -o /dev/null

// RUN: pmns-opt %s --pmns-plan | FileCheck %s --check-prefix=FUSED
// RUN: pmns-opt %s --pmns-plan='fuse=false fuse' | FileCheck %s --check-prefix=FUSED
// FUSED-COUNT-2: pmns.toeplitz_mul
// FUSED-NEXT: modarith.add {{.*}} !pmns.wide
// FUSED-NEXT: pmns.internal_reduce
// FUSED-NEXT: return

// RUN: pmns-opt %s --pmns-plan='fuse=false toeplitz=false' | FileCheck %s --check-prefix=APART
// APART: pmns.poly_mul
// APART-NEXT: pmns.external_reduce
// APART-NEXT: pmns.internal_reduce
// APART-NEXT: pmns.poly_mul
// APART-NEXT: pmns.external_reduce
// APART-NEXT: pmns.internal_reduce
// APART-NEXT: modarith.add {{.*}} !pmns.poly

// An option overrides what the shape or the target would choose, and leaves the pass's others alone.
// RUN: %{passes} --pmns-pipeline='target=avx2 squares=false contracts=false copies=3 most=7' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GIVEN
// GIVEN: modarith-to-pmns{split=true squares=false toeplitz=true}
// GIVEN: plan-reductions{contracts=false fuse=true}
// GIVEN: outline-products{copies=3 packed=false}
// GIVEN: outline-sums{most=7 packed=false}
// RUN: %{passes} --pmns-plan='packed split' 2>&1 | FileCheck %s --check-prefix=PACKED
// PACKED: modarith-to-pmns{split=true squares=false toeplitz=true}

// It does not reach a pass that stands before the pipeline.
// RUN: %{passes} --pass-pipeline='builtin.module(plan-reductions,pmns-plan{fuse=false})' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OWN
// OWN: plan-reductions{contracts=true fuse=true}
// OWN: plan-reductions{contracts=true fuse=false}

// This module has no system for mont, so only the list of passes is of use.
// RUN: not %{passes} --mont-plan='with=pmns toeplitz=false' 2>&1 | FileCheck %s --check-prefix=WITH
// WITH: modarith-to-mont,modarith-to-pmns{split=true squares=true toeplitz=false}

// RUN: pmns-opt %s --pmns-plan=remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARKS
// REMARKS: remark: pmns.internal_reduce: |coefficients| <=

// RUN: not pmns-opt %s --mont-plan=toeplitz=false 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: 'toeplitz' is an option of modarith-to-pmns, which this pipeline does not run
// RUN: not pmns-opt %s --pmns-plan='plan=false fuse=false' 2>&1 | FileCheck %s --check-prefix=UNPLANNED
// UNPLANNED: 'fuse' is an option of plan-reductions, which this pipeline does not run
// RUN: not pmns-opt %s --pmns-plan=most=7 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: no such option most
// RUN: not pmns-opt %s --pmns-plan=fuse=perhaps 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: 'perhaps' is no value for 'fuse'
// RUN: not pmns-opt %s --pmns-plan=with=arith 2>&1 | FileCheck %s --check-prefix=DIALECT
// DIALECT: there is no representation 'arith'

// RUN: pmns-opt --help | FileCheck %s --check-prefix=HELP
// HELP: --mont-plan
// HELP: --fuse[=<bool>] {{ *}}- Run `delay-reductions` first (plan-reductions)
// HELP-NOT: --toeplitz
// HELP: --pmns-pipeline
// HELP: --copies=<value> {{.*}} (outline-products)
// HELP: --toeplitz[=<bool>] {{.*}} (modarith-to-pmns)
// HELP: --pmns-plan

!f = !modarith.elem<170141183460469231731687303715884105727>
#system = #pmns.system<p = 170141183460469231731687303715884105727, gamma = 8796093022208, E = [-4, 0, 0, 1], G = [[-1, 0, 2199023255552], [-8796093022208, 1, 0], [0, -8796093022208, 1]], phi_bits = 64, delta = 569>

module attributes {modarith.representation = #system} {
  func.func @dot(%a: !f, %b: !f, %c: !f, %d: !f) -> !f {
    %ab = modarith.mul %a, %b : !f
    %cd = modarith.mul %c, %d : !f
    %r = modarith.add %ab, %cd : !f
    return %r : !f
  }
}
