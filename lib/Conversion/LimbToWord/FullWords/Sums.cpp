// Sums and differences of full words.
#include "Chains.h"

namespace mlir::pmns::to_word {

// For operands of 2n words, the modulus is p 2^(64 n). Their low halves are then left as they are.
Values lower(Context &c, limb::AddModOp op) {
  ArrayRef<int64_t> p = op.getModulus();
  size_t low = limb::sizeOf(op) - p.size();
  Values sum = addWords(c, c.all(op.getLhs()), c.all(op.getRhs()), low + twiceSize(p));
  Values high = subtractOnce(c, ArrayRef(sum).drop_front(low), p);
  sum.truncate(low);
  sum.append(high);
  return sum;
}

Values lower(Context &c, limb::SubModOp op) {
  ArrayRef<int64_t> p = op.getModulus();
  size_t low = limb::sizeOf(op) - p.size();
  Values difference = subtractWords(c, c.all(op.getLhs()), c.all(op.getRhs()), limb::sizeOf(op) + 1);
  Values correction = maskedWords(c, difference.pop_back_val(), p);
  Values high = addWords(c, ArrayRef(difference).drop_front(low), correction, p.size());
  difference.truncate(low);
  difference.append(high);
  return difference;
}

Values lower(Context &c, limb::AddWordsOp op) {
  return addWords(c, c.all(op.getLhs()), c.all(op.getRhs()), limb::sizeOf(op));
}

Values lower(Context &c, limb::SubWordsOp op) {
  return subtractWords(c, c.all(op.getLhs()), c.all(op.getRhs()), limb::sizeOf(op));
}

Values lower(Context &c, limb::AddWrapOp op) {
  Values sum = addWords(c, c.all(op.getLhs()), c.all(op.getRhs()), limb::sizeOf(op) + 1);
  Values worth = maskedWords(c, c.w.subtract(c.w.index(0), sum.pop_back_val()), op.getWorth());
  llvm::copy(addWords(c, ArrayRef(sum).take_front(worth.size()), worth, worth.size()), sum.begin());
  return sum;
}

} // namespace mlir::pmns::to_word
