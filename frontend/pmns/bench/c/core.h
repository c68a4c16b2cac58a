/* An out-of-order core, which is given instructions in the order that they run and says when each is done.
 * cores.py has its parameters and the costs; docs/benchmarking.md says what it leaves out. */
#pragma once

#include <stdint.h>

/* HORIZON exceeds the cycles that a window of dependent instructions can take. */
enum { HORIZON = 1 << 15, MAX_WINDOW = 512, MAX_PORTS = 32, MAX_USES = 8, REGISTERS = 64, CELL = 8 };
/* The bytes that the decoders take in a cycle, and how many cycles they may be ahead. */
enum { DECODED_BYTES = 16, DECODED_AHEAD = 12 };

typedef struct {
  int64_t width, window, queue[2], decoded;
} Shape;

/* Each use takes one cycle of any port in its mask. Lists of uses end with a 0. */
typedef struct {
  int64_t slots, is_vector, latency, load_latency, forward_latency;
  int64_t load[MAX_USES], work[MAX_USES], store[MAX_USES];
} Cost;

/* Sets of registers are masks. */
typedef struct {
  int64_t cost, length, reads, addresses, writes, loaded_bytes, stored_bytes;
  int64_t decoded_at;
} Instruction;

typedef struct {
  int64_t ready, retired, store;
} Cell;

typedef struct {
  Shape shape;
  int64_t now, slots, issued, retired, waiting[2], decodes, decoder;
  int64_t ready[REGISTERS], retirements[MAX_WINDOW], bound[MAX_PORTS];
  struct {
    uint32_t busy, leaving[2];
  } cycles[HORIZON];
} Core;

static inline int64_t later(int64_t a, int64_t b) { return a > b ? a : b; }

static inline void tick(Core *core) {
  __typeof__(core->cycles[0]) *past = &core->cycles[core->now++ % HORIZON];
  core->waiting[0] -= past->leaving[0];
  core->waiting[1] -= past->leaving[1];
  for (; past->busy; past->busy &= past->busy - 1)
    core->bound[__builtin_ctz(past->busy)]--;
  past->leaving[0] = past->leaving[1] = core->slots = 0;
}

static inline int64_t when_ready(const Core *core, uint64_t registers) {
  int64_t time = core->now;
  for (; registers; registers &= registers - 1)
    time = later(time, core->ready[__builtin_ctzll(registers)]);
  return time;
}

/* As in real cores, a use is bound to the port with the shortest queue before it is known when it will be
 * ready. Older instructions have had their pick of that port's cycles. Returns the cycle of the last use. */
static inline int64_t reserve(Core *core, const int64_t *uses, int64_t ready) {
  int64_t last = ready;
  for (; *uses; uses++) {
    int port = __builtin_ctzll(*uses);
    for (int64_t others = *uses; others &= others - 1;)
      if (core->bound[__builtin_ctzll(others)] <= core->bound[port])
        port = __builtin_ctzll(others);
    int64_t time = ready;
    while (core->cycles[time % HORIZON].busy >> port & 1)
      time++;
    core->bound[port]++;
    core->cycles[time % HORIZON].busy |= 1u << port;
    last = later(last, time);
  }
  return last;
}

/* Waits for the decoders, unless the instruction is among the last that they made, and then for room. */
static inline void dispatch(Core *core, Instruction *instruction, const Cost *cost) {
  int64_t least = core->retirements[core->issued % core->shape.window];
  if (!instruction->decoded_at || core->decodes - instruction->decoded_at >= core->shape.decoded) {
    instruction->decoded_at = ++core->decodes;
    core->decoder = later(core->decoder, (core->now - DECODED_AHEAD) * DECODED_BYTES) + instruction->length;
    least = later(least, core->decoder / DECODED_BYTES);
  }
  while (core->now < least || core->slots + cost->slots > core->shape.width ||
         core->waiting[cost->is_vector] >= core->shape.queue[cost->is_vector])
    tick(core);
  core->slots += cost->slots;
}

/* A load takes its value from the store that wrote it. If several did, it waits until they have retired. */
static inline int64_t load(Core *core, const Cost *cost, int64_t addressed, const Cell *cells,
                           int64_t count) {
  int64_t time = reserve(core, cost->load, addressed) + cost->load_latency, retired = 0, mixed = 0;
  for (int64_t i = 0; i < count; i++) {
    time = later(time, cells[i].ready + cost->forward_latency);
    retired = later(retired, cells[i].retired);
    mixed |= cells[i].store != cells[0].store;
  }
  return mixed ? later(time, retired + cost->forward_latency) : time;
}

/* `cells` are those at its address in memory, or null if that is not known. */
static inline void issue(Core *core, Instruction *instruction, const Cost *cost, Cell *cells) {
  dispatch(core, instruction, cost);
  int64_t addressed = when_ready(core, instruction->addresses), time = when_ready(core, instruction->reads);
  if (instruction->loaded_bytes)
    time = later(
        time, load(core, cost, addressed, cells, cells ? (instruction->loaded_bytes + CELL - 1) / CELL : 0));
  if (cost->work[0]) {
    time = reserve(core, cost->work, time);
    core->waiting[cost->is_vector]++;
    core->cycles[time % HORIZON].leaving[cost->is_vector]++;
  }
  time += cost->latency;
  for (uint64_t registers = instruction->writes; registers; registers &= registers - 1)
    core->ready[__builtin_ctzll(registers)] = time;
  if (instruction->stored_bytes)
    time = reserve(core, cost->store, later(time, addressed));
  core->retired = core->retirements[core->issued++ % core->shape.window] = later(core->retired, time + 1);
  for (int64_t i = 0; cells && i * CELL < instruction->stored_bytes; i++)
    cells[i] = (Cell){time, core->retired, core->issued};
}
