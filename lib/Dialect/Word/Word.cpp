#include "pmns/Dialect/Word/Word.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::word;

#include "pmns/Dialect/Word/Word-dialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/Word/Word-typedef.cpp.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/Word/Word-op.cpp.inc"

void WordDialect::initialize() {
  addTypes<PtrType>();
  addOperations<
#define GET_OP_LIST
#include "pmns/Dialect/Word/Word-op.cpp.inc"
      >();
}

bool word::isRegister(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getRank() == 1 && !vector.isScalable() && isRegister(vector.getElementType());
  return type.isSignlessInteger() || type.isF64();
}

int64_t word::lanesOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

Type word::withLane(Type type, Type lane) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(lane) : lane;
}

static bool hasWideLanes(Type type) {
  return llvm::is_contained({64U, 128U}, getElementTypeOrSelf(type).getIntOrFloatBitWidth());
}

LogicalResult MulWideOp::verify() {
  if (!hasWideLanes(getType()) || withLane(getLhs().getType(), getElementTypeOrSelf(getType())) != getType())
    return emitOpError() << "gives an i64 or an i128 for each lane of " << getLhs().getType() << ", not "
                         << getType();
  return success();
}

LogicalResult SubtractOnceOp::verify() {
  if (!hasWideLanes(getType()))
    return emitOpError() << "needs lanes of 64 or 128 bits, not " << getType();
  return success();
}

LogicalResult SelectOp::verify() {
  if (getNumResults() == 0 || !llvm::all_equal(getResultTypes()) ||
      !(hasWideLanes(getType(0)) || getElementTypeOrSelf(getType(0)).isInteger(32)))
    return emitOpError("needs registers of one type, with lanes of 32, 64 or 128 bits");
  Type type = getType(0), mask = getMask().getType();
  bool forAllLanes = !isa<VectorType>(mask) && !getElementTypeOrSelf(type).isInteger(128);
  if (!forAllLanes && withLane(type, getElementTypeOrSelf(mask)) != mask)
    return emitOpError() << "cannot choose " << type << " by a mask of " << mask;
  return success();
}

static LogicalResult verifyLengths(Operation *op, size_t first, size_t second) {
  size_t needed = std::max({first, second, size_t{1}});
  if (op->getNumResults() < needed)
    return op->emitOpError() << "needs at least " << needed << " results, not " << op->getNumResults();
  return success();
}

LogicalResult AddCarryOp::verify() { return verifyLengths(*this, getLhs().size(), getRhs().size()); }
LogicalResult SubBorrowOp::verify() { return verifyLengths(*this, getLhs().size(), getRhs().size()); }

LogicalResult MacRowOp::verify() {
  bool inMemory = getAddress() && getLength().value_or(0) > 0 && getRow().empty();
  if (!inMemory && (getAddress() || getLength() || getRow().empty()))
    return emitOpError("needs one row of at least one word, in registers or in memory");
  return verifyLengths(*this, getSum().size(), getLength().value_or(getRow().size()));
}

void MacRowOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (getAddress())
    effects.emplace_back(MemoryEffects::Read::get());
}

LogicalResult ReduceOnceOp::verify() {
  size_t n = getNumResults();
  if (n == 0 || (getValue().size() != n && getValue().size() != n + 1))
    return emitOpError() << "cannot reduce " << getValue().size() << " words to " << n;
  auto table = getModulus().getDefiningOp<TableOp>();
  if (!table || !table.getValues().getElementType().isInteger(64) ||
      table.getValues().size() < static_cast<int64_t>(n))
    return emitOpError() << "needs a table of at least " << n << " words as its modulus";
  return success();
}

static LogicalResult verifyLane(Operation *op, Value lane, VectorType vector) {
  APInt known;
  if (!matchPattern(lane, m_ConstantInt(&known)) || known.uge(vector.getNumElements()))
    return op->emitOpError() << "needs a constant lane in [0, " << vector.getNumElements() << ")";
  return success();
}

LogicalResult ExtractOp::verify() { return verifyLane(*this, getLane(), getVector().getType()); }
LogicalResult InsertOp::verify() { return verifyLane(*this, getLane(), getType()); }

LogicalResult ShuffleOp::verify() {
  int64_t lanes = getType().getNumElements();
  if (static_cast<int64_t>(getIndices().size()) != lanes ||
      llvm::any_of(getIndices(), [&](int32_t index) { return index < 0 || index >= 2 * lanes; }))
    return emitOpError() << "needs " << lanes << " indices in [0, " << 2 * lanes << ")";
  return success();
}

LogicalResult RegroupOp::verify() {
  auto pairs = [](VectorType halves, VectorType words) {
    return halves.getElementType().isInteger(32) && words.getElementType().isInteger(64) &&
           halves.getNumElements() == 2 * words.getNumElements();
  };
  if (!pairs(getInput().getType(), getType()) && !pairs(getType(), getInput().getType()))
    return emitOpError("needs lanes of i64 on one side, and twice as many of i32 on the other");
  return success();
}

LogicalResult SlotOp::verify() {
  APInt count;
  if (!matchPattern(getCount(), m_ConstantInt(&count)) || !count.isStrictlyPositive())
    return emitOpError("needs a positive constant as its count");
  if (!llvm::isPowerOf2_64(lanesOf(getElement())))
    return emitOpError() << "needs a power of two of lanes, not " << lanesOf(getElement());
  if (!isa<FunctionOpInterface>((*this)->getParentOp()) || !(*this)->getBlock()->isEntryBlock())
    return emitOpError("must stand outside all loops and branches");
  return success();
}

LogicalResult TableOp::verify() {
  ShapedType type = getValues().getShapedType();
  if (!isa<DenseElementsAttr>(getValues()) || !isa<TensorType>(type) || type.getRank() != 1 ||
      !isRegister(type.getElementType()))
    return emitOpError() << "needs a dense tensor of one dimension, of integers or f64, not " << type;
  // LLVM would pad any other.
  if (unsigned bits = type.getElementTypeBitWidth(); bits < 8 || !llvm::isPowerOf2_32(bits))
    return emitOpError() << "needs entries of a power of two of bytes, not " << bits << " bits";
  return success();
}
