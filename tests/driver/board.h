/* SPDX-License-Identifier: Apache-2.0
 *
 * A simulated core as the driver's hooks see it, with faults that a test can switch on.
 */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* What memory holds of one buffer. The buffer itself stands for the CPU's cache. */
typedef struct {
  uintptr_t address;
  size_t size;
  uint8_t *bytes;
} window;

#define WINDOWS 16

typedef struct {
  void *library, *model;
  uint32_t status_offset, data_offset;
  unsigned accesses, data_reads, refusals, interrupts;
  unsigned zeroize_at;     /* pulse the pin before the access of this number, from 1 */
  unsigned flip_at;        /* flip these bits in the data read of this number, from 1 */
  uint32_t flip_bits;
  uint32_t hidden, forced; /* bits of STATUS */
  uint32_t watched_offset; /* reads of this register count as data reads too */
  int no_entropy;
  uint8_t next_random;     /* entropy is this counter */
  const uint8_t *last_drawn;
  window windows[WINDOWS]; /* the newest first; the engine may touch nothing else */
  unsigned moved;          /* bytes that the engine has read or written */
  unsigned fail_at;        /* answer the byte of this number, from 1, with an error */
} board;

void board_open(board *b, const char *library, uint32_t status_offset, uint32_t data_offset);
uint32_t board_read(void *user, uint32_t offset);
void board_write(void *user, uint32_t offset, uint32_t value);
int board_entropy(void *user, uint8_t *out, size_t size);
void board_wait(void *user);
int board_idle(board *b, uint32_t cycles, int zeroize); /* stops early at `irq`, and returns it */

/* A memory with no coherence: bytes reach it only by cleaning, and leave only by invalidating. */
void board_clean(void *user, const void *data, size_t size);
void board_invalidate(void *user, void *data, size_t size);
void board_forget(board *b); /* every window */
void board_stall(board *b, int stalled);
int board_holds_only_zeros(const board *b, const void *data, size_t size);
uint64_t board_address(void *user, const void *data); /* not the pointer */

/* Sets the vault and the generator behind the side ports, and fetches the cipher's last secret.
 * Returns the words that the generator has given. */
int board_sides(board *b, unsigned seed_words, int bound, int failed, uint8_t secret[32]);

#define BOARD_MEMORY {board_address, board_clean, board_invalidate}

#define BOARD_PORT(b) {NULL, board_read, board_write, board_entropy, NULL, (b), 200000}

void check(int holds, const char *what, const char *file, int line);
void check_equal(long got, long due, const char *what, const char *file, int line);
#define CHECK(claim) check((claim) != 0, #claim, __FILE__, __LINE__)
#define GIVES(call, due) check_equal((long)(call), (long)(due), #call, __FILE__, __LINE__)

int all_zero(const uint8_t *data, size_t size);
void show(const char *name, const uint8_t *data, size_t size); /* for Python to judge */

/* Each returns 0 if it has no scenario of that name. */
int run_kem(const char *scenario, const char *library, const char *other_library, int dma);
int run_dsa(const char *scenario, const char *library, int dma);

#endif
