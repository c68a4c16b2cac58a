/* Follows counters and addresses through a program of flow.py, and gives each instruction to a core.
 * Registers are the first bytes of memory, and each byte is either known or not. */
#include "core.h"

#include <stdlib.h>
#include <string.h>

enum { REGISTER_BYTES = 64, FLAGS = 56, MAX_DEPTH = 256 };
enum { RAX = 0, RDX = 2 * REGISTER_BYTES, RSP = 4 * REGISTER_BYTES, VECTORS = 16 * REGISTER_BYTES };
enum { NOWHERE = -1, MEMORY = -2, IMMEDIATE = -3 };
/* As in flow.py. */
enum {
  OTHER,
  COPY,
  EXTEND,
  LEA,
  PUSH,
  POP,
  CHOOSE,
  JUMP,
  CALL,
  RETURN,
  CLOCK,
  ADD,
  ADC,
  SUB,
  SBB,
  AND,
  ANDN,
  OR,
  XOR,
  SHL,
  SHR,
  SAR,
  ROR,
  IMUL,
  HIGH,
  BT,
  BZHI,
  BSWAP,
  TZCNT,
  LZCNT,
  POPCNT,
  DIV
};

typedef struct {
  int64_t place, bytes;
} Operand;

typedef struct {
  int64_t operation, condition; /* x86's number for a condition, or -1 for always. */
  Operand to, left, right;
  int64_t immediate, base, index, scale, offset, target;
  Instruction instruction;
} Step;

typedef struct {
  uint64_t bits;
  int known;
} Value;

typedef struct {
  uint8_t *bytes, *known;
  int64_t size, address, readings, first_reading, last_reading;
  int64_t typical; /* If not 0, the operands are typical ones, and the buffers start there. */
  Cell *cells;
  struct {
    int known, zero, sign, carry, overflow;
  } flags;
  Core core;
} Machine;

static const Value UNKNOWN = {0, 0};

static uint64_t mask(int64_t bytes) { return bytes >= 8 ? ~0ull : (1ull << 8 * bytes) - 1; }
static int64_t extended(uint64_t bits, int64_t bytes) {
  return (int64_t)(bits << (64 - 8 * bytes)) >> (64 - 8 * bytes);
}
static int64_t place(const Machine *m, Operand operand) {
  return operand.place == MEMORY ? m->address : operand.place;
}

/* A word that looks random, and is the same whenever that address is read. */
static uint64_t scrambled(uint64_t bits) {
  for (int i = 0; i < 3; i++)
    bits *= 0x9e3779b97f4a7c15, bits ^= bits >> 32;
  return bits;
}

static Value get(const Machine *m, const Step *step, Operand operand) {
  int64_t at = place(m, operand);
  if (at < 0)
    return at == IMMEDIATE ? (Value){step->immediate, 1} : UNKNOWN;
  uint64_t bits, known, wanted = mask(operand.bytes);
  memcpy(&bits, m->bytes + at, 8);
  memcpy(&known, m->known + at, 8);
  if (m->typical && at >= m->typical && operand.bytes <= 8)
    bits = (bits & known) | (scrambled(at) & ~known), known = wanted;
  return (Value){bits & wanted, (known & wanted) == wanted};
}

/* A write of four bytes clears the rest of a general register, and one to a vector register likewise. */
static void put(Machine *m, Operand operand, Value value) {
  int64_t at = place(m, operand), bytes = operand.bytes;
  if (at < 0)
    return;
  value.bits &= mask(bytes);
  if (operand.place != MEMORY && bytes >= 4)
    bytes = bytes > 8 ? REGISTER_BYTES : 8;
  memset(m->known + at, value.known ? 0xff : 0, bytes);
  if (bytes > 8)
    memset(m->bytes + at, 0, bytes);
  memcpy(m->bytes + at, &value.bits, bytes < 8 ? bytes : 8);
}

static Value address(const Machine *m, const Step *step) {
  Value base = step->base < 0 ? (Value){0, 1} : get(m, step, (Operand){step->base, 8});
  Value index = step->index < 0 ? (Value){0, 1} : get(m, step, (Operand){step->index, 8});
  return (Value){base.bits + index.bits * step->scale + step->offset, base.known && index.known};
}

static Value holds(const Machine *m, int64_t condition) {
  if (condition < 0)
    return (Value){1, 1};
  int less = m->flags.sign != m->flags.overflow, zero = m->flags.zero, carry = m->flags.carry;
  int tests[] = {m->flags.overflow, carry, zero, carry | zero, m->flags.sign, 0, less, less | zero};
  return (Value){tests[condition / 2] ^ condition % 2, m->flags.known && condition / 2 != 5};
}

static void forget(Machine *m, const Step *step) {
  uint64_t written = step->instruction.writes;
  for (uint64_t rest = written & ((1ull << FLAGS) - 1); rest; rest &= rest - 1)
    memset(m->known + __builtin_ctzll(rest) * REGISTER_BYTES, 0, REGISTER_BYTES);
  m->flags.known &= !(written >> FLAGS);
  if (step->instruction.stored_bytes)
    put(m, (Operand){MEMORY, step->instruction.stored_bytes}, UNKNOWN);
}

static void compute(Machine *m, const Step *step) {
  int64_t bytes = step->left.bytes, bits = 8 * bytes, operation = step->operation;
  /* A count is one byte, and the rest of its register may be unknown. */
  int counts = operation == SHL || operation == SHR || operation == SAR || operation == BZHI;
  Value left = get(m, step, step->left);
  Value right = get(m, step, (Operand){step->right.place, counts ? 1 : step->right.bytes});
  uint64_t a = left.bits & mask(bytes), b = right.bits & mask(bytes), count = b % (bytes == 8 ? 64 : 32),
           r = 0;
  int chained = operation == ADC || operation == SBB, in = chained && m->flags.carry, carry = 0, overflow = 0;
  int known = left.known && right.known && (!chained || m->flags.known);
  switch (operation) {
  case ADD:
  case ADC:
    r = (a + b + in) & mask(bytes), carry = in ? r <= a : r < a,
    overflow = extended((a ^ r) & (b ^ r), bytes) < 0;
    break;
  case SUB:
  case SBB:
    r = a - b - in, carry = in ? a <= b : a < b, overflow = extended((a ^ b) & (a ^ r), bytes) < 0;
    break;
  case AND:
    r = a & b;
    break;
  case ANDN:
    r = ~a & b;
    break;
  case OR:
    r = a | b;
    break;
  case XOR:
    r = a ^ b;
    break;
  case SHL:
    r = a << count, carry = count && a << (count - 1) >> (bits - 1) & 1;
    break;
  case SHR:
    r = a >> count, carry = count && a >> (count - 1) & 1;
    break;
  case SAR:
    r = extended(a, bytes) >> count, carry = count && extended(a, bytes) >> (count - 1) & 1;
    break;
  case ROR:
    r = a >> b % bits | a << (bits - b % bits) % bits;
    break;
  case IMUL:
    r = a * b;
    break;
  case HIGH: /* Compilers divide by a constant in this way. The low word is not followed. */
    r = (unsigned __int128)a * b >> bits;
    forget(m, step);
    break;
  case BZHI:
    r = b % 256 < (uint64_t)bits ? a & ((1ull << b % 256) - 1) : a, carry = b % 256 >= (uint64_t)bits;
    break;
  case DIV: { /* Of one word. */
    Value high = get(m, step, (Operand){RDX, bytes});
    known = known && b && high.known && !high.bits, r = known ? a / b : 0;
    put(m, (Operand){RDX, bytes}, (Value){a - r * b, known});
    break;
  }
  case BSWAP:
    r = __builtin_bswap64(a) >> (64 - bits);
    break;
  case TZCNT:
    r = a ? __builtin_ctzll(a) : bits, carry = !a;
    break;
  case LZCNT:
    r = a ? __builtin_clzll(a) - (64 - bits) : bits, carry = !a;
    break;
  case POPCNT:
    r = __builtin_popcountll(a);
    break;
  default: /* BT */
    carry = a >> count & 1;
    break;
  }
  put(m, step->to, (Value){r, known});
  if (step->instruction.writes >> FLAGS) {
    m->flags.known = known, m->flags.zero = !(r & mask(bytes)), m->flags.sign = extended(r, bytes) < 0;
    m->flags.carry = carry, m->flags.overflow = overflow;
  }
}

static void copy(Machine *m, const Step *step) {
  int64_t to = place(m, step->to), from = place(m, step->right), bytes = step->right.bytes;
  if (bytes > 8 && to >= 0 && from >= 0) {
    memmove(m->bytes + to, m->bytes + from, bytes);
    memmove(m->known + to, m->known + from, bytes);
    if (step->to.place != MEMORY) {
      memset(m->bytes + to + bytes, 0, REGISTER_BYTES - bytes);
      memset(m->known + to + bytes, 0xff, REGISTER_BYTES - bytes);
    }
  } else {
    Value value = get(m, step, step->right);
    int is_mask = m->typical && to >= 0 && to < VECTORS && step->right.place >= VECTORS;
    put(m, step->to, is_mask && !value.known ? (Value){0, 1} : value);
  }
}

static Value move_stack(Machine *m, int64_t bytes) {
  Value top = get(m, NULL, (Operand){RSP, 8});
  top.bits += bytes;
  put(m, (Operand){RSP, 8}, top);
  return top;
}

/* Says where the step's operand in memory is. */
static void point_at(Machine *m, Value where) {
  int64_t at = (int64_t)where.bits;
  m->address =
      where.known && at / REGISTER_BYTES >= REGISTERS && at < m->size - REGISTER_BYTES ? at : NOWHERE;
}

/* Returns -1 when the function has returned, and otherwise the step at which the flow was lost. */
static int64_t follow(Machine *m, Step *steps, const Cost *costs, int64_t next, int64_t last) {
  int64_t returns[MAX_DEPTH], depth = 0;
  for (;;) {
    int64_t at = next++;
    Step *step = steps + at;
    Value where = address(m, step), value;
    point_at(m, where);
    Cell *cells = m->address == NOWHERE ? NULL : m->cells + m->address / CELL;
    issue(&m->core, &step->instruction, costs + step->instruction.cost, cells);
    switch (step->operation) {
    case OTHER:
      forget(m, step);
      break;
    case COPY:
      copy(m, step);
      break;
    case EXTEND:
      value = get(m, step, step->right);
      put(m, step->to, (Value){extended(value.bits, step->right.bytes), value.known});
      break;
    case LEA:
      put(m, step->to, where);
      break;
    case PUSH:
      value = get(m, step, step->right);
      point_at(m, move_stack(m, -8));
      put(m, (Operand){MEMORY, 8}, value);
      break;
    case POP:
      copy(m, step);
      move_stack(m, 8);
      break;
    case CHOOSE: /* With no operands to choose from, it is the condition itself. */
      value = holds(m, step->condition);
      if (value.known && step->left.place != NOWHERE)
        value = get(m, step, value.bits ? step->right : step->left);
      put(m, step->to, value);
      break;
    case CLOCK:
      m->last_reading = m->core.retired;
      if (!m->readings++)
        m->first_reading = m->last_reading;
      break;
    case RETURN:
      if (step->right.place == IMMEDIATE)
        put(m, (Operand){RAX, 8}, get(m, step, step->right));
      if (!depth)
        return -1;
      move_stack(m, 8);
      next = returns[--depth];
      break;
    case CALL:
      if (depth == MAX_DEPTH)
        return at;
      move_stack(m, -8);
      returns[depth++] = next; /* Falls through. */
    case JUMP:
      value = holds(m, step->condition);
      next = value.bits ? step->target : next;
      if (!value.known || m->core.issued > last || next < 0)
        return at;
      break;
    default:
      compute(m, step);
    }
  }
}

typedef struct {
  int64_t instructions, cycles, lost_at, returned;
} Outcome;

/* Makes `count` calls, each given as its first step and then the values of the sixteen general registers. The
 * image, which is all known, starts at `base`. If the code reads the clock, that is what it is timed by. */
void run(Outcome *outcome, const Shape *shape, const Cost *costs, Step *steps, const uint8_t *image,
         size_t base, size_t length, size_t size, const int64_t *calls, size_t count, size_t most,
         size_t typical) {
  Machine *m = calloc(1, sizeof(Machine));
  uint8_t *bytes = calloc(2, size);
  Cell *cells = calloc(size / CELL, sizeof(Cell));
  if (!m || !bytes || !cells)
    abort();
  m->bytes = bytes, m->cells = cells;
  m->known = m->bytes + size, m->size = size, m->typical = typical, m->core.shape = *shape;
  memcpy(m->bytes + base, image, length);
  memset(m->known + base, 0xff, length);
  outcome->lost_at = -1;
  for (; count-- && outcome->lost_at < 0; calls += 17) {
    for (int64_t i = 0; i < 16; i++)
      put(m, (Operand){i * REGISTER_BYTES, 8}, (Value){calls[1 + i], calls[1 + i] >= 0});
    outcome->lost_at = follow(m, steps, costs, calls[0], most);
  }
  Value returned = get(m, NULL, (Operand){RAX, 4});
  outcome->returned = returned.known ? (int64_t)returned.bits : -1;
  outcome->instructions = m->core.issued;
  outcome->cycles = m->readings ? m->last_reading - m->first_reading : m->core.retired;
  free(m->cells), free(m->bytes), free(m);
}
