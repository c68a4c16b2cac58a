#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::limb;

/// Upstream's parser of an array refuses the long negative numbers that its printer writes.
static ParseResult parseDigits(OpAsmParser &parser, DenseI64ArrayAttr &result) {
  SmallVector<int64_t> digits;
  ParseResult parsed = parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&]() -> ParseResult {
    APInt digit;
    SMLoc place = parser.getCurrentLocation();
    if (parser.parseInteger(digit))
      return failure();
    if (digit.isNegative() ? !digit.isSignedIntN(64) : !digit.isIntN(64))
      return parser.emitError(place, "a digit of the modulus has more than 64 bits");
    digits.push_back(digit.sextOrTrunc(64).getSExtValue());
    return success();
  });
  result = parser.getBuilder().getDenseI64ArrayAttr(digits);
  return parsed;
}

static void printDigits(OpAsmPrinter &printer, Operation *, DenseI64ArrayAttr digits) {
  printer.printStrippedAttrOrType(digits);
}

#include "pmns/Dialect/Limb/Limb-dialect.cpp.inc"
#include "pmns/Dialect/Limb/Limb-enum.cpp.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/Limb/Limb-op.cpp.inc"

void LimbDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "pmns/Dialect/Limb/Limb-op.cpp.inc"
      >();
}

bool limb::isArray(Type type) {
  if (!isa<RankedTensorType, VectorType>(type))
    return false;
  auto array = cast<ShapedType>(type);
  Type word = array.getElementType();
  return array.hasStaticShape() && array.getRank() == 1 && array.getNumElements() > 0 &&
         (word.isF64() || word.isSignlessInteger(64) ||
          ((word.isSignlessInteger(32) || word.isSignlessInteger(128)) && !isPacked(type)));
}

bool limb::isOnOneWord(Operation *op) {
  if (isa<AddModOp, SubModOp, MontMulOp, MontReduceOp>(op))
    return op->getAttrOfType<DenseI64ArrayAttr>("modulus").size() == 1;
  return isa<AddWordsOp, SubWordsOp, MulWordsOp>(op) && sizeOf(op->getResult(0)) <= 2;
}

bool limb::fitsModulus(Type array, ArrayRef<int64_t> modulus, size_t times, bool odd) {
  if (getElementTypeOrSelf(array).isInteger(32) &&
      (modulus.size() != 1 || !llvm::isUInt<32>(modulus.front())))
    return false;
  return isArray(array) && !modulus.empty() && (!odd || (modulus.front() & 1)) &&
         cast<ShapedType>(array).getNumElements() == static_cast<int64_t>(times * modulus.size());
}

static LogicalResult verifyProduct(Operation *op, Multiplier multiplier, Value acc, Value lhs, Type rhsWord,
                                   ShapedType matrix) {
  Type word = getElementTypeOrSelf(lhs), sum = getElementTypeOrSelf(acc);
  bool typed = multiplier == Multiplier::Fma    ? word.isF64() && sum == word
               : multiplier == Multiplier::Wrap ? (word.isInteger(64) || word.isInteger(128)) && sum == word
               : multiplier == Multiplier::Signed64 ? word.isInteger(64) && sum.isInteger(128)
                                                    : word.isInteger(64) && sum == word;
  if (!typed || rhsWord != word)
    return op->emitOpError() << "cannot add products of " << word << " and " << rhsWord << " to " << sum
                             << " with the " << stringifyMultiplier(multiplier) << " multiplier";
  if (matrix.getShape() != ArrayRef<int64_t>{sizeOf(lhs), sizeOf(acc)})
    return op->emitOpError() << "needs a " << sizeOf(lhs) << " by " << sizeOf(acc) << " matrix, not "
                             << matrix;
  if (!isPacked(acc.getType()) && llvm::any_of(op->getOperandTypes(), isPacked))
    return op->emitOpError("needs a packed sum for packed operands");
  return success();
}

template <typename Indices>
static LogicalResult verifyIndices(Operation *op, const Indices &indices, Value array) {
  for (int32_t index : indices)
    if (index < -1 || index >= sizeOf(array))
      return op->emitOpError() << "index " << index << " is outside [-1, " << sizeOf(array) << ")";
  return success();
}

static LogicalResult verifyListed(Operation *op, ElementsAttr words) {
  return words.tryGetValues<Attribute>() ? success()
                                         : op->emitOpError("needs its words listed, not a resource");
}

LogicalResult MacOp::verify() {
  if (failed(verifyProduct(*this, getMultiplier(), getAcc(), getLhs(), getElementTypeOrSelf(getRhs()),
                           getPattern().getType())))
    return failure();
  if (isPacked(getType()) && !isPacked(getRhs().getType()))
    return emitOpError("needs a packed second factor for a packed sum");
  return verifyIndices(*this, getPattern().getValues<int32_t>(), getRhs());
}

LogicalResult MatVecOp::verify() {
  if (failed(verifyListed(*this, getMatrix())))
    return failure();
  return verifyProduct(*this, getMultiplier(), getAcc(), getLhs(), getMatrix().getElementType(),
                       getMatrix().getShapedType());
}

LogicalResult MulAddOp::verify() {
  ShapedType operands = getLhs().getType();
  if (operands.clone(getType().getElementType()) != getType())
    return emitOpError() << "needs operands shaped like " << getType() << ", not " << operands;
  int64_t size = sizeOf(getLhs());
  return verifyProduct(*this, getMultiplier(), getAcc(), getLhs(), operands.getElementType(),
                       operands.clone({size, size}));
}

LogicalResult SplitMacOp::verify() {
  if (failed(verifyProduct(*this, Multiplier::Fma, getHigh(), getLhs(), getElementTypeOrSelf(getRhs()),
                           getPattern().getType())))
    return failure();
  return verifyIndices(*this, getPattern().getValues<int32_t>(), getRhs());
}

LogicalResult LostSumOp::verify() {
  return success(llvm::all_of(std::array{getLeft().getType(), getRight().getType()}, [&](ShapedType matrix) {
    return succeeded(
        verifyProduct(*this, Multiplier::Fma, getAcc(), getLhs(), matrix.getElementType(), matrix));
  }));
}

LogicalResult ToeplitzOp::verify() {
  Type held = getLow().getType().getElementType();
  if (!llvm::is_contained({32U, 52U, 64U}, getWord()) || !held.isInteger(getWord() == 64 ? 128 : 64))
    return emitOpError() << "has no multiplier for " << getWord() << " bits of " << held;
  if (getSymmetric() && isPacked(getLow().getType()))
    return emitOpError("cannot be symmetric when packed");
  return success();
}

LogicalResult SubtractOnceOp::verify() {
  if (wordBits(*this) == 32)
    return emitOpError("needs words of 64 or 128 bits");
  return getType().getElementType().isF64() ? emitOpError("needs integers") : LogicalResult::success();
}

LogicalResult GatherOp::verify() {
  auto expected = static_cast<int64_t>(getIndices().size());
  if (sizeOf(getResult()) != expected || getElementTypeOrSelf(getInput()) != getType().getElementType())
    return emitOpError() << "gives " << expected << " words of its input's type, not " << getType();
  return verifyIndices(*this, getIndices(), getInput());
}

LogicalResult RedcOp::verify() {
  if (getRadix() != 52 && getRadix() > 32)
    return emitOpError() << "has no multiplier for radix " << getRadix();
  if (!fitsModulus(getType(), getModulus()) || sizeOf(getInput()) <= sizeOf(getResult()))
    return emitOpError("needs an odd modulus as long as the result, and a longer input");
  unsigned bits = getRadix() == 52 ? 52 : 32;
  for (int64_t digit : getModulus())
    if (BigInt(digit).length() > bits)
      return emitOpError() << "digit " << digit << " of the modulus does not fit a multiplier of " << bits
                           << " bits";
  return success();
}

LogicalResult SolinasReduceOp::verify() {
  BigInt p = fromWords(getModulus());
  if (!fitsModulus(getType(), getModulus()) || !getModulus().back())
    return emitOpError("needs an odd modulus as long as the result, whose last word is not zero");
  if (getBits() <= p.length() || llvm::divideCeilSigned(getBits(), 64) != sizeOf(getInput()))
    return emitOpError("needs more bits than the modulus has, in as few words as hold them");
  return Folding::of(p, getBits()) ? success() : emitOpError("needs a modulus nearer to a power of two");
}

bool limb::readsFromMemory(Operation *op) {
  return isa<MontMulOp, MontSquareOp, MulWordsOp, SquareWordsOp>(op) && !isOnOneWord(op);
}

LogicalResult TableOp::verify() {
  auto element = cast<ShapedType>(getElement());
  ShapedType values = getValues().getShapedType();
  if (values.getRank() != 2 || values.getDimSize(1) != element.getNumElements() ||
      values.getElementType() != element.getElementType())
    return emitOpError() << "needs rows of type " << element << ", not " << values;
  if (!isa<modarith::PtrType>(getType()))
    return emitOpError() << "gives a !modarith.ptr, not " << getType();
  return verifyListed(*this, getValues());
}
