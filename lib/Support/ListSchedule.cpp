#include "pmns/Support/ListSchedule.h"

using namespace mlir;

void ListSchedule::add(Node node) {
  node.op->walk([&](Operation *inner) {
    for (Value operand : inner->getOperands())
      if (auto found = numbers.find(operand.getDefiningOp()); found != numbers.end())
        node.before.push_back(found->second);
  });
  for (unsigned earlier : node.before)
    nodes[earlier].after.push_back(nodes.size());
  node.awaited = node.before.size();
  numbers[node.op] = nodes.size();
  nodes.push_back(std::move(node));
}

SmallVector<unsigned> ListSchedule::begin() {
  SmallVector<unsigned> free;
  for (unsigned number : llvm::reverse(llvm::seq<unsigned>(nodes.size()))) {
    Node &node = nodes[number];
    for (unsigned later : node.after)
      node.height = std::max(node.height, nodes[later].height);
    node.height += node.latency;
    if (!node.awaited)
      free.push_back(number);
  }
  return keysAfter(free);
}

void ListSchedule::place(SmallVector<unsigned> wanted) {
  SmallVector<unsigned> found;
  while (!wanted.empty())
    if (unsigned number = wanted.pop_back_val(); !std::exchange(nodes[number].placed, true)) {
      found.push_back(number);
      wanted.append(nodes[number].before);
    }
  llvm::sort(found);
  for (unsigned number : found)
    nodes[number].op->moveBefore(end);
}

SmallVector<unsigned> ListSchedule::finish(ArrayRef<unsigned> keys) {
  SmallVector<unsigned> freed;
  for (unsigned number : keys)
    release(number, freed);
  return keysAfter(freed);
}

void ListSchedule::release(unsigned number, SmallVectorImpl<unsigned> &freed) {
  for (unsigned later : nodes[number].after) {
    nodes[later].start = std::max(nodes[later].start, nodes[number].start + nodes[number].latency);
    if (--nodes[later].awaited == 0)
      freed.push_back(later);
  }
}

// Any other op is finished as soon as it is free.
SmallVector<unsigned> ListSchedule::keysAfter(SmallVector<unsigned> freed) {
  SmallVector<unsigned> keys;
  while (!freed.empty())
    if (unsigned number = freed.pop_back_val(); nodes[number].isKey)
      keys.push_back(number);
    else
      release(number, freed);
  return keys;
}
