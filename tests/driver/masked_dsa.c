/* SPDX-License-Identifier: Apache-2.0
 *
 * Scenarios for the driver of a masked ML-DSA-44 with a slot, run as those of masked.c are.
 */
#include "rs_command.h"
#include "tapped.h"

#define SET RS_ML_DSA_44
#define PUBLIC rs_expanded_key(pk, sizeof pk)
#define SECRET rs_expanded_key(sk, sizeof sk)
#define SEED rs_seed_key(seed, sizeof seed)
/* A secret key is rho, K, tr, s1 and s2, and t0. */
#define K_AT 32u
#define S_AT 128u
#define S_BYTES 768u
#define T0_AT (S_AT + S_BYTES)
#define KEY_MASK (32u + S_BYTES)

static uint8_t seed[32], pk[RS_ML_DSA_44_PUBLIC_KEY_BYTES], sk[RS_ML_DSA_44_SECRET_KEY_BYTES];
static uint8_t sig[RS_ML_DSA_44_SIGNATURE_BYTES], work[RS_WORK_BYTES], text[1003], rnd[32];
static uint8_t pk_again[sizeof pk], sk_again[sizeof sk];
static const rs_signing in_context = {RS_FORM_PURE, (const uint8_t *)"hello", 5, 1};

static size_t secrets_overheard(void) {
  return overheard(sk + K_AT, 32) + overheard(sk + S_AT, S_BYTES) + overheard(seed, sizeof seed) +
         overheard(rnd, sizeof rnd);
}

/* Whatever the result, no secret was heard, no share is left, and an error leaves no output. */
static rs_result judged(rs_result result, const uint8_t *out, size_t size) {
  CHECK((result != RS_OK) == all_zero(out, size));
  CHECK(result == RS_OK || board_holds_only_zeros(&b, out, size));
  CHECK(no_share_is_left());
  GIVES(secrets_overheard(), 0);
  return result;
}

static void begin(void) {
  memset(sig, 0xee, sizeof sig);
  memset(sk_again, 0xee, sizeof sk_again);
  listen_anew();
}

static rs_result sign(rs_key key, const rs_signing *how, size_t size) {
  begin();
  return judged(rs_sign(&device, SET, key, how, text, size, sig, sizeof sig), sig, sizeof sig);
}

static rs_result verify(rs_key key, const rs_signing *how, size_t size) {
  return rs_verify(&device, SET, key, how, text, size, sig, sizeof sig);
}

static rs_result judged_keys(rs_result result) {
  CHECK(result != RS_OK || (!memcmp(sk_again, sk, sizeof sk) && !memcmp(pk_again, pk, sizeof pk)));
  return judged(result, sk_again, sizeof sk_again);
}

static rs_result keygen(void) {
  begin();
  return judged_keys(
      rs_keygen(&device, SET, seed, sizeof seed, pk_again, sizeof pk, sk_again, sizeof sk));
}

static rs_result sign_in_parts(void) {
  begin();
  GIVES(rs_sign_begin(&device, SET, SECRET, &in_context), RS_OK);
  CHECK(no_share_is_left());
  GIVES(rs_update(&device, text, 3), RS_OK);
  GIVES(rs_update(&device, text + 3, sizeof text - 3), RS_OK);
  return judged(rs_sign_end(&device, sig, sizeof sig), sig, sizeof sig);
}

static void operations(void) {
  const rs_signing pre_hash = {RS_FORM_PRE_HASH, text, 255, 1};
  const rs_signing internal = {.form = RS_FORM_INTERNAL, .deterministic = 1};
  const rs_signing mu = {.form = RS_FORM_EXTERNAL_MU, .deterministic = 1};
  const rs_request hedged = {
      .set = SET,
      .operation = RS_OP_SIGN,
      .inputs = {{RS_FIELD_RANDOMNESS, rnd, sizeof rnd}, {RS_FIELD_SECRET_KEY, sk, sizeof sk}}};
  const rs_output outputs[RS_MOST_OUTPUTS] = {{RS_FIELD_SIGNATURE, sig, sizeof sig, NULL}};
  show("public_key", pk, sizeof pk);
  show("secret_key", sk, sizeof sk);
  GIVES(sign(SEED, &pre_hash, 43), RS_OK);
  show("pre_hash", sig, sizeof sig);
  GIVES(sign(SECRET, &internal, 0), RS_OK);
  show("internal", sig, sizeof sig);
  GIVES(sign(SECRET, &mu, 64), RS_OK);
  show("mu", sig, sizeof sig);
  GIVES(sign_in_parts(), RS_OK);
  show("in_parts", sig, sizeof sig);
  begin();
  GIVES(judged(rs_execute(&device, &hedged, text, 9, outputs), sig, sizeof sig), RS_OK);
  show("given_rnd", sig, sizeof sig);

  /* rnd is what the driver draws first, and the key's share must not overwrite it. */
  port.entropy = board_entropy;
  GIVES(init(), RS_OK);
  GIVES(rs_reseed(&device), RS_OK);
  b.next_random = 0;
  GIVES(rs_sign(&device, SET, SECRET, NULL, text, 9, sig, sizeof sig), RS_OK);
  show("drawn_rnd", sig, sizeof sig);
}

static void self_tests(void) {
  GIVES(rs_self_test(&device), RS_OK);
  CHECK(no_share_is_left());
  GIVES(rs_pairwise_test(&device, SET, PUBLIC, SECRET, work, sizeof work), RS_OK);
}

/* A key that is compared, and not stored: a wrong byte counts at each end of each of its parts. */
static void compared_keys(void) {
  static const size_t wrong[] = {K_AT - 1, K_AT,      K_AT + 31, K_AT + 32,    S_AT - 1,
                                 S_AT,     T0_AT - 1, T0_AT,     sizeof sk - 1};
  const rs_request request = {
      .set = SET, .operation = RS_OP_KEYGEN, .inputs = {{RS_FIELD_RANDOMNESS, seed, sizeof seed}}};
  const rs_output outputs[RS_MOST_OUTPUTS] = {{RS_FIELD_SECRET_KEY, NULL, sizeof sk, sk}};
  for (const size_t *at = wrong; at < wrong + sizeof wrong / sizeof *wrong; ++at) {
    sk[*at] ^= 1;
    GIVES(rs_execute(&device, &request, NULL, 0, outputs), RS_ERROR_MISMATCH);
    sk[*at] ^= 1;
  }
  listen_anew();
  GIVES(rs_execute(&device, &request, NULL, 0, outputs), RS_OK);
  CHECK(no_share_is_left() && !secrets_overheard());
  b.zeroize_at = b.accesses - 5;
  listen_anew();
  GIVES(rs_execute(&device, &request, NULL, 0, outputs), RS_ERROR_ZEROIZED);
  CHECK(no_share_is_left());
}

static void fresh_shares(void) {
  static uint8_t earlier[sizeof heard];
  GIVES(keygen(), RS_OK);
  GIVES(drawn, sizeof seed);
  GIVES(overheard(sk + T0_AT, sizeof sk - T0_AT), (sizeof sk - T0_AT) / RS_WORD_BYTES);

  GIVES(sign(SECRET, NULL, 8), RS_OK);
  GIVES(drawn, KEY_MASK + 2 * sizeof rnd);
  GIVES(b.moved, with_dma ? sizeof sk + KEY_MASK + 2 * sizeof rnd + 8 + sizeof sig : 0);
  memcpy(earlier, heard, sizeof heard);
  GIVES(sign(SECRET, &in_context, 8), RS_OK);
  GIVES(drawn, KEY_MASK + sizeof rnd);
  const uint8_t *const key = earlier + RS_WORD_BYTES; /* behind the header */
  GIVES(overheard(key, K_AT), K_AT / RS_WORD_BYTES);
  GIVES(overheard(key + K_AT, 32) + overheard(key + S_AT, S_BYTES), 0);

  /* A secret key that is not kept is dropped with its mask. */
  begin();
  GIVES(rs_keygen(&device, SET, seed, sizeof seed, pk_again, sizeof pk, NULL, 0), RS_OK);
  CHECK(!memcmp(pk_again, pk, sizeof pk) && !secrets_overheard());
}

static void slots(void) {
  listen_anew();
  GIVES(rs_keygen_in_slot(&device, SET, 0, seed, sizeof seed, pk_again, sizeof pk), RS_OK);
  CHECK(!memcmp(pk_again, pk, sizeof pk) && !secrets_overheard());
  GIVES(sign(rs_slot_key(0), NULL, 5), RS_OK);
  GIVES(drawn, 2 * sizeof rnd);
  GIVES(verify(rs_slot_key(0), NULL, 5), RS_OK);
  GIVES(rs_erase(&device, 0), RS_OK);
  GIVES(sign(rs_slot_key(0), NULL, 5), RS_ERROR_EMPTY_SLOT);
  GIVES(rs_load_secret_key(&device, SET, 0, sk, sizeof sk, NULL, 0), RS_OK);
  CHECK(no_share_is_left() && !secrets_overheard());
  GIVES(sign(rs_slot_key(0), NULL, 5), RS_OK);
  GIVES(verify(PUBLIC, NULL, 5), RS_OK);
}

static void failures(void) {
  /* The pin, as the key's mask is being read. */
  GIVES(keygen(), RS_OK);
  b.zeroize_at = b.accesses - 50;
  GIVES(keygen(), RS_ERROR_ZEROIZED);
  b.zeroize_at = 0;

  /* A seed that is lost unseen costs a whole message only if that came in parts. */
  GIVES(rs_reseed(&device), RS_OK);
  board_write(&b, RS_REGISTER_CONTROL, RS_CONTROL_ZEROIZE);
  GIVES(sign_in_parts(), RS_ERROR_NOT_SEEDED);
  GIVES(rs_reseed(&device), RS_OK);
  board_write(&b, RS_REGISTER_CONTROL, RS_CONTROL_ZEROIZE);
  GIVES(sign(SECRET, NULL, 5), RS_OK);

  entropy_left = 2 * sizeof rnd + S_BYTES; /* so it fails within the key's mask */
  begin();
  GIVES(rs_sign(&device, SET, SECRET, NULL, text, 5, work, sizeof work), RS_ERROR_ENTROPY);
  CHECK(no_share_is_left() && !b.accesses);
  entropy_left = SIZE_MAX;
  GIVES(sign(SECRET, NULL, 5), RS_OK);

  /* Verifying needs neither entropy nor a seed. */
  port.entropy = NULL;
  GIVES(init(), RS_OK);
  GIVES(verify(PUBLIC, NULL, 5), RS_OK);
  GIVES(rs_load_public_key(&device, SET, 0, pk, sizeof pk, NULL, 0), RS_OK);
  GIVES(verify(rs_slot_key(0), NULL, 4), RS_ERROR_INVALID_SIGNATURE);
  GIVES(sign(SECRET, &in_context, 5), RS_ERROR_ENTROPY);
}

/* Memory stalls while the transfers are queued, so the queue must have room for them all. */
static rs_result started_sign(void) {
  begin();
  board_stall(&b, 1);
  GIVES(rs_start_sign(&device, SET, SECRET, &in_context, text, 13, sig, sizeof sig), RS_OK);
  board_stall(&b, 0);
  CHECK(board_idle(&b, 1000000, 0));
  return judged(rs_finish_dma(&device), sig, sizeof sig);
}

static void started_commands(void) {
  GIVES(rs_zeroize(&device), RS_OK);
  begin();
  GIVES(rs_start_keygen(&device, SET, seed, sizeof seed, pk_again, sizeof pk, sk_again, sizeof sk),
        RS_OK);
  CHECK(board_idle(&b, 100000, 0));
  GIVES(judged_keys(rs_finish_dma(&device)), RS_OK);
  GIVES(started_sign(), RS_OK);

  /* No transfer has more of the device than one run of a share, or one mask. */
  size_t pieces = 0;
  for (const window *w = b.windows; w < b.windows + WINDOWS; ++w) {
    if (!w->size || w->address - (uintptr_t)device.drawn >= sizeof device.drawn) continue;
    pieces += w->size == 32 || w->size == S_BYTES || w->size == KEY_MASK;
  }
  GIVES(pieces, 5);

  GIVES(rs_start_verify(&device, SET, PUBLIC, &in_context, text, 13, sig, sizeof sig), RS_OK);
  GIVES(rs_finish_dma(&device), RS_OK);
  b.fail_at = sizeof sk + KEY_MASK + sizeof rnd + 1; /* the first byte of rnd's mask */
  GIVES(started_sign(), RS_ERROR_BUS);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*play)(void);
  } scenarios[] = {{"operations", operations},       {"self_tests", self_tests},
                   {"compared_keys", compared_keys}, {"fresh_shares", fresh_shares},
                   {"slots", slots},                 {"failures", failures},
                   {"started_commands", started_commands}};
  CHECK(argc == 4);
  for (unsigned i = 0; i < sizeof text; ++i) text[i] = (uint8_t)(i % 251);
  for (uint8_t i = 0; i < 32; ++i) seed[i] = (uint8_t)(255 - i), rnd[i] = (uint8_t)(223 - i);
  open_tapped(argv[2], argv[3]);
  GIVES(rs_keygen(&device, SET, seed, sizeof seed, pk, sizeof pk, sk, sizeof sk), RS_OK);
  for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; ++i) {
    if (strcmp(argv[1], scenarios[i].name)) continue;
    scenarios[i].play();
    GIVES(b.refusals, 0);
    return 0;
  }
  return 1;
}
