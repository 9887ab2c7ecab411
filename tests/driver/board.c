/* SPDX-License-Identifier: Apache-2.0 */
#include "board.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* ISO C has no cast from an object pointer to a function pointer. */
#define LOOK_UP(b, name, function)                \
  do {                                            \
    void *address = dlsym((b)->library, name);    \
    CHECK(address);                               \
    memcpy(&(function), &address, sizeof address); \
  } while (0)

void check(int holds, const char *what, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: %s\n", file, line, what);
  exit(1);
}

void check_equal(long got, long due, const char *what, const char *file, int line) {
  if (got != due) fprintf(stderr, "got %#lx, not %#lx\n", (unsigned long)got, (unsigned long)due);
  check(got == due, what, file, line);
}

static void survive(board *b, int failed) {
  const char *(*error)(void);
  if (!failed) return;
  LOOK_UP(b, "rs_error", error);
  check(0, error(), "the simulator", 0);
}

void board_open(board *b, const char *library, uint32_t status_offset, uint32_t data_offset) {
  void *(*open_model)(uint32_t, const char *);
  *b = (board){.status_offset = status_offset, .data_offset = data_offset};
  CHECK(b->library = dlopen(library, RTLD_NOW));
  LOOK_UP(b, "rs_open", open_model);
  CHECK(b->model = open_model(1, NULL));
  board_stall(b, 0);
}

static uint8_t *in_memory(const board *b, uint64_t address) {
  for (const window *w = b->windows; w < b->windows + WINDOWS; ++w) {
    if (address - w->address < w->size) return w->bytes + (address - w->address);
  }
  return NULL;
}

#define BUS_OFFSET UINT64_C(0x100000000000040)

uint64_t board_address(void *user, const void *data) {
  (void)user;
  return (uintptr_t)data + BUS_OFFSET;
}

static int access_memory(void *user, uint64_t address, uint8_t *byte, int write) {
  board *b = user;
  uint8_t *place = in_memory(b, address - BUS_OFFSET);
  check(place != NULL, "the engine left the buffers", __FILE__, __LINE__);
  if (++b->moved == b->fail_at) return 1;
  *(write ? place : byte) = *(write ? byte : place);
  return 0;
}

void board_stall(board *b, int stalled) {
  int (*attach)(void *, int (*)(void *, uint64_t, uint8_t *, int), void *, int);
  LOOK_UP(b, "rs_attach", attach);
  attach(b->model, access_memory, b, stalled);
}

int board_sides(board *b, unsigned seed_words, int bound, int failed, uint8_t secret[32]) {
  int (*sides)(void *, unsigned, int, int, uint8_t *);
  LOOK_UP(b, "rs_sides", sides);
  return sides(b->model, seed_words, bound, failed, secret);
}

void board_clean(void *user, const void *data, size_t size) {
  window *windows = ((board *)user)->windows;
  free(windows[WINDOWS - 1].bytes);
  memmove(windows + 1, windows, (WINDOWS - 1) * sizeof *windows);
  windows[0] = (window){(uintptr_t)data, size, malloc(size)};
  memcpy(windows[0].bytes, data, size);
}

void board_invalidate(void *user, void *data, size_t size) {
  for (uint8_t *byte = data; size--; ++byte) *byte = *in_memory(user, (uintptr_t)byte);
}

void board_forget(board *b) {
  for (window *w = b->windows; w < b->windows + WINDOWS; ++w) w->size = 0;
  b->moved = 0;
}

int board_holds_only_zeros(const board *b, const void *data, size_t size) {
  for (uintptr_t address = (uintptr_t)data; size--; ++address) {
    if (in_memory(b, address) && *in_memory(b, address)) return 0;
  }
  return 1;
}

static void idle(board *b, uint32_t cycles, int zeroize, int *irq) {
  int (*run)(void *, uint32_t, int, int *);
  LOOK_UP(b, "rs_idle", run);
  survive(b, run(b->model, cycles, zeroize, irq));
}

uint32_t board_read(void *user, uint32_t offset) {
  int (*read)(void *, uint32_t, uint32_t *, uint32_t *);
  board *b = user;
  uint32_t value = 0, response = 0;
  if (++b->accesses == b->zeroize_at) idle(b, 1, 1, NULL);
  LOOK_UP(b, "rs_read", read);
  survive(b, read(b->model, offset, &value, &response));
  b->refusals += response != 0;
  const int is_data = offset == b->data_offset || (offset && offset == b->watched_offset);
  if (is_data && ++b->data_reads == b->flip_at) value ^= b->flip_bits;
  return offset == b->status_offset ? (value & ~b->hidden) | b->forced : value;
}

void board_write(void *user, uint32_t offset, uint32_t value) {
  int (*write)(void *, uint32_t, uint32_t, uint32_t *);
  board *b = user;
  uint32_t response = 0;
  if (++b->accesses == b->zeroize_at) idle(b, 1, 1, NULL);
  LOOK_UP(b, "rs_write", write);
  survive(b, write(b->model, offset, value, &response));
  b->refusals += response != 0;
}

int board_entropy(void *user, uint8_t *out, size_t size) {
  board *b = user;
  b->last_drawn = out;
  while (size--) *out++ = b->next_random++;
  return b->no_entropy;
}

int board_idle(board *b, uint32_t cycles, int zeroize) {
  int irq = 0;
  idle(b, cycles, zeroize, &irq);
  return irq;
}

void board_wait(void *user) {
  board *b = user;
  CHECK(board_idle(b, 1000000, 0));
  ++b->interrupts;
}

int all_zero(const uint8_t *data, size_t size) {
  while (size && !data[size - 1]) --size;
  return size == 0;
}

void show(const char *name, const uint8_t *data, size_t size) {
  printf("%s ", name);
  while (size--) printf("%02x", *data++);
  printf("\n");
}
