/* SPDX-License-Identifier: Apache-2.0
 *
 * Scenarios for the driver of `ml-dsa-44 slots=1`.
 */
#include "board.h"
#include "dsa_dma.h"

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
  for (size_t at = 0, size = 0; at < sizeof text; at += size, size += size < 24 ? 1 : 45) {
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
  b.flip_at = (device.engine ? 0 : 2) + DSA_COMMITMENT_HASH_BYTES / 4;
  b.flip_bits = UINT32_C(1) << 31;
  GIVES(verify(PUBLIC, NULL, 6), DSA_ERROR_MISMATCH);
  b.flip_at = 0;

  /* What was sent is validly signed, but the caller meant to send more. */
  GIVES(dsa_verify_begin(&device, SET, PUBLIC, NULL, sig, sizeof sig), DSA_OK);
  GIVES(dsa_update(&device, text, 6), DSA_OK);
  GIVES(dsa_update(&device, NULL, 1), DSA_ERROR_ARGUMENT);
  GIVES(dsa_verify_end(&device), DSA_ERROR_STATE);

  /* Giving up hides the core's verdict, but not the zeroize pin. */
  GIVES(dsa_verify_begin(&device, SET, PUBLIC, NULL, sig, sizeof sig), DSA_OK);
  GIVES(dsa_cancel(&device), DSA_OK);
  GIVES(dsa_verify_begin(&device, SET, PUBLIC, NULL, sig, sizeof sig), DSA_OK);
  board_idle(&b, 1, 1);
  GIVES(dsa_cancel(&device), DSA_ERROR_ZEROIZED);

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

static void leftovers(void) {
  GIVES(dsa_sign_begin(&device, SET, SECRET, NULL), DSA_OK);
  CHECK(all_zero(b.last_drawn, DSA_RANDOMNESS_BYTES));
  CHECK(board_holds_only_zeros(&b, b.last_drawn, DSA_RANDOMNESS_BYTES));
  GIVES(device.unsent, 0);
}

/* Every alignment of a message and every length of its last word, against the blocking call. */
static void started_commands(void) {
  const dsa_signing how = {DSA_FORM_PURE, text + 1, 3, 1};
  const size_t too_long = DSA_DMA_QUEUE_BYTES + 1;
  GIVES(dsa_start_sign(&device, SET, SECRET, NULL, NULL, 1, sig, sizeof sig), DSA_ERROR_ARGUMENT);
  GIVES(dsa_start_verify(&device, SET, PUBLIC, NULL, text, too_long, sig, sizeof sig),
        DSA_ERROR_ARGUMENT);
  for (size_t size = 0; size < 9; ++size) {
    const uint8_t *message = size ? text + size * 3 % 4 : NULL;
    GIVES(dsa_start_sign(&device, SET, SECRET, &how, message, size, sig, sizeof sig), DSA_OK);
    GIVES(dsa_finish_dma(&device), DSA_OK);
    GIVES(dsa_verify(&device, SET, PUBLIC, &how, message, size, sig, sizeof sig), DSA_OK);
  }
  GIVES(sign(SECRET, NULL, sizeof text), DSA_OK);
  for (size_t less = 0; less < 3; ++less) {
    b.data_reads = 0, b.flip_at = less == 2, b.flip_bits = 1; /* the first byte of c~ */
    const size_t size = sizeof text - less % 2;
    const dsa_result due[] = {DSA_OK, DSA_ERROR_INVALID_SIGNATURE, DSA_ERROR_MISMATCH};
    GIVES(dsa_start_verify(&device, SET, PUBLIC, NULL, text, size, sig, sizeof sig), DSA_OK);
    board_wait(&b);
    GIVES(dsa_finish_dma(&device), due[less]);
  }
}

int run_dsa(const char *scenario, const char *library, int dma) {
  const dsa_port port = BOARD_PORT(&b);
  const dsa_memory hooks = BOARD_MEMORY;
  board_open(&b, library, DSA_REGISTER_STATUS, DSA_REGISTER_RX_DATA);
  for (unsigned i = 0; i < sizeof seed; ++i) seed[i] = (uint8_t)i; /* as the entropy will be */
  for (unsigned i = 0; i < sizeof text; ++i) text[i] = (uint8_t)(i % 251);
  GIVES(dma ? dsa_init_dma(&device, &port, &hooks) : dsa_init(&device, &port), DSA_OK);
  GIVES(dsa_keygen(&device, SET, NULL, 0, pk, sizeof pk, sk, sizeof sk), DSA_OK);

#define IS(name) !strcmp(scenario, "dsa_" name)
  if (IS("operations")) operations();
  else if (IS("streaming")) streaming();
  else if (IS("refusals")) refusals();
  else if (IS("slots")) slots();
  else if (IS("self_tests")) self_tests();
  else if (IS("leftovers")) leftovers();
  else if (IS("started_commands")) started_commands();
  else return 0;
  GIVES(b.refusals, 0);
  return 1;
}
