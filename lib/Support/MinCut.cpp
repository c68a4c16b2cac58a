#include "pmns/Support/MinCut.h"

#include "llvm/ADT/DenseMap.h"

using mlir::MinCut;

unsigned MinCut::addNode(int64_t ifChosen, int64_t ifNot) {
  surplus.push_back(ifNot - ifChosen);
  leaving.emplace_back();
  return surplus.size() - 1;
}

void MinCut::addEdge(unsigned from, unsigned to, int64_t price) {
  leaving[from].push_back(edges.size());
  edges.push_back({to, price});
  leaving[to].push_back(edges.size());
  edges.push_back({from, 0});
}

void MinCut::augment(unsigned start, llvm::BitVector &chosen) {
  llvm::SmallVector<unsigned> queue{start};
  llvm::DenseMap<unsigned, unsigned> arrival{{start, 0}};
  for (size_t next = 0; next < queue.size(); ++next) {
    unsigned end = queue[next];
    if (surplus[end] < 0) {
      llvm::SmallVector<unsigned> path;
      int64_t amount = std::min(surplus[start], -surplus[end]);
      for (unsigned node = end; node != start; node = edges[path.back() ^ 1].to) {
        path.push_back(arrival[node]);
        amount = std::min(amount, edges[path.back()].room);
      }
      for (unsigned edge : path) {
        edges[edge].room -= amount;
        edges[edge ^ 1].room += amount;
      }
      surplus[start] -= amount;
      surplus[end] += amount;
      return;
    }
    // No path leads out of the chosen nodes, so they need no second search.
    for (unsigned edge : leaving[end])
      if (edges[edge].room > 0 && !chosen[edges[edge].to] && arrival.try_emplace(edges[edge].to, edge).second)
        queue.push_back(edges[edge].to);
  }
  for (unsigned node : queue)
    chosen.set(node);
}

llvm::BitVector MinCut::solve() {
  llvm::BitVector chosen(surplus.size());
  for (unsigned node = 0; node < surplus.size(); ++node)
    while (surplus[node] > 0 && !chosen[node])
      augment(node, chosen);
  return chosen;
}
