/* SPDX-License-Identifier: Apache-2.0
 *
 * Scenarios for the driver of a masked core with a slot: masked SCENARIO LIBRARY registers|dma.
 */
#include "board.h"
#include "rs_dma.h"

#define SET RS_PARAMETER_SET
#define PUBLIC rs_expanded_key(pk, sizeof pk)
#define SECRET rs_expanded_key(sk, sizeof sk)
#define S_BYTES (sizeof sk - sizeof pk - 64) /* the secret vector, which starts a secret key */

static board b;
static rs_device device;
static int with_dma;
static uint8_t seed[RS_SEED_BYTES], pk[RS_PUBLIC_KEY_BYTES], sk[RS_SECRET_KEY_BYTES];
static uint8_t ct[RS_CIPHERTEXT_BYTES], sent[32], got[32], work[RS_WORK_BYTES];

/* ---- An eavesdropper, who notes the data registers and all that the engine can reach. */
static uint8_t heard[16384];
static size_t heard_size;

static void hear(const void *data, size_t size) {
  if (heard_size + size > sizeof heard) heard_size = 0;
  memcpy(heard + heard_size, data, size);
  heard_size += size;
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

static void begin(void) {
  memset(got, 0xee, sizeof got);
  memset(heard, 0, sizeof heard);
  heard_size = drawn = b.accesses = b.data_reads = 0;
  board_forget(&b);
}

/* Whatever the result, no share is left, and the output is the right secret or nothing. */
static rs_result judged(rs_result result) {
  CHECK(result == RS_OK ? !memcmp(got, sent, sizeof got) : all_zero(got, sizeof got));
  CHECK(result == RS_OK || board_holds_only_zeros(&b, got, sizeof got));
  CHECK(all_zero(device.drawn, sizeof device.drawn));
  CHECK(board_holds_only_zeros(&b, device.drawn, sizeof device.drawn));
  return result;
}

static rs_result decaps(rs_key key) {
  begin();
  return judged(rs_decaps(&device, SET, key, ct, sizeof ct, got, sizeof got));
}

static void operations(void) {
  show("public_key", pk, sizeof pk);
  show("secret_key", sk, sizeof sk);
  show("ciphertext", ct, sizeof ct);
  show("shared_secret", sent, sizeof sent);
  ct[0] ^= 1;
  GIVES(rs_decaps(&device, SET, SECRET, ct, sizeof ct, got, sizeof got), RS_OK);
  show("rejection", got, sizeof got);
  ct[0] ^= 1;
  GIVES(rs_self_test(&device), RS_OK);
  GIVES(rs_pairwise_test(&device, SET, PUBLIC, SECRET, work, sizeof work), RS_OK);
  sk[sizeof sk - 40] ^= 1;
  GIVES(decaps(SECRET), RS_ERROR_INVALID_KEY);
}

static size_t secrets_overheard(void) {
  return overheard(sk, S_BYTES) + overheard(seed, sizeof seed) + overheard(sent, sizeof sent);
}

static void no_secret_on_the_bus(void) {
  static uint8_t earlier[sizeof heard], again[sizeof pk];
  GIVES(decaps(SECRET), RS_OK);
  GIVES(overheard(ct, sizeof ct), sizeof ct / RS_WORD_BYTES);
  GIVES(secrets_overheard(), 0);
  GIVES(drawn, S_BYTES + 32);
  GIVES(b.moved, with_dma ? sizeof ct + sizeof sk + S_BYTES + 32 + sizeof got : 0);

  /* The first words after the header and the ciphertext are a share, and a new one each time. */
  memcpy(earlier, heard, sizeof heard);
  GIVES(decaps(SECRET), RS_OK);
  GIVES(overheard(earlier + RS_WORD_BYTES + sizeof ct, S_BYTES), 0);

  GIVES(decaps(rs_seed_key(seed, sizeof seed)), RS_OK);
  GIVES(rs_keygen_in_slot(&device, SET, 0, seed, sizeof seed, again, sizeof again), RS_OK);
  CHECK(!memcmp(again, pk, sizeof pk) && !secrets_overheard());
  GIVES(decaps(rs_slot_key(0)), RS_OK);
  GIVES(rs_erase(&device, 0), RS_OK);
  GIVES(rs_load_secret_key(&device, SET, 0, sk, sizeof sk, NULL, 0), RS_OK);
  GIVES(rs_encaps(&device, SET, rs_slot_key(0), ct, sizeof ct, sent, sizeof sent), RS_OK);
  GIVES(secrets_overheard(), 0);
  GIVES(decaps(rs_slot_key(0)), RS_OK);

  /* keygen has no form in shares, which shows that the eavesdropper can hear a secret. */
  GIVES(rs_keygen(&device, SET, seed, sizeof seed, pk, sizeof pk, sk, sizeof sk), RS_OK);
  GIVES(overheard(sk, S_BYTES), S_BYTES / RS_WORD_BYTES);
}

static void seeding(void) {
  const rs_key key = rs_seed_key(seed, sizeof seed);
  GIVES(rs_zeroize(&device), RS_OK);
  begin();
  GIVES(rs_load_public_key(&device, SET, 0, pk, sizeof pk, NULL, 0), RS_OK);
  GIVES(drawn, 0); /* it has no secret */
  GIVES(decaps(key), RS_OK);
  GIVES(drawn, 32 + sizeof seed);
  GIVES(rs_reseed(&device), RS_OK);
  GIVES(decaps(key), RS_OK);
  GIVES(drawn, sizeof seed);

  board_write(&b, RS_REGISTER_CONTROL, RS_CONTROL_ZEROIZE); /* which the driver does not see */
  GIVES(decaps(key), RS_OK);
  GIVES(drawn, sizeof seed + 32 + sizeof seed);

  /* The pin, as the response's mask is being read. */
  GIVES(decaps(key), RS_OK);
  GIVES(rs_reseed(&device), RS_OK);
  GIVES(decaps(key), RS_OK);
  b.zeroize_at = b.accesses - 5;
  GIVES(decaps(key), RS_ERROR_ZEROIZED);
  b.zeroize_at = 0;
  GIVES(decaps(key), RS_OK);
  GIVES(drawn, 32 + sizeof seed);
}

static void no_entropy(void) {
  entropy_left = S_BYTES; /* so it fails within a mask */
  GIVES(decaps(SECRET), RS_ERROR_ENTROPY);
  GIVES(b.accesses, 0);
  port.entropy = NULL;
  GIVES(init(), RS_OK);
  GIVES(decaps(SECRET), RS_ERROR_ENTROPY);
  GIVES(rs_reseed(&device), RS_ERROR_ENTROPY);
  GIVES(b.accesses, 0);
  GIVES(rs_reseed(NULL), RS_ERROR_ARGUMENT);
}

static rs_result started_decaps(void) {
  begin();
  GIVES(rs_start_decaps(&device, SET, SECRET, ct, sizeof ct, got, sizeof got), RS_OK);
  GIVES(rs_reseed(&device), RS_ERROR_STATE);
  CHECK(board_idle(&b, 100000, 0));
  return judged(rs_finish_dma(&device));
}

static void started_commands(void) {
  GIVES(rs_zeroize(&device), RS_OK);
  GIVES(started_decaps(), RS_OK);
  GIVES(secrets_overheard(), 0);
  board_write(&b, RS_REGISTER_CONTROL, RS_CONTROL_ZEROIZE);
  board_idle(&b, 100, 0);
  GIVES(started_decaps(), RS_ERROR_NOT_SEEDED);
  GIVES(started_decaps(), RS_OK);
  b.fail_at = sizeof ct + sizeof sk + 1; /* the mask's first byte */
  GIVES(started_decaps(), RS_ERROR_BUS);
  b.fail_at = 0;
  GIVES(decaps(SECRET), RS_OK);
}

int main(int argc, char **argv) {
  CHECK(argc == 4);
  with_dma = !strcmp(argv[3], "dma");
  board_open(&b, argv[2], RS_REGISTER_STATUS, RS_REGISTER_RX_DATA);
  for (unsigned i = 0; i < sizeof seed; ++i) seed[i] = (uint8_t)i;
  GIVES(init(), RS_OK);
  GIVES(rs_keygen(&device, SET, seed, sizeof seed, pk, sizeof pk, sk, sizeof sk), RS_OK);
  GIVES(rs_encaps(&device, SET, PUBLIC, ct, sizeof ct, sent, sizeof sent), RS_OK);

#define IS(name) !strcmp(argv[1], name)
  if (IS("operations")) operations();
  else if (IS("no_secret_on_the_bus")) no_secret_on_the_bus();
  else if (IS("seeding")) seeding();
  else if (IS("no_entropy")) no_entropy();
  else if (IS("started_commands")) started_commands();
  else return 1;
  GIVES(b.refusals, 0);
  return 0;
}
