// Orders each stretch's sums so that independent ones fill the pipeline, and gives each row a register.
#include "Microcode.h"

#include "llvm/ADT/SetVector.h"

#include <map>
#include <set>

using namespace mlir;
using namespace mlir::cox_rower;

namespace {
/// What a cycle does: a term of a sum, or nothing.
struct Slot {
  const Sum *sum = nullptr;
  const Term *term = nullptr;
  bool isLast = false;
};
using Timeline = std::vector<Slot>;

void removeUnused(Program &program) {
  std::vector<SmallVector<const Sum *, 2>> writers(program.rowCount);
  for (const Stretch &stretch : program.stretches)
    for (const Sum &sum : stretch.sums)
      writers[sum.result].push_back(&sum);
  llvm::SetVector<Row> used;
  for (const Operand &output : program.outputs)
    used.insert(output.rows.begin(), output.rows.end());
  for (size_t i = 0; i < used.size(); ++i)
    for (const Sum *sum : writers[used[i]])
      for (const Term &term : sum->terms)
        used.set_union(term.rows());
  for (Stretch &stretch : program.stretches)
    llvm::erase_if(stretch.sums, [&](const Sum &sum) { return !used.contains(sum.result); });
}

/// A list scheduler. A sum has the accumulators to itself, so its terms run in a row.
class Scheduler {
public:
  explicit Scheduler(ArrayRef<Sum> sums) : sums(sums), followers(sums.size()), heights(sums.size()) {
    DenseMap<Row, unsigned> writers;
    for (auto [i, sum] : llvm::enumerate(sums))
      writers[sum.result] = i;
    for (auto [i, sum] : llvm::enumerate(sums)) {
      for (const Term &term : sum.terms) {
        for (Row row : term.rows()) {
          auto writer = writers.find(row);
          if (writer == writers.end() || writer->second == i)
            continue;
          if (sums[writer->second].carries)
            followers[i].push_back(writer->second);
          else
            followers[writer->second].push_back(i);
        }
      }
    }
    for (size_t i = sums.size(); i--;) {
      auto isFree = [&](const Term &term) { return !llvm::is_contained(term.rows(), sums[i].result); };
      for (unsigned next : followers[i]) // Its terms that do not need this row can go first.
        heights[i] = std::max<int>(heights[i], heights[next] - llvm::count_if(sums[next].terms, isFree));
      heights[i] += sums[i].terms.size() + kStages;
    }
  }

  /// Of the sums that can start, it takes the one with the longest path to the end, or else the first.
  Timeline run(bool byHeight) const {
    std::vector<unsigned> awaited(sums.size());
    for (ArrayRef<unsigned> each : followers)
      for (unsigned next : each)
        ++awaited[next];
    DenseMap<Row, int> readable;
    std::vector<Timeline> slots(sums.size());
    std::set<std::pair<int, unsigned>> waiting, ready; // By their first possible cycle, and by their rank.
    auto release = [&](unsigned i) { waiting.emplace(arrange(sums[i], readable, slots[i]), i); };
    for (unsigned i = 0; i < sums.size(); ++i)
      if (!awaited[i])
        release(i);
    Timeline timeline;
    while (!waiting.empty() || !ready.empty()) {
      for (int now = timeline.size(); !waiting.empty() && waiting.begin()->first <= now;) {
        unsigned i = waiting.extract(waiting.begin()).value().second;
        ready.emplace(byHeight ? -heights[i] : 0, i);
      }
      if (ready.empty()) {
        timeline.emplace_back();
        continue;
      }
      unsigned i = ready.extract(ready.begin()).value().second;
      llvm::append_range(timeline, slots[i]);
      if (!sums[i].carries)
        readable[sums[i].result] = timeline.size() - 1 + kStages;
      for (unsigned next : followers[i])
        if (!--awaited[next])
          release(next);
    }
    timeline.resize(timeline.size() + kStages - 1); // The next stretch may read any row at once.
    return timeline;
  }

private:
  /// Puts first the terms whose rows come first, and the Cox's count last. Gives the first cycle for the sum.
  static int arrange(const Sum &sum, const DenseMap<Row, int> &readable, Timeline &slots) {
    auto earliest = [&](const Slot &slot) {
      int cycle = 0;
      for (Row row : slot.term->rows())
        cycle = std::max(cycle, readable.lookup(row));
      return std::tuple(slot.term->source == Source::Count, cycle, slot.term);
    };
    for (const Term &term : sum.terms)
      slots.push_back({&sum, &term});
    llvm::sort(slots, [&](const Slot &a, const Slot &b) { return earliest(a) < earliest(b); });
    slots.back().isLast = true;
    int start = 0;
    for (auto [k, slot] : llvm::enumerate(slots))
      start = std::max(start, std::get<int>(earliest(slot)) - static_cast<int>(k));
    return start;
  }

  ArrayRef<Sum> sums;
  std::vector<SmallVector<unsigned>> followers;
  std::vector<int> heights;
};

/// A row lives from the end of the cycle that writes it to the last that reads it.
void allocate(const Program &program, const Timeline &timeline, Microcode &code) {
  constexpr int kNever = std::numeric_limits<int>::max();
  std::vector<int> born(program.rowCount, kNever), dies(program.rowCount, 0);
  for (const Operand &input : program.inputs)
    for (Row row : input.rows)
      born[row] = -1;
  int cycle = 0;
  for (const Microcode::Repeat &stretch : code.stretches) {
    for (int head = cycle, end = stretch.end; cycle <= end; ++cycle) {
      const Slot &slot = timeline[cycle];
      if (!slot.term)
        continue;
      SmallVector<Row, 3> touched(slot.term->rows());
      if (slot.sum->carries)
        touched.push_back(slot.sum->result);
      for (Row row : touched) // What a loop takes from before it, each round needs.
        dies[row] =
            born[row] < head && (stretch.rounds > 1 || slot.sum->carries) ? end : std::max(dies[row], cycle);
      if (slot.isLast)
        born[slot.sum->result] = std::min(born[slot.sum->result], cycle + kStages - 1);
    }
  }
  for (const Operand &output : program.outputs)
    for (Row row : output.rows)
      dies[row] = kNever;

  auto rows = llvm::to_vector(llvm::seq(program.rowCount));
  llvm::erase_if(rows, [&](Row row) { return born[row] == kNever; });
  llvm::sort(rows, [&](Row a, Row b) { return std::pair(born[a], a) < std::pair(born[b], b); });
  std::set<std::pair<int, unsigned>> held; // Each register, by the cycle in which its row dies.
  code.registerOf.resize(program.rowCount);
  for (Row row : rows) {
    bool reuse = !held.empty() && held.begin()->first <= born[row];
    code.registerOf[row] = reuse ? held.extract(held.begin()).value().second : code.registers++;
    held.emplace(dies[row], code.registerOf[row]);
  }
}

void encode(const Program &program, const Timeline &timeline, Microcode &code) {
  std::map<BigVector, unsigned> known;
  const BigVector moduli[] = {program.moduli(0), program.moduli(1)};
  for (auto [sum, term, isLast] : timeline) {
    Step &step = code.steps.emplace_back();
    if (!term)
      continue;
    step = {!isLast, isLast, sum->base, !term->right, term->source};
    step.channel = term->source == Source::Channel ? term->index : 0;
    step.left = term->source <= Source::Channel ? code.registerOf[term->left] : 0;
    step.target = isLast ? code.registerOf[sum->result] : 0;
    if (term->right) {
      step.right = code.registerOf[*term->right];
      continue;
    }
    BigVector words;
    for (const BigInt &modulus : moduli[sum->base])
      words.push_back(term->factor % modulus);
    auto [entry, fresh] = known.try_emplace(words, known.size());
    if (fresh)
      code.constants.push_back(std::move(words));
    step.right = entry->second;
  }
}
} // namespace

llvm::Expected<Microcode> cox_rower::schedule(Program program) {
  removeUnused(program);
  llvm::erase_if(program.stretches, [](const Stretch &stretch) { return stretch.sums.empty(); });
  Microcode code;
  Timeline timeline;
  for (const Stretch &stretch : program.stretches) {
    Scheduler scheduler(stretch.sums);
    Timeline inOrder = scheduler.run(/*byHeight=*/false), byHeight = scheduler.run(/*byHeight=*/true);
    const Timeline &best = byHeight.size() < inOrder.size() ? byHeight : inOrder;
    llvm::append_range(timeline, best);
    code.stretches.push_back({timeline.size() - 1, stretch.rounds});
    code.cycles += stretch.rounds * best.size();
    for (int64_t round = 0; round < stretch.rounds && !stretch.taps.empty(); ++round)
      for (const Slot &slot : best)
        if (slot.term && slot.term->source == Source::Secret)
          code.taps.push_back(stretch.taps[slot.term->index][round]);
  }
  if (timeline.empty()) { // The results are operands.
    timeline.emplace_back();
    code.stretches.push_back({0, code.cycles = 1});
  }
  if (timeline.size() > kMaxWords)
    return modarith::violation("the Cox-Rower core takes up to {0} steps of microcode, not {1}", kMaxWords,
                               timeline.size());
  if (code.taps.size() > kMaxWords)
    return modarith::violation("the Cox-Rower core reads a secret bit up to {0} times, not {1}", kMaxWords,
                               code.taps.size());
  allocate(program, timeline, code);
  encode(program, timeline, code);
  return code;
}

std::string Step::str() const {
  if (!more && !store)
    return "wait";
  const std::string factors[] = {llvm::formatv("r{0}", left), llvm::formatv("r{0}[{1}]", left, channel),
                                 "count", "1", "bit"};
  return llvm::formatv("base {0}: {1} * {2}{3} {4}", base + 1, factors[static_cast<unsigned>(source)],
                       useConstant ? "c" : "r", right, store ? "-> r" + std::to_string(target) : "+");
}
