/* SPDX-License-Identifier: Apache-2.0
 *
 * Scenarios for the driver of a masked ML-KEM with a slot: masked SCENARIO LIBRARY registers|dma.
 */
#include "tapped.h"

#define SET RS_PARAMETER_SET
#define PUBLIC rs_expanded_key(pk, sizeof pk)
#define SECRET rs_expanded_key(sk, sizeof sk)
#define S_BYTES (sizeof sk - sizeof pk - 64) /* the secret vector, which starts a secret key */

static uint8_t seed[RS_SEED_BYTES], pk[RS_PUBLIC_KEY_BYTES], sk[RS_SECRET_KEY_BYTES];
static uint8_t ct[RS_CIPHERTEXT_BYTES], sent[32], got[32], work[RS_WORK_BYTES];

static void begin(void) {
  memset(got, 0xee, sizeof got);
  listen_anew();
}

/* Whatever the result, no share is left, and the output is the right secret or nothing. */
static rs_result judged(rs_result result) {
  CHECK(result == RS_OK ? !memcmp(got, sent, sizeof got) : all_zero(got, sizeof got));
  CHECK(result == RS_OK || board_holds_only_zeros(&b, got, sizeof got));
  CHECK(no_share_is_left());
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
  for (unsigned i = 0; i < sizeof seed; ++i) seed[i] = (uint8_t)i;
  open_tapped(argv[2], argv[3]);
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
