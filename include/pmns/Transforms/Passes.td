#ifndef PMNS_PASSES_TD
#define PMNS_PASSES_TD

include "pmns/Transforms/PassBase.td"

def VerifyKernel : ModulePass<"verify-kernel"> {
  let summary = "Refuse a user's kernel that has an op or a size that is not allowed, or that misuses an array";
  let description = [{
    It runs the loops, indices and addresses of each public function. Every access must stay inside a
    live array of its type, read only what was written, and leave constants alone. No shift, division
    or loop step may be undefined. The kernel may be in `modarith` or planned; `verify-bounds` proves its bounds.

    With `arrays`, a C caller's memory and what is carved from any other are left to the checks that the kernel
    makes as it runs.
  }];
  let options = [
    Option<"publics", "publics", "bool", "false", "Allow public integers as arguments, with any value">,
    Option<"arrays", "arrays", "bool", "false", "Allow pointers as arguments, and the ops that mix lanes or reach bytes">
  ];
}

def AnalyseSecrecy : ModulePass<"analyse-secrecy"> {
  let summary = "Mark the public functions whose timing shows a secret, and those that need one lane";
  let description = [{
    If the result of `modarith.declassify` or `modarith.to_mask` reaches a branch, an address or an op of
    variable latency, the function gets `modarith.variable_time`, with the file and line of that op.
    So it does for a `modarith.lookup` that is marked `modarith.direct`.
    It gets `modarith.one_lane` if it would mean something else with several inputs side by side.
  }];
}

def CountOps : ModulePass<"count-ops"> {
  let summary = "Record how often a call of each kernel runs each op, as `modarith.counts`";
  let description = [{
    It counts through calls and loops, before or after planning. The planner's ops are under `inserted`,
    and the others under `written`. `exact` is false if the counts vary, or a very long loop hides them.

    Once there is a representation, `products` and `reductions` total the written ops that multiply and
    that reduce. `inserted_reductions` and `inserted_carries` total the planner's.
  }];
}

def PackProducts : ModulePass<"pack-products"> {
  let summary = "Run a program for one input in every lane, and give its independent products a lane each";
  let description = [{
    Byte strings and masks are those of the first lane. An element in memory takes all the lanes, and
    must be the same in each. Products are not moved across a loop, a call or an access to memory.
  }];
  let options = [Option<"lanes", "lanes", "unsigned", "4", "How many products one can stand for">];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def SplitExtensions : ModulePass<"split-extensions"> {
  let summary = "Turn each element of GF(p^m) into m of GF(p), if the module has a system only for that";
  let description = [{
    In memory the coefficients lie in a row, lowest degree first. A product is made a level at a time, for
    each prime factor of m. Levels use Karatsuba's method from the degree that the module states as
    `modarith.karatsuba`, and the schoolbook method below it. The default is 2, and 0 means never.
    A public function on elements of one extension records its degree and nonresidue as `modarith.extension`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def TypePointers : ModulePass<"type-pointers"> {
  let summary = "Give each bare pointer the type that is loaded through it, or refuse memory of two types";
}

def DelayReductions : ModulePass<"delay-reductions"> {
  let summary = "Add products before they are reduced, wherever that saves reductions";
  let description = [{
    A product may have any number of uses. Karatsuba's three products thus share two reductions. A private
    function returns a product unreduced if a caller gains by that. `plan-reductions` must follow: it
    takes back a delay for which the bounds have no room.
  }];
}

def PlanReductions : ModulePass<"plan-reductions"> {
  let summary = "Spend the budget: reduce only where a bound requires it";
  let description = [{
    Each op that it adds carries `modarith.inserted`, and the cause as `modarith.reason`. It states the
    bounds of what each loop carries as `modarith.invariant`. Where that saves reductions, it also lets
    unreduced elements cross a private function's signature, under `modarith.bound`, or lie in an
    array, under a bound in the pointer's type. It keeps to the contracts that are already stated.
  }];
  let options = [
    Option<"fuse", "fuse", "bool", "true", "Run `delay-reductions` first">,
    Option<"contracts", "contracts", "bool", "true", "Let unreduced elements cross calls and arrays">,
  ];
}

def VerifyBounds : ModulePass<"verify-bounds"> {
  let summary = "Prove that no word overflows, that each contract is kept, and that memory has one type";
  let options = [Option<"remarks", "remarks", "bool", "false", "Print each value's bound as a remark">];
}

def OutlineProducts : ModulePass<"outline-products"> {
  let summary = "Share one function between products and reductions of the same shape";
  let description = [{
    Functions marked `modarith.inline` keep their products. The new functions are marked
    `modarith.outlined`, and `verify-bounds` proves each anew with the bounds of each call.
  }];
  let options = [
    Option<"copies", "copies", "unsigned", "0", "How many short products a function may keep in its loops">,
    Option<"packed", "packed", "bool", "false", "Keep the products that take only a few instructions when packed">,
  ];
}

def InterleaveReductions : ModulePass<"interleave-reductions"> {
  let summary = "Run independent reductions of packed elements together, which hides their latency";
  let description = [{
    It follows `outline-products`. Calls of outlined reductions that do not wait for each other become one
    call, as many as the representation can keep in registers. A short block that runs often gets them inline
    instead. Either function is marked `modarith.interleaved`, for which `limb-to-word` schedules its
    products. Each block's terminator gets `modarith.rounds`: how many reductions must follow one another.
  }];
}

def OutlineSums : ModulePass<"outline-sums"> {
  let summary = "Share one function between sums of the same shape, if a module has very many";
  let description = [{
    Run it after `outline-products`. Over an extension field most code is sums, which would overflow a CPU's
    caches of instructions. Short formulas that run often keep theirs. The new functions are marked
    `modarith.outlined` and `modarith.sum`. Such a module shares its choices between elements too.
  }];
  let options = [
    Option<"most", "most", "unsigned", "256", "How many sums a module may keep, if a wide one counts as three">,
    Option<"packed", "packed", "bool", "false", "A sum is a few instructions, so only very long functions share">,
  ];
}

def OutlineEach : ModulePass<"outline-each"> {
  let summary = "Give each op on elements, or on arrays of words, a function that its like share";
  let description = [{
    A target that writes C runs it after `outline-products`, and again on `limb`. The other functions are
    then lists of calls, a line for each step. A constant array becomes a table, unless it repeats one word.
  }];
  let dependentDialects = ["::mlir::limb::LimbDialect", "::mlir::modarith::ModArithDialect"];
}

def StateBounds : ModulePass<"state-bounds"> {
  let summary = "Note on each function the proved bounds of the elements that it takes and gives";
  let description = [{
    The attribute `modarith.notes` holds them in words, and becomes a comment in C. An outlined function gets
    the widest bounds of all its calls. Run it after `verify-bounds`.
  }];
}

def RollLoops : ModulePass<"roll-loops"> {
  let summary = "Make a loop of each copy, and of each function that treats all words of an integer alike";
  let description = [{
    Run it after `outline-each` and `place-buffers`. Arithmetic on elements stays unrolled, for speed.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect"];
}

def EncodedToLimb : ModulePass<"encoded-to-limb"> {
  let summary = "Lower the elements of every representation, and secret integers, to arrays of words";
  let description = "Each representation also gives it a name of its own, such as `mont-to-limb`.";
  let options = [
    Option<"packed", "packed", "bool", "false", "Vectorise across the words of each element that can be packed">,
  ];
  let dependentDialects = ["::mlir::limb::LimbDialect", "::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect"];
}

def CountWordOps : ModulePass<"count-word-ops"> {
  let summary = "Record each function's word operations, by multiplier, as `limb.counts`";
  let description = [{
    Calls and loops with constant bounds count in full; any other loop counts once. An op on a packed
    register counts once too. `limb.report` is the same for every shape: the products of words, and
    the words of distinct constants. It also has the total of `modarith.rounds`.
  }];
}

def PlaceBuffers : ModulePass<"place-buffers"> {
  let summary = "Pass arrays between functions by address, results first, as the C interface does";
  let description = [{
    An array that is loaded, or that is stored once a call has made it, is passed where it lies unless
    something may overwrite it. In a module that shares its sums, copies that run seldom become calls.
  }];
  let dependentDialects = ["::mlir::modarith::ModArithDialect", "::mlir::arith::ArithDialect"];
}

#endif
