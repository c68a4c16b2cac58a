// The ops of `modarith` on elements.
#include "ModArith.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

/// Calls `each` with the words of each coefficient of the result, and of the first and last operands.
template <typename Each>
static Action byCoefficient(const Field &field, const Each &each) {
  return always([size = field.size, each](ArrayRef<In> in, ArrayRef<Out> out) {
    for (size_t k = 0; k < out[0].size(); k += size)
      each(&out[0][k], &in.front()[k], &in.back()[k]);
  });
}

static Action scaleBy(const Field &field, int64_t factor) {
  return byCoefficient(
      field, [&field, words = field.factor(factor)](auto *r, auto *a, auto *) { field.scale(r, a, words); });
}

static Action product(const Field &field, unsigned terms) {
  return always([&field, terms](ArrayRef<In> in, ArrayRef<Out> out) {
    for (size_t k = 0; k < out[0].size(); k += field.degree * field.size)
      field.multiply(&out[0][k], &in.front()[k], &in.back()[k], terms);
  });
}

// With p = q m + r, X^p is b^q X^r. So the map takes each power of X to a multiple of another.
static Action frobenius(const Field &field, unsigned power) {
  int64_t m = field.degree, r = (field.p % m).low(), exponent = 1;
  BigInt root = powerModulo(field.nonresidue, field.p / m, field.p), multiple = 1;
  auto raised = [&](const BigInt &factor, int64_t from,
                    int64_t times) { // The factor of (factor X^from)^times.
    return powerModulo(factor, times, field.p) * powerModulo(field.nonresidue, from * times / m, field.p);
  };
  for (unsigned i = 0; i < power % m; ++i, exponent = exponent * r % m)
    multiple = multiple * raised(root, r, exponent) % field.p;
  std::vector<Field::Words> factors;
  factors.reserve(m);
  for (int64_t i = 0; i < m; ++i)
    factors.push_back(field.factor(raised(multiple, exponent, i)));
  return always([&field, m, exponent, factors = std::move(factors)](ArrayRef<In> in, ArrayRef<Out> out) {
    for (size_t k = 0; k < out[0].size(); k += m * field.size)
      for (int64_t i = 0; i < m; ++i)
        field.scale(&out[0][k + i * exponent % m * field.size], &in[0][k + i * field.size], factors[i]);
  });
}

static Action encode(const Field &field, Shape secret, Shape element) {
  return [&field, secret, element](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
    unsigned stride = llvm::alignTo(element.bits, kSecretRadix);
    for (size_t lane = 0; lane < secret.lanes; ++lane) {
      APInt integer = secret.get(in[0], lane).zext(stride * element.entries);
      for (size_t i = 0; i < element.entries; ++i) {
        APInt coefficient = integer.extractBits(stride, stride * i);
        if (coefficient.getActiveBits() > element.bits)
          return precondition("needs coefficients of {0} bits, but coefficient {1} is {2}", element.bits, i,
                              toUnsigned(coefficient).str());
        size_t entry = lane * element.entries + i;
        element.set(out[0], entry, coefficient.trunc(element.bits));
        field.reduce(&out[0][entry * field.size]);
      }
    }
    return llvm::Error::success();
  };
}

static Action decode(Shape element, Shape secret) {
  return always([=](ArrayRef<In> in, ArrayRef<Out> out) {
    for (size_t lane = 0; lane < secret.lanes; ++lane) {
      APInt integer(secret.bits, 0);
      for (size_t i = 0; i < element.entries; ++i)
        integer.insertBits(element.get(in[0], lane * element.entries + i),
                           i * llvm::alignTo(element.bits, kSecretRadix));
      secret.set(out[0], lane, integer);
    }
  });
}

Action prepareFieldOp(Operation *op, Machine &machine) {
  if (isa<DecodeOp>(op))
    return decode(machine.shapeOf(op->getOperand(0)), machine.shapeOf(op->getResult(0)));
  if (op->getNumResults() != 1 || !isa<ElemType>(op->getResult(0).getType()))
    return {};
  const Field &field = machine.fieldOf(op->getResult(0).getType());
  Shape shape = machine.shapeOf(op->getResult(0));
  return TypeSwitch<Operation *, Action>(op)
      .Case([&](AddOp) {
        return byCoefficient(field, [&field](auto *r, auto *a, auto *b) { field.add(r, a, b); });
      })
      .Case([&](SubOp) {
        return byCoefficient(field, [&field](auto *r, auto *a, auto *b) { field.subtract(r, a, b); });
      })
      .Case([&](NegOp) { return scaleBy(field, -1); })
      .Case([&](ScaleOp scale) { return scaleBy(field, scale.getFactor()); })
      .Case<MulOp, SquareOp>([&](Operation *) { return product(field, field.degree); })
      .Case([&](MulBaseOp) { return product(field, 1); })
      .Case([&](FrobeniusOp map) { return frobenius(field, map.getPower()); })
      .Case([&](EncodeOp) { return encode(field, machine.shapeOf(op->getOperand(0)), shape); })
      .Case([&](RandomizeOp) {
        return always([](ArrayRef<In> in, ArrayRef<Out> out) { llvm::copy(in[0], out[0].begin()); });
      })
      .Case([&](CoefficientOp part) {
        size_t degree = part.getInput().getType().getDegree(), index = part.getIndex();
        return always([=](ArrayRef<In> in, ArrayRef<Out> out) {
          for (size_t lane = 0; lane < shape.lanes; ++lane)
            llvm::copy(laneOf(shape, in[0], lane * degree + index), laneOf(shape, out[0], lane).begin());
        });
      })
      .Case([&](FromCoefficientsOp) {
        return always([size = field.size](ArrayRef<In> in, ArrayRef<Out> out) {
          for (size_t k = 0; k < out[0].size() / size; ++k)
            llvm::copy(in[k % in.size()].slice(k / in.size() * size, size), &out[0][k * size]);
        });
      })
      .Default([](Operation *) { return Action(); });
}

} // namespace mlir::pmns::interpreter
