/* SPDX-License-Identifier: Apache-2.0
 *
 * Scenarios for the driver of `ml-dsa-44 slots=1`.
 */
#include "board.h"
#include "dsa_driver.h"

#define SET DSA_ML_DSA_44

/* From docs/integration.md. */
dsa_result verify_image(dsa_device *device, const uint8_t *public_key, const uint8_t *signature,
                        size_t (*read_block)(uint8_t *block, size_t room));

static board b;
static dsa_device device;
static uint8_t seed[DSA_SEED_BYTES], pk[DSA_PUBLIC_KEY_BYTES], sk[DSA_SECRET_KEY_BYTES];
static uint8_t sig[DSA_SIGNATURE_BYTES], work[DSA_WORK_BYTES], text[5003];
static size_t text_read;

#define PUBLIC dsa_expanded_key(pk, sizeof pk)
#define SECRET dsa_expanded_key(sk, sizeof sk)

static dsa_result sign(dsa_key key, const dsa_signing *how, size_t size) {
  memset(sig, 0xee, sizeof sig);
  const dsa_result result = dsa_sign(&device, SET, key, how, text, size, sig, sizeof sig);
  CHECK((result != DSA_OK) == all_zero(sig, sizeof sig));
  return result;
}

static dsa_result verify(dsa_key key, const dsa_signing *how, size_t size) {
  b.data_reads = 0;
  return dsa_verify(&device, SET, key, how, text, size, sig, sizeof sig);
}

static void operations(void) {
  const dsa_signing in_context = {DSA_FORM_PURE, (const uint8_t *)"hello", 5, 1};
  const dsa_signing mu = {.form = DSA_FORM_EXTERNAL_MU, .deterministic = 1};
  show("public_key", pk, sizeof pk);
  show("secret_key", sk, sizeof sk);
  GIVES(sign(SECRET, NULL, 0), DSA_OK);
  show("hedged", sig, sizeof sig);
  GIVES(verify(PUBLIC, NULL, 0), DSA_OK);
  GIVES(sign(dsa_seed_key(seed, sizeof seed), &in_context, 13), DSA_OK);
  show("in_context", sig, sizeof sig);
  GIVES(verify(PUBLIC, &in_context, 13), DSA_OK);
  GIVES(verify(PUBLIC, NULL, 13), DSA_ERROR_INVALID_SIGNATURE);
  GIVES(sign(SECRET, &mu, 64), DSA_OK);
  show("mu", sig, sizeof sig);
  GIVES(verify(PUBLIC, &mu, 63), DSA_ERROR_TOO_SHORT);
}

static size_t read_text(uint8_t *block, size_t room) {
  const size_t size = sizeof text - text_read < room ? sizeof text - text_read : room;
  memcpy(block, text + text_read, size);
  text_read += size;
  return size;
}

static void streaming(void) {
  const dsa_signing how = {.deterministic = 1};
  GIVES(dsa_sign_begin(&device, SET, SECRET, &how), DSA_OK);
  for (size_t at = 0, size = 0; at < sizeof text; at += size++) {
    GIVES(dsa_update(&device, text + at, sizeof text - at < size ? sizeof text - at : size), 0);
    if (size == 9) GIVES(dsa_erase(&device, 0), DSA_ERROR_STATE);
  }
  GIVES(dsa_sign_end(&device, sig, sizeof sig), DSA_OK);
  show("signature", sig, sizeof sig);
  GIVES(verify_image(&device, pk, sig, read_text), DSA_OK);
  text_read = 1;
  GIVES(verify_image(&device, pk, sig, read_text), DSA_ERROR_INVALID_SIGNATURE);
}

static void refusals(void) {
  const dsa_signing too_long = {DSA_FORM_PURE, text, 256, 0}, no_form = {.form = 32};
  const dsa_signing internal_context = {DSA_FORM_INTERNAL, text, 1, 0};
  GIVES(sign(SECRET, &too_long, 1), DSA_ERROR_ARGUMENT);
  GIVES(sign(SECRET, &no_form, 1), DSA_ERROR_ARGUMENT);
  GIVES(sign(SECRET, &internal_context, 1), DSA_ERROR_ARGUMENT);
  GIVES(sign(SECRET, NULL, 6), DSA_OK);
  GIVES(dsa_verify(&device, SET, PUBLIC, NULL, text, 6, sig, 7), DSA_ERROR_INVALID_SIGNATURE);
  GIVES(dsa_verify_end(&device), DSA_ERROR_STATE);

  /* The core says OK, but the last byte of its c~ is not the signature's. */
  b.flip_at = 2 + DSA_COMMITMENT_HASH_BYTES / 4, b.flip_bits = UINT32_C(1) << 31;
  GIVES(verify(PUBLIC, NULL, 6), DSA_ERROR_MISMATCH);
  b.flip_at = 0;

  /* What was sent is validly signed, but the caller meant to send more. */
  GIVES(dsa_verify_begin(&device, SET, PUBLIC, NULL, sig, sizeof sig), DSA_OK);
  GIVES(dsa_update(&device, text, 6), DSA_OK);
  GIVES(dsa_update(&device, NULL, 1), DSA_ERROR_ARGUMENT);
  GIVES(dsa_verify_end(&device), DSA_ERROR_STATE);

  GIVES(dsa_sign_begin(&device, SET, SECRET, NULL), DSA_OK);
  GIVES(dsa_verify_end(&device), DSA_ERROR_STATE);
  GIVES(verify(PUBLIC, NULL, 6), DSA_OK);
}

static void slots(void) {
  uint8_t hash[DSA_KEY_HASH_BYTES];
  GIVES(dsa_load_secret_key(&device, SET, 0, sk, sizeof sk, hash, sizeof hash), DSA_OK);
  show("key_hash", hash, sizeof hash);
  GIVES(dsa_sign_begin(&device, SET, dsa_slot_key(0), NULL), DSA_OK);
  GIVES(dsa_cancel(&device), DSA_OK);
  GIVES(sign(dsa_slot_key(0), NULL, 3), DSA_OK);
  GIVES(dsa_erase(&device, 0), DSA_OK);
  GIVES(dsa_load_public_key(&device, SET, 0, pk, sizeof pk, NULL, 0), DSA_OK);
  GIVES(verify(dsa_slot_key(0), NULL, 3), DSA_OK);
}

static void self_tests(void) {
  GIVES(dsa_self_test(&device), DSA_OK);
  GIVES(dsa_pairwise_test(&device, SET, PUBLIC, SECRET, work, sizeof work), DSA_OK);
  pk[100] ^= 1;
  GIVES(dsa_pairwise_test(&device, SET, PUBLIC, SECRET, work, sizeof work), DSA_ERROR_MISMATCH);
}

/* Looks at the driver's dead stack frame before any other call can write over it. */
__attribute__((no_sanitize("address", "undefined"))) static void leftovers(void) {
  const dsa_result result = dsa_sign_begin(&device, SET, SECRET, NULL);
  const volatile uint8_t *drawn = b.last_drawn;
  unsigned left = 0;
  for (unsigned i = 0; i < DSA_RANDOMNESS_BYTES; ++i) left |= drawn[i];
  GIVES(result, DSA_OK);
  GIVES(left, 0);
  GIVES(device.unsent, 0);
}

int run_dsa(const char *scenario, const char *library) {
  const dsa_port port = BOARD_PORT(&b);
  board_open(&b, library, DSA_REGISTER_STATUS, DSA_REGISTER_RX_DATA);
  for (unsigned i = 0; i < sizeof seed; ++i) seed[i] = (uint8_t)i; /* as the entropy will be */
  for (unsigned i = 0; i < sizeof text; ++i) text[i] = (uint8_t)(i % 251);
  GIVES(dsa_init(&device, &port), DSA_OK);
  GIVES(dsa_keygen(&device, SET, NULL, 0, pk, sizeof pk, sk, sizeof sk), DSA_OK);

#define IS(name) !strcmp(scenario, "dsa_" name)
  if (IS("operations")) operations();
  else if (IS("streaming")) streaming();
  else if (IS("refusals")) refusals();
  else if (IS("slots")) slots();
  else if (IS("self_tests")) self_tests();
  else if (IS("leftovers")) leftovers();
  else return 0;
  GIVES(b.refusals, 0);
  return 1;
}
