// Each op's sums. They compute the very integers that lib/Dialect/RNS/Bounds.cpp has bounded.
#include "../Dialect/RNS/RNS.h"
#include "Choices.h"
#include "Limits.h"
#include "Sums.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cox_rower;
using modarith::isEncoded;

namespace {
/// Base 1 and base 2 of its integer, or of K and then of R. A value in one base is zero in the other.
using Element = SmallVector<Residues, 4>;

/// A longer sum is computed at once, which keeps the work of the compiler linear.
constexpr size_t kMaxPendingTerms = 16;

class Translator {
public:
  Translator(Program &program, const Choices &choices)
      : program(program), system(*program.system), choices(choices), b(program) {}

  void run(func::FuncOp function) {
    program.stretches.emplace_back();
    unsigned places = 0;
    for (Value argument : function.getArguments()) {
      if (isEncoded(argument)) {
        program.inputs.push_back({hold(argument)});
      } else {
        program.inputs.push_back({{}, places, cast<modarith::SecretType>(argument.getType()).getWidth()});
        places += program.inputs.back().bits;
      }
    }
    run(function.front());
    for (Value result : function.front().back().getOperands()) {
      // The host converts a result from any pair, so it needs no Compress that only the return asked for.
      if (auto last = result.getDefiningOp<rns::CompressOp>(); last && last->hasAttr(modarith::kInsertedAttr))
        result = last.getInput();
      program.outputs.push_back({llvm::map_to_vector(at(result), [&](Residues &x) { return b.settle(x); })});
    }
  }

private:
  /// Only `define` and `hold` add entries, so the reference lasts while an op is built.
  Element &at(Value value) { return elements.find(value)->second; }

  Element each(function_ref<Residues(unsigned part)> build) const {
    return llvm::map_to_vector(llvm::seq(system.isSingle() ? 4U : 2U), build);
  }
  static Element half(const Residues &x) { return x.base ? Element{{0}, x} : Element{x, {1}}; }

  /// Gives the value rows of its own.
  SmallVector<Row, 4> hold(Value value) {
    SmallVector<Row, 4> rows;
    elements[value] =
        each([&](unsigned part) { return Residues::of(part % 2, rows.emplace_back(b.fresh())); });
    return rows;
  }

  void define(Value value, Element element) {
    for (Residues &x : element)
      if (!isa<rns::HalfType>(value.getType()) &&
          (x.feedsCox() || x.terms.size() > (value.hasOneUse() ? kMaxPendingTerms : 1)))
        b.settle(x);
    elements[value] = std::move(element);
  }

  Element multiply(Element &x, Element &y) {
    return each([&](unsigned part) {
      if (!system.isSingle())
        return b.multiply(x[part], y[part]);
      unsigned k = part % 2, r = k + 2;
      Residues one = b.multiply(x[k], y[part < 2 ? r : k]), other = b.multiply(x[r], y[part < 2 ? k : r]);
      return b.add(part < 2 ? one : b.add(one, one), other);
    });
  }

  /// (x - remainder) / M1 in base 2, where the remainder is the extension of x's base 1.
  Residues quotient(Residues &first, Residues &second) {
    Residues remainder = b.extend(first, /*centred=*/true);
    BigInt inverse = *invertModulo(system.first.product, system.second.product);
    return b.add(b.scale(second, inverse), b.scale(remainder, -inverse));
  }

  /// From the quotients of both integers, in both bases: (K - qk M1 + qr, R - qr M1 + 2 qk).
  Element recombine(Element &x, Element &quotients) {
    return each([&](unsigned part) {
      Residues remainder = b.add(x[part], b.scale(quotients[part], -system.first.product));
      return b.add(remainder, b.scale(quotients[part ^ 2], part < 2 ? 1 : 2));
    });
  }

  Element split(Element &x) {
    Element quotients;
    for (unsigned k : {0, 2}) {
      Residues second = quotient(x[k], x[k + 1]), first = b.extend(second, /*centred=*/true);
      quotients.append({first, second});
    }
    return recombine(x, quotients);
  }

  /// Raised by their limit, the quotients are the words of base 2's last channel.
  Element compress(Element &x) {
    BigInt limit = static_cast<const rns::SingleBase &>(system).maxQuotient();
    Element quotients;
    for (unsigned k : {0, 2}) {
      Residues raised = b.add(quotient(x[k], x[k + 1]), b.constant(1, limit));
      Term word{Source::Channel, b.settle(raised), program.channelOf(1, system.second.size() - 1)};
      for (unsigned base : {0, 1})
        quotients.push_back(b.add({base, {word}}, b.constant(base, -limit)));
    }
    return recombine(x, quotients);
  }

  /// Rows that hold a choice's bit and its complement, in every channel and so in both bases.
  std::pair<Row, Row> bitOf(Operation *choice) {
    auto [entry, fresh] = bits.try_emplace(choice->getOperand(0));
    if (!fresh)
      return entry->second;
    const std::vector<Parity> &rounds = choices.bits.at(choice);
    auto &taps = program.stretches.back().taps;
    Residues bit{1};
    for (size_t k = 0; llvm::any_of(rounds, [&](const Parity &one) { return one.size() > k; }); ++k) {
      Residues next{1, {{Source::Secret, 0, static_cast<unsigned>(taps.size())}}};
      taps.emplace_back();
      for (const Parity &one : rounds)
        taps.back().push_back(k < one.size() ? one[k] : kZero);
      b.settle(next);
      Residues common = b.scale(b.multiply(bit, next), -2);
      bit = b.add(b.add(bit, next), common);
    }
    Row set = b.settle(bit);
    Residues complement = b.add(b.constant(1, 1), b.scale(bit, -1));
    return entry->second = {set, b.settle(complement)};
  }

  /// Both sides are multiplied, so no address depends on the bit.
  Element select(Operation *choice, Element &ifSet, Element &ifClear) {
    std::pair<Row, Row> bit = bitOf(choice);
    return each([&](unsigned part) {
      Residues set = Residues::of(part % 2, bit.first), clear = Residues::of(part % 2, bit.second);
      Residues taken = b.multiply(set, ifSet[part]);
      return b.add(taken, b.multiply(clear, ifClear[part]));
    });
  }

  Element build(OpResult result) {
    Operation *op = result.getOwner();
    auto x = [&](unsigned i) -> Element & { return at(op->getOperand(i)); };
    auto scaled = [&](unsigned i, const BigInt &factor) {
      return each([&](unsigned part) { return b.scale(x(i)[part], factor); });
    };
    auto plus = [&](const Element &y) {
      return each([&](unsigned part) { return b.add(x(0)[part], y[part]); });
    };
    const BigInt &p = system.modulus(), &m1 = system.first.product;
    return TypeSwitch<Operation *, Element>(op)
        .Case([&](modarith::ConstantOp constant) {
          BigVector integers = system.encode(constant.getValue().getValue());
          return each([&](unsigned part) { return b.constant(part % 2, integers[part / 2]); });
        })
        .Case([&](modarith::AddOp) { return plus(x(1)); })
        .Case([&](modarith::SubOp) { return plus(scaled(1, -1)); })
        .Case([&](modarith::NegOp) { return scaled(0, -1); })
        .Case([&](modarith::ScaleOp scale) { return scaled(0, scale.getFactor()); })
        .Case([&](modarith::SelectOp) { return select(op, x(1), x(2)); })
        .Case([&](modarith::SwapOp) {
          return select(op, x(2 - result.getResultNumber()), x(1 + result.getResultNumber()));
        })
        .Case([&](rns::MulOp) { return multiply(x(0), x(1)); })
        .Case([&](rns::QuotientOp) { return half(b.scale(x(0)[0], *invertModulo(-p, m1))); })
        .Case([&](rns::ExtendOp extension) {
          Residues &from = x(0)[2 - extension.getType().getBase()];
          return half(b.extend(from, extension.getMethod() == rns::Extension::Kawamura));
        })
        .Case([&](rns::DivideOp) {
          BigInt inverse = *invertModulo(m1, system.second.product);
          Residues share = b.scale(x(0)[1], inverse);
          return half(b.add(share, b.scale(x(1)[1], inverse * p)));
        })
        .Case([&](rns::JoinOp) { return Element{x(0)[0], x(1)[1]}; })
        .Case([&](rns::SplitOp) { return split(x(0)); })
        .Case([&](rns::CompressOp) { return compress(x(0)); });
  }

  void beginStretch(int64_t rounds) {
    program.stretches.emplace_back().rounds = rounds;
    bits.clear();
  }

  /// A carried value keeps its rows from round to round.
  void run(scf::ForOp loop) {
    auto carried = llvm::make_filter_range(loop.getResults(), isEncoded);
    auto of = [](ValueRange values, OpResult result) { return values[result.getResultNumber()]; };
    if (choices.rounds.at(loop) == 0) {
      for (OpResult result : carried)
        define(result, at(of(loop.getInitArgs(), result)));
      return;
    }
    visitUsedValuesDefinedAbove(loop.getRegion(), loop.getRegion(), [&](OpOperand *use) {
      if (isEncoded(use->get()) && !use->get().getDefiningOp<modarith::ConstantOp>())
        llvm::for_each(at(use->get()), [&](Residues &x) { b.settle(x); });
    });
    SmallVector<Row> homes;
    for (OpResult result : carried) {
      for (auto [part, row] : llvm::enumerate(hold(result)))
        b.assign(homes.emplace_back(row), at(of(loop.getInitArgs(), result))[part]);
      define(of(loop.getRegionIterArgs(), result), at(result));
    }
    beginStretch(choices.rounds.at(loop));
    run(*loop.getBody());
    const Row *home = homes.begin();
    for (OpResult result : carried) {
      for (Residues next : at(of(loop.getYieldedValues(), result))) {
        // Two sums that each read what the other writes would have no order.
        auto isOther = [&](Row row) { return row != *home && llvm::binary_search(homes, row); };
        if (llvm::any_of(next.terms, [&](const Term &term) { return llvm::any_of(term.rows(), isOther); })) {
          Row copy = b.fresh();
          b.assign(copy, next);
          next = Residues::of(next.base, copy);
        }
        b.assign(*home++, next, /*carries=*/true);
      }
    }
    beginStretch(1);
  }

  void run(Block &block) {
    for (Operation &op : block.without_terminator()) {
      if (auto loop = dyn_cast<scf::ForOp>(op))
        run(loop);
      else if (!isIntegerOp(&op))
        llvm::for_each(op.getResults(), [&](OpResult result) { define(result, build(result)); });
    }
  }

  Program &program;
  const rns::System &system;
  const Choices &choices;
  SumBuilder b;
  DenseMap<Value, Element> elements;
  /// Those of this stretch.
  DenseMap<Value, std::pair<Row, Row>> bits;
};
} // namespace

FailureOr<Program> cox_rower::translate(func::FuncOp function, const rns::System &system) {
  FailureOr<Choices> choices = findChoices(function);
  if (failed(choices))
    return failure();
  Program program;
  program.system = &system;
  Translator(program, *choices).run(function);
  return program;
}
