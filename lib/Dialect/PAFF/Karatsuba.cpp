#include "Karatsuba.h"

using namespace mlir;
using namespace mlir::pmns;

/// A level with more multiplications of registers than this is called, not repeated.
constexpr int64_t kMaxInlineProducts = 128;

Value Karatsuba::slice(Value array, int64_t start, int64_t size) {
  if (start == 0 && size == limb::sizeOf(array))
    return array;
  return arrays.gather(limb::Arrays::like(array, size), array, [&](int64_t j) { return start + j; });
}

Value Karatsuba::twist(Value input) {
  if (system.degree() == 1)
    return input; // The matrix has no entry above its diagonal.
  if (system.smallTwist)
    return words.timesSmall(input, system.nonresidue());
  return words.correct(words.timesConstants(input, {system.nonresidue()}), 1, system.levels.front().matrix);
}

Values Karatsuba::multiply(Value lhs, Value rhs) {
  // A term and its mirror image are congruent, and have one bound. Packed, they share an instruction.
  if (lhs == rhs && system.levels.size() == 1 && !limb::isPacked(lhs.getType()))
    return socle({lhs, twist(rhs), rhs}, /*symmetric=*/true);
  int64_t m = system.degree(), padded = system.levels.front().size;
  Values product =
      level(0, {slice(lhs, 0, padded), slice(twist(rhs), m - padded, padded), slice(rhs, 0, padded)});
  return llvm::map_to_vector(product, [&](Value array) { return slice(array, 0, m); });
}

Values Karatsuba::level(size_t depth, ValueRange operands) {
  auto build = [&](ValueRange given) {
    return depth + 1 == system.levels.size() ? socle(given) : split(depth, given);
  };
  Type type = operands.front().getType();
  int64_t size = system.levels[depth].size;
  // Three levels of splits in a row would overflow the CPU's cache of decoded instructions.
  bool deep = depth > 0 && depth + 2 < system.levels.size();
  if (!deep && size * size / (limb::isPacked(type) ? limb::kPackedWords : 1) <= kMaxInlineProducts)
    return build(operands);
  func::FuncOp &function = functions[depth];
  if (!function) {
    OpBuilder::InsertionGuard guard(b);
    function = func::FuncOp::create(
        b.getLoc(), "toeplitz" + std::to_string(size),
        b.getFunctionType(operands.getTypes(), SmallVector<Type>(reduced ? 1 : 2, type)));
    function.setPrivate();
    // The function being lowered exists twice for now, which a SymbolTable would not accept.
    while (module.lookupSymbol(function.getName()))
      function.setName((function.getName() + "_").str());
    module.push_back(function);
    b.setInsertionPointToStart(function.addEntryBlock());
    b.create<func::ReturnOp>(build(function.getArguments()));
  }
  return b.create<func::CallOp>(function, operands).getResults();
}

// With the matrix in blocks [[D, A], [B, D]], the halves of the result are D (v0 + v1) + (A - D) v1
// and D (v0 + v1) + (B - D) v0. A multiple of p keeps each difference non-negative.
Values Karatsuba::split(size_t depth, ValueRange operands) {
  const paff::Level &here = system.levels[depth], &next = system.levels[depth + 1];
  Values halves;
  for (Value operand : operands)
    halves.append({slice(operand, 0, next.size), slice(operand, next.size, next.size)});
  Value v0 = halves[0], v1 = halves[1];
  ArrayRef<Value> t = ArrayRef(halves).drop_front(2); // A = (t0, t1), D = (t1, t2), B = (t2, t3).
  auto difference = [&](int i, int j) {
    Value raised = words.plus(arrays.subtract(t[i], t[j]), system.modulus() << here.matrix);
    return words.correct(raised, here.matrix + 1, next.matrix);
  };
  Values shared =
      level(depth + 1, {words.correct(arrays.add(v0, v1), here.vector + 1, next.vector), t[1], t[2]});
  Values first = level(depth + 1, {v1, difference(0, 1), difference(1, 2)});
  Values second = level(depth + 1, {v0, difference(2, 1), difference(3, 2)});
  Values result;
  for (auto [both, lower, upper] : llvm::zip(shared, first, second)) {
    Value start = slice(arrays.add(both, lower), 0, here.size);
    result.push_back(arrays.add(start, slice(arrays.add(both, upper), -next.size, here.size)));
  }
  return result;
}

Values Karatsuba::socle(ValueRange operands, bool symmetric) {
  const paff::Word &word = system.word;
  BigInt run =
      std::min((BigInt::power2(2 * word.w) - 1) / system.socleTerm(), BigInt(system.levels.back().size));
  auto product =
      b.create<limb::ToeplitzOp>(operands[0], operands[1], operands[2], word.w, run.low(), symmetric);
  if (!reduced)
    return product.getResults();
  DoubleWords sum{product.getLow(), product.getHigh()};
  unsigned steps = word.incompleteSteps(system.socleSum());
  return {words.barrett(steps ? words.incompleteReduce(sum, 0, steps) : sum).second};
}
