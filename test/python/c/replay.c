/* Makes a list of calls under Bochs, and prints what they return. reset.S starts it, and bochs.py appends
 * the list and its data to the image. For aarch64 it is a Linux program, to which qemu.py links the list. */
#include <stdint.h>

enum { ARGUMENTS = 15, CONSOLE = 0xe9, POWER = 0x8900 };

typedef uint64_t word;
typedef struct {
  int (*function)(word, word, word, word, word, word, word, word, word, word, word, word, word, word, word);
  word a[ARGUMENTS];
} call;

/* Set in the image. The list ends with a null function. */
__attribute__((section(".data"))) const call *calls;

#ifdef __aarch64__
enum { WRITE = 64, EXIT = 93 };

static void system_call(word number, word first, const void *second, word third) {
  register word x8 __asm__("x8") = number, x0 __asm__("x0") = first, x2 __asm__("x2") = third;
  register const void *x1 __asm__("x1") = second;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
}

static void send(uint16_t port, char byte) {
  system_call(port == POWER ? EXIT : WRITE, port == CONSOLE, &byte, 1);
}

extern const call list[];
void replay(void);

void _start(void) {
  calls = list;
  replay();
}
#else
static void send(uint16_t port, char byte) { __asm__ volatile("outb %0, %1" : : "a"(byte), "d"(port)); }
#endif

void print(const uint8_t *bytes, word size) {
  send(CONSOLE, '=');
  for (word i = 0; i < 2 * size; i++)
    send(CONSOLE, "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
  send(CONSOLE, '\n');
}

int returned;

void replay(void) {
  for (const call *next = calls; next->function; next++) {
    const word *a = next->a;
    returned = next->function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                              a[13], a[14]);
  }
  for (const char *text = "Shutdown"; *text; text++)
    send(POWER, *text);
}
