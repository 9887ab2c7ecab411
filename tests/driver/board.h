/* SPDX-License-Identifier: Apache-2.0
 *
 * A simulated core as the driver's hooks see it, with faults that a test can switch on.
 */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  void *library, *model;
  uint32_t status_offset, data_offset;
  unsigned accesses, data_reads, refusals, interrupts;
  unsigned zeroize_at;     /* pulse the pin before the access of this number, from 1 */
  unsigned flip_at;        /* flip these bits in the data read of this number, from 1 */
  uint32_t flip_bits;
  uint32_t hidden, forced; /* bits of STATUS */
  int no_entropy;
  uint8_t next_random;     /* entropy is this counter */
  const uint8_t *last_drawn;
} board;

void board_open(board *b, const char *library, uint32_t status_offset, uint32_t data_offset);
uint32_t board_read(void *user, uint32_t offset);
void board_write(void *user, uint32_t offset, uint32_t value);
int board_entropy(void *user, uint8_t *out, size_t size);
void board_wait(void *user);

#define BOARD_PORT(b) {NULL, board_read, board_write, board_entropy, NULL, (b), 200000}

void check(int holds, const char *what, const char *file, int line);
void check_equal(long got, long due, const char *what, const char *file, int line);
#define CHECK(claim) check((claim) != 0, #claim, __FILE__, __LINE__)
#define GIVES(call, due) check_equal((long)(call), (long)(due), #call, __FILE__, __LINE__)

int all_zero(const uint8_t *data, size_t size);
void show(const char *name, const uint8_t *data, size_t size); /* for Python to judge */

/* Each returns 0 if it has no scenario of that name. */
int run_kem(const char *scenario, const char *library, const char *other_library);
int run_dsa(const char *scenario, const char *library);

#endif
