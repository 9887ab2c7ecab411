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
  if (offset == b->data_offset && ++b->data_reads == b->flip_at) value ^= b->flip_bits;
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

void board_wait(void *user) {
  board *b = user;
  int irq = 0;
  idle(b, 1000000, 0, &irq);
  CHECK(irq);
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
