/* SPDX-License-Identifier: Apache-2.0
 *
 * The driver of a core with every option for a root of trust: extras LIBRARY registers|dma.
 */
#include "board.h"
#include "rs_dma.h"

#define SET RS_PARAMETER_SET

static board b;
static rs_device device;
static uint8_t pk[RS_PUBLIC_KEY_BYTES], at_cipher[32];

static int sides(unsigned seed_bytes, int bound, int failed) {
  return board_sides(&b, seed_bytes / RS_WORD_BYTES, bound, failed, at_cipher);
}

static void hashes(void) {
  static uint8_t text[1003], digest[2051], again[sizeof digest];
  for (size_t i = 0; i < sizeof text; ++i) text[i] = (uint8_t)(i % 251);
  GIVES(rs_hash(&device, RS_OP_SHA3_512, NULL, 0, digest, 64), RS_OK);
  show("sha3_512", digest, 64);
  GIVES(rs_hash(&device, RS_OP_SHAKE128, text, sizeof text, digest, sizeof digest), RS_OK);
  show("shake_128", digest, sizeof digest);
  GIVES(rs_hash_begin(&device, RS_OP_SHAKE128, sizeof again), RS_OK);
  GIVES(rs_update(&device, text, 5), RS_OK);
  GIVES(rs_hash(&device, RS_OP_SHAKE256, text, 1, again, 1), RS_ERROR_STATE);
  GIVES(rs_update(&device, text + 5, sizeof text - 5), RS_OK);
  GIVES(rs_hash_end(&device, again, sizeof again), RS_OK);
  CHECK(!memcmp(again, digest, sizeof digest));

  GIVES(rs_hash_end(&device, again, sizeof again), RS_ERROR_STATE);
  GIVES(rs_hash(&device, RS_OP_SHA3_256, text, 1, digest, 64), RS_ERROR_ARGUMENT);
  CHECK(all_zero(digest, 64));
  GIVES(rs_hash(&device, RS_OP_IDENTIFY, NULL, 0, digest, 24), RS_ERROR_ARGUMENT);
  GIVES(rs_hash_begin(&device, RS_OP_SHAKE256, 0), RS_ERROR_ARGUMENT);
  GIVES(rs_hash_begin(&device, RS_OP_SHAKE256, RS_MOST_DIGEST_BYTES + 1), RS_ERROR_ARGUMENT);
  GIVES(rs_hash_begin(&device, RS_OP_SHA3_256, 32), RS_OK);
  GIVES(rs_cancel(&device), RS_OK);
}

static void a_locked_key_from_the_vault(void) {
  const int drawn = sides(RS_SEED_BYTES, 0, 1);
  GIVES(rs_keygen_in_slot(&device, SET, 0, NULL, 0, pk, sizeof pk), RS_ERROR_NO_ENTROPY);
  GIVES(sides(RS_SEED_BYTES, 0, 0) - drawn <= 1, 1);
  GIVES(rs_keygen_in_slot(&device, SET, 0, NULL, 0, pk, sizeof pk), RS_OK);
  GIVES(rs_erase(&device, 0), RS_OK);
  sides(RS_SEED_BYTES - 8, 0, 0);
  GIVES(rs_keygen_from_vault(&device, SET, 1, pk, sizeof pk), RS_ERROR_NO_SEED);
  sides(RS_SEED_BYTES, 1, 0);
  GIVES(rs_keygen_from_vault(&device, SET, 2 | RS_LOCKED, pk, sizeof pk), RS_ERROR_ARGUMENT);
  GIVES(rs_keygen_from_vault(&device, SET, 1 | RS_LOCKED, pk, sizeof pk), RS_OK);
  show("public_key", pk, sizeof pk);
  GIVES(rs_erase(&device, 1), RS_ERROR_SLOT_LOCKED);
}

#ifdef RS_HAS_DECAPS
static void its_use(void) {
  static uint8_t ct[RS_CIPHERTEXT_BYTES], got[32];
  const rs_key resident = rs_slot_key(1);
  const int drawn = sides(RS_SEED_BYTES, 1, 0);
  GIVES(rs_encaps_to_port(&device, SET, rs_expanded_key(pk, sizeof pk), ct, sizeof ct), RS_OK);
  GIVES(sides(RS_SEED_BYTES, 0, 0) - drawn, 4);
  show("ciphertext", ct, sizeof ct);
  show("shared_secret", at_cipher, sizeof at_cipher);
  GIVES(rs_decaps(&device, SET, rs_vault_key(), ct, sizeof ct, got, sizeof got), RS_OK);
  CHECK(!memcmp(got, at_cipher, sizeof got));

  GIVES(rs_encaps(&device, SET, resident, ct, sizeof ct, got, sizeof got), RS_OK);
  GIVES(rs_decaps_to_port(&device, SET, resident, ct, sizeof ct), RS_OK);
  sides(RS_SEED_BYTES, 0, 0);
  CHECK(!memcmp(got, at_cipher, sizeof got));
  GIVES(rs_decaps(&device, SET, resident, ct, sizeof ct, got, sizeof got), RS_ERROR_BOUND);
  GIVES(rs_encaps_to_port(&device, SET, rs_vault_key(), ct, sizeof ct), RS_ERROR_UNSUPPORTED);
}
#else
static void its_use(void) {
  static uint8_t signature[RS_SIGNATURE_BYTES];
  const rs_signing plain = {.deterministic = 1};
  const int drawn = sides(RS_SEED_BYTES, 0, 0);
  GIVES(rs_sign(&device, SET, rs_vault_key(), &plain, pk, 9, signature, sizeof signature), RS_OK);
  show("signature", signature, sizeof signature);
  GIVES(rs_sign(&device, SET, rs_vault_key(), NULL, pk, 9, signature, sizeof signature), RS_OK);
  GIVES(sides(RS_SEED_BYTES, 0, 0) - drawn, 4);
  GIVES(rs_verify(&device, SET, rs_slot_key(1), NULL, pk, 9, signature, sizeof signature), RS_OK);
}
#endif

int main(int argc, char **argv) {
  rs_port port = BOARD_PORT(&b);
  const rs_memory hooks = BOARD_MEMORY;
  CHECK(argc == 3);
  port.entropy = NULL;
  board_open(&b, argv[1], RS_REGISTER_STATUS, RS_REGISTER_RX_DATA);
  GIVES(strcmp(argv[2], "dma") ? rs_init(&device, &port) : rs_init_dma(&device, &port, &hooks), 0);
  GIVES(rs_self_test(&device), RS_OK);
  hashes();
  a_locked_key_from_the_vault();
  its_use();
  GIVES(rs_zeroize(&device), RS_OK);
  GIVES(rs_erase(&device, 1), RS_OK);
  GIVES(b.refusals, 0);
  return 0;
}
