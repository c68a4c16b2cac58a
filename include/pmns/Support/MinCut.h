// The cheapest way to part a graph's nodes in two, by augmenting paths.
#pragma once

#include "llvm/ADT/BitVector.h"

#include <vector>

namespace mlir {

/// Each node is to be chosen or not, at the least total price.
class MinCut {
public:
  static constexpr int64_t kForbidden = INT64_MAX / 4;

  /// Adds a node with a price for each outcome, and returns its number.
  unsigned addNode(int64_t ifChosen, int64_t ifNot);
  /// The price of choosing `from` but not `to`.
  void addEdge(unsigned from, unsigned to, int64_t price);
  /// The smallest of the cheapest choices.
  llvm::BitVector solve();

private:
  /// Sends some of a node's surplus to one with room. If there is none, chooses all that it can reach.
  void augment(unsigned start, llvm::BitVector &chosen);

  /// Edge e ^ 1 is the reverse of edge e.
  struct Edge {
    unsigned to;
    int64_t room;
  };
  std::vector<Edge> edges;
  std::vector<llvm::SmallVector<unsigned>> leaving;
  /// What choosing the node alone would save.
  std::vector<int64_t> surplus;
};

} // namespace mlir
