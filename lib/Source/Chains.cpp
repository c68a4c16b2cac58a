// Ops on lists of words, a line for each word. One variable, `carry`, serves all the chains of a function.
#include "Writer.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::c {

static const Expression kCarry{"carry"};

static Expression wordOf(ArrayRef<Expression> list, size_t j) {
  return j < list.size() ? list[j] : literal(0);
}

static SmallVector<bool> every(size_t count) { return SmallVector<bool>(count, true); }

void Writer::clearCarry() { out.put("carry = 0;"); }

Expression Writer::step(StringRef helper, Expressions arguments, bool wanted) {
  arguments.insert(arguments.begin(), {"&carry"});
  Expression word = call(helper, arguments);
  if (wanted)
    return variable(word);
  out.put(word.text + ";");
  return {};
}

Expressions Writer::addChain(StringRef helper, ArrayRef<Expression> lhs, ArrayRef<Expression> rhs,
                             ArrayRef<bool> wanted) {
  clearCarry();
  Expressions words;
  size_t length = std::max(lhs.size(), rhs.size());
  for (auto [j, isWanted] : llvm::enumerate(wanted)) {
    if (j < length)
      words.push_back(step(helper, {wordOf(lhs, j), wordOf(rhs, j)}, isWanted));
    else if (!isWanted || (helper == "addc" && j > length))
      words.push_back(literal(0));
    else
      words.push_back(variable(hide(helper == "addc" ? kCarry : binary(literal(0), "-", kCarry))));
  }
  return words;
}

Expressions Writer::addRow(ArrayRef<Expression> sum, ArrayRef<Expression> row, const Expression &factor,
                           ArrayRef<bool> wanted) {
  clearCarry();
  Expressions words;
  size_t length = std::max(sum.size(), row.size());
  for (auto [j, isWanted] : llvm::enumerate(wanted)) {
    if (j < row.size())
      words.push_back(step("muladd", {row[j], factor, wordOf(sum, j)}, isWanted));
    else if (j < length)
      words.push_back(step("addtop", {sum[j]}, isWanted));
    else if (!isWanted || j > length)
      words.push_back(literal(0));
    else // Past the row, the carry is one bit.
      words.push_back(variable(j > row.size() ? hide(kCarry) : kCarry));
  }
  return words;
}

void Writer::write(word::SelectOp op) {
  Expression mask = hide((*this)[op.getMask()]);
  if (llvm::count_if(op.getResults(), [](Value result) { return !result.use_empty(); }) > 1 &&
      !llvm::all_of(mask.text, llvm::isAlnum))
    mask = variable(mask);
  for (auto [result, set, clear] : llvm::zip(op.getResults(), op.getIfSet(), op.getIfClear()))
    define(result,
           call(widthOf(result) == 128 ? "choose128" : "choose", {mask, (*this)[set], (*this)[clear]}));
}

bool Writer::writeChain(Operation *op) {
  auto wanted = llvm::map_to_vector(op->getResults(), [](Value result) { return !result.use_empty(); });
  size_t n = wanted.size();
  using Words = std::optional<Expressions>;
  Words words =
      TypeSwitch<Operation *, Words>(op)
          .Case<word::AddCarryOp, word::SubBorrowOp>([&](auto chain) {
            return addChain(isa<word::AddCarryOp>(op) ? "addc" : "subb", all(chain.getLhs()),
                            all(chain.getRhs()), wanted);
          })
          .Case([&](word::MacRowOp row) {
            std::optional<uint32_t> length = row.getLength();
            return addRow(all(row.getSum()), length ? elements(row.getAddress(), *length) : all(row.getRow()),
                          (*this)[row.getFactor()], wanted);
          })
          .Case([&](word::MacRowInPlaceOp row) {
            Expressions sum = elements(row.getSum(), row.getLength() + 2);
            Expressions total = addRow(sum, elements(row.getRow(), row.getLength()), (*this)[row.getFactor()],
                                       every(sum.size()));
            for (auto [place, word] : llvm::zip(sum, total))
              out.assign(place.text + " = " + word.text);
            return Expressions();
          })
          .Case([&](word::FinishSquareOp square) {
            Expressions diagonal;
            for (const Expression &word : elements(square.getAddress(), static_cast<int64_t>(n / 2)))
              diagonal.append(addRow({}, word, word, {!diagonal.empty() || wanted[0], true}));
            Expressions cross = all(square.getCross());
            Expressions twice = addChain("addc", cross, cross, every(n - 1));
            Expressions total{diagonal.front()};
            total.append(
                addChain("addc", twice, ArrayRef(diagonal).drop_front(), ArrayRef(wanted).drop_front()));
            return total;
          })
          .Case([&](word::ReduceOnceOp once) {
            Expressions value = all(once.getValue());
            wanted.push_back(true);
            Expressions less =
                addChain("subb", value, elements(once.getModulus(), static_cast<int64_t>(n)), wanted);
            Expression negative = less.pop_back_val(); // 0 or -1, since the value is below 2p.
            negative = negative.isHidden ? negative : variable(hide(negative));
            for (size_t j = 0; j < n; ++j)
              less[j] = wanted[j] ? variable(call("choose", {negative, value[j], less[j]})) : less[j];
            return less;
          })
          .Default([](Operation *) { return std::nullopt; });
  if (words)
    for (auto [result, word] : llvm::zip(op->getResults(), *words))
      expressions[result] = word;
  return words.has_value();
}

} // namespace mlir::pmns::c
