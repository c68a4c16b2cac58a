/* Makes a list of calls of N.c's functions on any machine. portable.py writes the list, and `dispatch`.
 *
 * The memory starts with the number of calls and the place of the first. An address is a distance from its
 * start. A program reads the memory from its input and writes it back. As wasm, JavaScript does that. */
#include <stddef.h>
#include <stdint.h>

enum { ARGUMENTS = 15, COPY = 0, RETURNED = 2 };

uint64_t dispatch(uint64_t function, uint8_t *memory, const uint64_t *a);

void play(uint64_t *words) {
  uint8_t *memory = (uint8_t *)words;
  const uint64_t *call = words + words[1] / 8;
  for (uint64_t left = words[0]; left > 0; left--, call += 1 + ARGUMENTS) {
    if (call[0] != COPY)
      words[RETURNED] = dispatch(call[0], memory, call + 1);
    for (uint64_t i = 0; call[0] == COPY && i < call[3]; i++)
      memory[call[1] + i] = memory[call[2] + i];
  }
}

#ifndef __wasm__
#include <stdio.h>

int main(void) {
  static uint64_t words[1 << 23];
  size_t size = fread(words, 1, sizeof words, stdin);
  play(words);
  return fwrite(words, 1, size, stdout) != size;
}
#endif
