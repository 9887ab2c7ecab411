/* SPDX-License-Identifier: Apache-2.0
 *
 * The two functions that the compiler may call on its own. They move words where they can, as a C
 * library's do.
 */
#include <stddef.h>
#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) word;

__attribute__((hot)) void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  uint8_t *out = to;
  const uint8_t *in = from;
  if (((uintptr_t)out | (uintptr_t)in) % 4 == 0) {
    for (; size >= 4; size -= 4, in += 4, out += 4) *(word *)out = *(const word *)in;
  }
  while (size--) *out++ = *in++;
  return to;
}

void *memset(void *to, int value, size_t size) {
  uint8_t *out = to;
  if ((uintptr_t)out % 4 == 0) {
    for (; size >= 4; size -= 4, out += 4) *(word *)out = (uint8_t)value * UINT32_C(0x01010101);
  }
  while (size--) *out++ = (uint8_t)value;
  return to;
}
