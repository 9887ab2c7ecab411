/* SPDX-License-Identifier: Apache-2.0
 *
 * A masked core's device, on a bus that is overheard. One file of a program includes this.
 */
#ifndef TAPPED_H
#define TAPPED_H

#include "board.h"
#include "rs_dma.h"

static board b;
static rs_device device;
static int with_dma;

/* ---- An eavesdropper, who notes the data registers and all that the engine can reach. */
static uint8_t heard[32768];
static size_t heard_size;

static void hear(const void *data, size_t size) {
  if (heard_size + size + RS_WORD_BYTES > sizeof heard) heard_size = 0;
  memcpy(heard + heard_size, data, size);
  heard_size += size + -size % 4; /* so that every word starts where `overheard` looks */
}

static uint32_t tapped_read(void *user, uint32_t offset) {
  const uint32_t value = board_read(user, offset);
  if (offset == RS_REGISTER_RX_DATA) hear(&value, sizeof value);
  return value;
}

static void tapped_write(void *user, uint32_t offset, uint32_t value) {
  if (offset == RS_REGISTER_TX_DATA) hear(&value, sizeof value);
  board_write(user, offset, value);
}

static void tapped_clean(void *user, const void *data, size_t size) {
  hear(data, size);
  board_clean(user, data, size);
}

static void tapped_invalidate(void *user, void *data, size_t size) {
  board_invalidate(user, data, size);
  hear(data, size);
}

/* Returns how many words of a value were heard. */
static size_t overheard(const uint8_t *value, size_t size) {
  size_t words = 0;
  for (const uint8_t *word = value; word < value + size; word += RS_WORD_BYTES) {
    size_t at = 0;
    while (at < heard_size && memcmp(heard + at, word, RS_WORD_BYTES)) at += 4;
    words += at < heard_size;
  }
  return words;
}

/* ---- Entropy that does not repeat, and that refuses more than an unmasked core would ask for. */
static size_t drawn, entropy_left = SIZE_MAX;

static int entropy(void *user, uint8_t *out, size_t size) {
  static uint64_t state = 1;
  (void)user;
  if (size > RS_SEED_BYTES || size > entropy_left) return 1;
  entropy_left -= size;
  for (drawn += size; size--; *out++ = (uint8_t)(state >> 56)) {
    state = state * UINT64_C(6364136223846793005) + 1;
  }
  return 0;
}

static rs_port port = {NULL, tapped_read, tapped_write, entropy, NULL, &b, 200000};
static const rs_memory hooks = {board_address, tapped_clean, tapped_invalidate};

static rs_result init(void) {
  return with_dma ? rs_init_dma(&device, &port, &hooks) : rs_init(&device, &port);
}

static void open_tapped(const char *library, const char *way) {
  with_dma = !strcmp(way, "dma");
  board_open(&b, library, RS_REGISTER_STATUS, RS_REGISTER_RX_DATA);
  GIVES(init(), RS_OK);
}

static void listen_anew(void) {
  memset(heard, 0, sizeof heard);
  heard_size = drawn = b.accesses = b.data_reads = 0;
  board_forget(&b);
}

static int no_share_is_left(void) {
  return all_zero(device.drawn, sizeof device.drawn) &&
         board_holds_only_zeros(&b, device.drawn, sizeof device.drawn);
}

#endif
