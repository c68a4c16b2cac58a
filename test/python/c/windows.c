/* Makes a list of calls as replay.c does, on Windows, and fails if one breaks that system's rules.
 * wine.py links the list to it. With an argument, it also unwinds the stack from every instruction. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { ARGUMENTS = 15, PAGE = 4096, STACK = 1 << 25, TRAP_FLAG = 0x100, MAX_FRAMES = 64, JUMP = 0xe9 };

typedef struct {
  void *function;
  uint64_t arguments[ARGUMENTS];
} call;

typedef struct {
  uint64_t xmm6_to_15[20], general[8], rsp;
} saved;

extern const call list[];
extern const char guarded_return[];
uint64_t guarded_call(const call *next);

saved given, left;
uint64_t trap_flag;
int returned;
static unsigned long steps;

void print(const uint8_t *bytes, size_t size) {
  putchar('=');
  for (size_t i = 0; i < 2 * size; i++)
    putchar("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
  putchar('\n');
}

static void fail(const char *problem, uint64_t address) {
  printf("%s at %llx\n", problem, (unsigned long long)address);
  (void)fflush(stdout);
  TerminateProcess(GetCurrentProcess(), 1);
}

/* Windows takes a jump out of a function for the end of an epilogue. Wine 8 does not. */
static int leaves_by_a_jump(const CONTEXT *frame, const RUNTIME_FUNCTION *function, uint64_t base) {
  const uint8_t *code = (const uint8_t *)frame->Rip;
  int32_t distance = 0;
  if (*code != JUMP)
    return 0;
  memcpy(&distance, code + 1, sizeof distance);
  uint64_t destination = frame->Rip + 5 + distance - base;
  return destination < function->BeginAddress || destination >= function->EndAddress;
}

static void require_unwinding(CONTEXT frame) {
  uint64_t from = frame.Rip;
  for (int depth = 0; depth < MAX_FRAMES && frame.Rip != (uint64_t)guarded_return; depth++) {
    DWORD64 base = 0, establisher = 0;
    void *data = NULL;
    RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(frame.Rip, &base, NULL);
    if (function && !leaves_by_a_jump(&frame, function, base)) {
      RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, frame.Rip, function, &frame, &data, &establisher, NULL);
    } else {
      frame.Rip = *(const uint64_t *)frame.Rsp;
      frame.Rsp += 8;
    }
    if (frame.Rsp > given.rsp)
      break;
  }
  saved found = {{0},
                 {frame.Rbx, frame.Rbp, frame.Rsi, frame.Rdi, frame.R12, frame.R13, frame.R14, frame.R15},
                 frame.Rsp};
  memcpy(found.xmm6_to_15, &frame.FltSave.XmmRegisters[6], sizeof found.xmm6_to_15);
  if (frame.Rip != (uint64_t)guarded_return || memcmp(&found, &given, sizeof given) != 0)
    fail("cannot unwind", from);
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
  CONTEXT *context = exception->ContextRecord;
  if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP)
    fail("a fault", context->Rip);
  context->EFlags &= ~TRAP_FLAG;
  if (context->Rip != (uint64_t)guarded_return) {
    require_unwinding(*context);
    context->EFlags |= TRAP_FLAG;
    steps++;
  }
  return EXCEPTION_CONTINUE_EXECUTION;
}

/* Windows gives a new thread a few pages and a guard page, which moves down when it is touched. Wine can do
 * that too, but gives the whole stack at once. */
static void take_back_the_stack(void) {
  NT_TIB *thread = (NT_TIB *)NtCurrentTeb();
  char *bottom = (char *)thread->StackLimit + PAGE;
  char *guard = (char *)((uintptr_t)&bottom / PAGE * PAGE) - 4 * PAGE;
  DWORD before = 0;
  if (!VirtualFree(bottom, guard - bottom, MEM_DECOMMIT) ||
      !VirtualProtect(guard, PAGE, PAGE_READWRITE | PAGE_GUARD, &before))
    fail("cannot shrink the stack", (uint64_t)guard);
}

static DWORD WINAPI replay(void *stepping) {
  if (!stepping)
    take_back_the_stack();
  for (const call *next = list; next->function; next++) {
    trap_flag = stepping && next->function != (void *)print ? TRAP_FLAG : 0;
    returned = (int)guarded_call(next);
    if (memcmp(&left, &given, sizeof given) != 0)
      fail("a saved register was changed by the function", (uint64_t)next->function);
  }
  return 0;
}

int main(int count, char **arguments) {
  for (size_t i = 0; i < sizeof given; i++)
    ((uint8_t *)&given)[i] = i + 1;
  AddVectoredExceptionHandler(1, on_exception);
  void *stepping = count > 1 ? (void *)arguments : NULL;
  HANDLE thread = CreateThread(NULL, STACK, replay, stepping, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (!thread || WaitForSingleObject(thread, INFINITE) != WAIT_OBJECT_0)
    return 1;
  printf("finished after %lu steps\n", steps);
  return 0;
}
