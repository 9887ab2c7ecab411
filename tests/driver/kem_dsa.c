/* SPDX-License-Identifier: Apache-2.0
 *
 * The driver of `ml-kem-dsa slots=2`, with a key of each standard: kem_dsa LIBRARY registers|dma.
 */
#include "board.h"
#include "rs_dma.h"

#define KEM RS_ML_KEM_768
#define DSA RS_ML_DSA_44

int main(int argc, char **argv) {
  static uint8_t seed[RS_SEED_BYTES], key[RS_PUBLIC_KEY_BYTES], work[RS_WORK_BYTES];
  static uint8_t ct[RS_ML_KEM_768_CIPHERTEXT_BYTES], sig[RS_ML_DSA_44_SIGNATURE_BYTES];
  static uint8_t sent[32], got[32];
  static board b;
  static rs_device device;
  const rs_port port = BOARD_PORT(&b);
  const rs_memory hooks = BOARD_MEMORY;
  const rs_key kem_key = rs_slot_key(0), dsa_key = rs_slot_key(1);
  CHECK(argc == 3);
  const int dma = !strcmp(argv[2], "dma");
  board_open(&b, argv[1], RS_REGISTER_STATUS, RS_REGISTER_RX_DATA);
  GIVES(dma ? rs_init_dma(&device, &port, &hooks) : rs_init(&device, &port), RS_OK);
  if (dma) GIVES(rs_self_test(&device), RS_OK);

  for (unsigned i = 0; i < sizeof seed; ++i) seed[i] = (uint8_t)i;
  GIVES(rs_keygen_in_slot(&device, DSA, 1, seed, 64, key, sizeof key), RS_ERROR_ARGUMENT);
  GIVES(rs_keygen_in_slot(&device, DSA, 1, seed, 32, key, sizeof key), RS_OK);
  GIVES(rs_keygen_in_slot(&device, KEM, 0, seed, 64, key, sizeof key), RS_OK);
  GIVES(rs_encaps(&device, KEM, kem_key, ct, sizeof ct, sent, sizeof sent), RS_OK);
  GIVES(rs_sign(&device, DSA, dsa_key, NULL, ct, sizeof ct, sig, sizeof sig), RS_OK);
  GIVES(rs_decaps(&device, KEM, kem_key, ct, sizeof ct, got, sizeof got), RS_OK);
  GIVES(rs_verify(&device, DSA, dsa_key, NULL, ct, sizeof ct, sig, sizeof sig), RS_OK);
  CHECK(!memcmp(sent, got, sizeof got));
  show("ciphertext", ct, sizeof ct);
  show("shared_secret", got, sizeof got);
  show("signature", sig, sizeof sig);

  GIVES(rs_pairwise_test(&device, KEM, kem_key, kem_key, work, sizeof work), RS_OK);
  GIVES(rs_pairwise_test(&device, DSA, dsa_key, dsa_key, work, sizeof work), RS_OK);
  GIVES(rs_decaps(&device, KEM, dsa_key, ct, sizeof ct, got, sizeof got), RS_ERROR_EMPTY_SLOT);
  GIVES(rs_decaps(&device, DSA, dsa_key, ct, sizeof ct, got, sizeof got), RS_ERROR_UNSUPPORTED);
  GIVES(rs_erase(&device, 0), RS_OK);
  GIVES(rs_decaps(&device, KEM, kem_key, ct, sizeof ct, got, sizeof got), RS_ERROR_EMPTY_SLOT);
  GIVES(b.refusals, 0);
  return 0;
}
