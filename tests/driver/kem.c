/* SPDX-License-Identifier: Apache-2.0
 *
 * Scenarios for the driver of `ml-kem slots=2`, and for all that the two families share.
 */
#include <stdlib.h>

#include "board.h"
#include "kem_bus.h"
#include "kem_dma.h"

#define SET KEM_ML_KEM_512

/* From docs/integration.md. */
kem_result first_decapsulation(const kem_port *port, const uint8_t *seed, const uint8_t *ciphertext,
                               uint8_t *shared_secret);
kem_result decapsulate_meanwhile(kem_device *device, kem_key key, const uint8_t *ciphertext,
                                 uint8_t *shared_secret, void (*do_other_work)(void));

static board b;
static kem_device device;
static kem_port port = BOARD_PORT(&b);
static const kem_memory hooks = BOARD_MEMORY;
static int with_dma;
static uint8_t seed[KEM_SEED_BYTES], pk[KEM_ML_KEM_512_PUBLIC_KEY_BYTES];
static uint8_t sk[KEM_ML_KEM_512_SECRET_KEY_BYTES], ct[KEM_ML_KEM_512_CIPHERTEXT_BYTES];
static uint8_t sent[32], got[32], work[KEM_WORK_BYTES];

#define PUBLIC kem_expanded_key(pk, sizeof pk)
#define SECRET kem_expanded_key(sk, sizeof sk)

static kem_result init(void) {
  return with_dma ? kem_init_dma(&device, &port, &hooks) : kem_init(&device, &port);
}

/* Whatever the result, the output is the right secret or nothing. */
static kem_result decaps(kem_key key) {
  memset(got, 0xee, sizeof got);
  b.accesses = b.data_reads = 0;
  board_forget(&b);
  const kem_result result = kem_decaps(&device, SET, key, ct, sizeof ct, got, sizeof got);
  CHECK(result == KEM_OK ? !memcmp(got, sent, sizeof got) : all_zero(got, sizeof got));
  CHECK(result == KEM_OK || board_holds_only_zeros(&b, got, sizeof got));
  return result;
}

static void operations(void) {
  show("public_key", pk, sizeof pk);
  show("secret_key", sk, sizeof sk);
  show("ciphertext", ct, sizeof ct);
  show("shared_secret", sent, sizeof sent);
  GIVES(decaps(SECRET), KEM_OK);
  GIVES(b.moved, with_dma ? sizeof ct + sizeof sk + sizeof got : 0);
  GIVES(decaps(kem_seed_key(seed, sizeof seed)), KEM_OK);
  ct[0] ^= 1;
  GIVES(kem_decaps(&device, SET, SECRET, ct, sizeof ct, got, sizeof got), KEM_OK);
  show("rejection", got, sizeof got);
}

static void pass_time(void) { board_idle(&b, 100, 0); }

static void guide(void) {
  static uint8_t key[KEM_ML_KEM_768_PUBLIC_KEY_BYTES], text[KEM_ML_KEM_768_CIPHERTEXT_BYTES];
  const unsigned set = KEM_ML_KEM_768;
  GIVES(kem_keygen(&device, set, seed, sizeof seed, key, sizeof key, NULL, 0), KEM_OK);
  const kem_key public_key = kem_expanded_key(key, sizeof key);
  GIVES(kem_encaps(&device, set, public_key, text, sizeof text, sent, sizeof sent), KEM_OK);
  if (with_dma) {
    GIVES(decapsulate_meanwhile(&device, kem_seed_key(seed, 64), text, got, pass_time), KEM_OK);
    CHECK(!memcmp(got, sent, sizeof got));
  }
  GIVES(first_decapsulation(&port, seed, text, got), KEM_OK);
  show("ciphertext", text, sizeof text);
  show("shared_secret", got, sizeof got);
}

static void slots(void) {
  uint8_t again[sizeof pk], hash[KEM_KEY_HASH_BYTES];
  GIVES(decaps(kem_slot_key(1)), KEM_ERROR_EMPTY_SLOT);
  GIVES(decaps(kem_slot_key(2)), KEM_ERROR_ARGUMENT);
  GIVES(kem_keygen_in_slot(&device, SET, 1, seed, 64, again, 1), KEM_ERROR_ARGUMENT);
  GIVES(kem_keygen_in_slot(&device, SET, 1, seed, 64, again, sizeof again), KEM_OK);
  CHECK(!memcmp(again, pk, sizeof pk));
  GIVES(decaps(kem_slot_key(1)), KEM_OK);
  GIVES(kem_load_secret_key(&device, SET, 1, sk, sizeof sk, NULL, 0), KEM_ERROR_SLOT_IN_USE);
  GIVES(kem_load_public_key(&device, SET, 0, pk, sizeof pk, hash, sizeof hash), KEM_OK);
  show("key_hash", hash, sizeof hash);
  GIVES(kem_pairwise_test(&device, SET, kem_slot_key(0), kem_slot_key(1), work, sizeof work), 0);
  GIVES(kem_erase(&device, 1), KEM_OK);
  GIVES(decaps(kem_slot_key(1)), KEM_ERROR_EMPTY_SLOT);
  GIVES(kem_load_secret_key(&device, SET, 1, sk, sizeof sk, NULL, 0), KEM_OK);
  GIVES(decaps(kem_slot_key(1)), KEM_OK);
  GIVES(kem_zeroize(&device), KEM_OK);
  GIVES(decaps(kem_slot_key(1)), KEM_ERROR_EMPTY_SLOT);
}

static void self_tests(void) {
  GIVES(kem_self_test(&device), KEM_OK);
  b.data_reads = 0, b.flip_at = 100, b.flip_bits = 1;
  GIVES(kem_self_test(&device), KEM_ERROR_MISMATCH);
  b.flip_at = 0;
  GIVES(kem_pairwise_test(NULL, SET, PUBLIC, SECRET, work, sizeof work), KEM_ERROR_ARGUMENT);
  GIVES(kem_pairwise_test(&device, SET, PUBLIC, SECRET, work, sizeof ct - 1), KEM_ERROR_ARGUMENT);
  board_forget(&b);
  GIVES(kem_pairwise_test(&device, SET, PUBLIC, SECRET, work, sizeof work), KEM_OK);
  GIVES(b.moved, 0); /* its secrets are on the stack */
  sk[0] ^= 1; /* no check on the key itself sees this */
  GIVES(kem_pairwise_test(&device, SET, PUBLIC, SECRET, work, sizeof work), KEM_ERROR_MISMATCH);
}

static void bad_arguments(void) {
  GIVES(decaps(kem_expanded_key(sk, sizeof sk - 1)), KEM_ERROR_INVALID_KEY);
  GIVES(decaps(kem_expanded_key(NULL, sizeof sk)), KEM_ERROR_ARGUMENT);
  GIVES(decaps(kem_seed_key(NULL, 0)), KEM_ERROR_ARGUMENT);
  GIVES(kem_decaps(&device, SET, SECRET, ct, sizeof ct - 1, got, 32), KEM_ERROR_ARGUMENT);
  GIVES(kem_decaps(&device, SET, SECRET, ct, sizeof ct, got, 31), KEM_ERROR_ARGUMENT);
  GIVES(kem_decaps(&device, SET, SECRET, ct, sizeof ct, NULL, 32), KEM_ERROR_ARGUMENT);
  GIVES(kem_decaps(NULL, SET, SECRET, ct, sizeof ct, got, 32), KEM_ERROR_ARGUMENT);
  GIVES(kem_decaps(&device, 256 + SET, SECRET, ct, sizeof ct, got, 32), KEM_ERROR_UNSUPPORTED);
  GIVES(kem_sign_begin(&device, SET, SECRET, NULL), KEM_ERROR_UNSUPPORTED);
  GIVES(kem_keygen(&device, SET, seed, 32, work, sizeof work, NULL, 0), KEM_ERROR_ARGUMENT);
  b.no_entropy = 1;
  memset(work, 0xee, sizeof work);
  GIVES(kem_encaps(&device, SET, PUBLIC, work, sizeof work, got, 32), KEM_ERROR_ENTROPY);
  CHECK(all_zero(work, sizeof work) && b.accesses == 0);
  sk[sizeof sk - 40] ^= 1;
  GIVES(decaps(SECRET), KEM_ERROR_INVALID_KEY);
  sk[sizeof sk - 40] ^= 1;
  GIVES(decaps(SECRET), KEM_OK);
  CHECK(!strcmp(kem_result_name(KEM_ERROR_INVALID_KEY), "KEM_ERROR_INVALID_KEY"));
}

static void bad_responses(void) {
  for (unsigned bit = 0; bit < 64; ++bit) {
    b.data_reads = 0, b.flip_at = 1 + bit / 32, b.flip_bits = UINT32_C(1) << bit % 32;
    GIVES(kem_erase(&device, 0), KEM_ERROR_PROTOCOL);
  }
  b.flip_at = 0;
  const uint32_t framing[] = {KEM_STATUS_RX_LAST, KEM_STATUS_RX_EMPTY};
  for (unsigned i = 0; i < 2; ++i) {
    b.forced = framing[i];
    GIVES(decaps(SECRET), KEM_ERROR_PROTOCOL);
  }
  b.forced = 0, b.hidden = KEM_STATUS_RX_LAST;
  GIVES(decaps(SECRET), KEM_ERROR_PROTOCOL);
  b.hidden = 0;
  GIVES(decaps(SECRET), KEM_OK);

  board_read(&b, KEM_REGISTER_RX_DATA); /* other software strays into the registers */
  GIVES(b.refusals--, 1);
  GIVES(decaps(SECRET), KEM_ERROR_BUS);
  GIVES(decaps(SECRET), KEM_OK);
}

static void time_outs(void) {
  const uint32_t awaited[] = {KEM_STATUS_TX_READY, KEM_STATUS_RX_VALID};
  port.timeout_polls = 5000;
  GIVES(init(), KEM_OK);
  for (unsigned i = 0; i < 2; ++i) {
    b.hidden = awaited[i];
    GIVES(decaps(SECRET), KEM_ERROR_TIMEOUT);
    b.hidden = 0;
    GIVES(decaps(SECRET), KEM_OK);
  }
}

static void zeroize_pin(void) {
  GIVES(kem_zeroize(&device), KEM_OK);
  GIVES(decaps(SECRET), KEM_OK);
  const unsigned all = b.accesses;
  /* Every access of the response's last two words, and some before them. */
  for (unsigned back = 0; back < all; back += back < 9 ? 1 : all / 6) {
    b.zeroize_at = 0;
    GIVES(kem_zeroize(&device), KEM_OK);
    b.zeroize_at = all - back;
    GIVES(decaps(SECRET), KEM_ERROR_ZEROIZED);
  }
  b.zeroize_at = 0;
  GIVES(decaps(SECRET), KEM_OK);
}

static void interrupts(void) {
  GIVES(decaps(SECRET), KEM_OK);
  const unsigned polling = b.accesses;
  port.wait = board_wait;
  GIVES(init(), KEM_OK);
  b.interrupts = 0;
  GIVES(decaps(SECRET), KEM_OK);
  CHECK(b.interrupts > 0 && b.accesses < polling);
  GIVES(board_read(&b, KEM_REGISTER_IRQ_ENABLE), 0);
}

static void wrong_cores(const char *other_library) {
  board other;
  const kem_port to_other = BOARD_PORT(&other), half = {.read = board_read};
  board_open(&other, other_library, KEM_REGISTER_STATUS, KEM_REGISTER_RX_DATA);
  GIVES(kem_init(&device, &to_other), KEM_ERROR_WRONG_CORE);
  GIVES(decaps(SECRET), KEM_ERROR_STATE);
  GIVES(kem_init(&device, &half), KEM_ERROR_ARGUMENT);
  GIVES(kem_init(&device, NULL), KEM_ERROR_ARGUMENT);

  /* Plain memory at a base address: first as something else, then as a core that never answers. */
  uint32_t memory[8] = {0};
  const kem_port mapped = {.base = memory, .timeout_polls = 3};
  GIVES(kem_init(&device, &mapped), KEM_ERROR_WRONG_CORE);
  CHECK(all_zero((const uint8_t *)memory, sizeof memory));
  memory[KEM_REGISTER_ID / 4] = KEM_ID;
  memory[KEM_REGISTER_STATUS / 4] = KEM_STATUS_IDLE | KEM_STATUS_TX_READY;
  GIVES(kem_init(&device, &mapped), KEM_ERROR_TIMEOUT);
  GIVES(memory[KEM_REGISTER_TX_DATA / 4], 1 << (KEM_HEADER_TAG_SHIFT - 32));
  GIVES(memory[KEM_REGISTER_CONTROL / 4], KEM_CONTROL_ZEROIZE | KEM_CONTROL_CLEAR);
}

/* Buffers from the heap, so that the sanitizer guards the byte after each. */
static void alignments(void) {
  for (size_t shift = 1; shift < 8; ++shift) {
    uint8_t *const public_key = (uint8_t *)calloc(1, shift + sizeof pk) + shift;
    uint8_t *const secret_key = (uint8_t *)calloc(1, shift % 3 + sizeof sk) + shift % 3;
    uint8_t *const secret = (uint8_t *)calloc(1, shift + sizeof got) + shift;
    const int kept = shift != 5;
    GIVES(kem_keygen(&device, SET, seed, sizeof seed, public_key, sizeof pk,
                     kept ? secret_key : NULL, kept ? sizeof sk : 0), KEM_OK);
    CHECK(!memcmp(public_key, pk, sizeof pk) && all_zero(public_key - shift, shift));
    if (!kept) continue;
    CHECK(!memcmp(secret_key, sk, sizeof sk));
    const kem_key key = kem_expanded_key(secret_key, sizeof sk);
    GIVES(kem_decaps(&device, SET, key, ct, sizeof ct, secret, sizeof got), KEM_OK);
    CHECK(!memcmp(secret, sent, sizeof sent) && all_zero(secret - shift, shift));
  }
}

/* The loops for mapped registers, on plain memory that shows one STATUS for ever. */
static void mapped_loops(void) {
  enum { STATUS = KEM_REGISTER_STATUS / 4, TX = KEM_REGISTER_TX_DATA / 4 };
  uint32_t memory[8] = {[KEM_REGISTER_RX_DATA / 4] = 0x03020100};
  kem_device mapped = {.port = {.base = memory, .timeout_polls = 3}};
  const uint32_t ready = KEM_STATUS_TX_READY | KEM_STATUS_RX_VALID;

  for (size_t shift = 0; shift < 4; ++shift) {
    memory[STATUS] = ready;
    GIVES(kem_bus_send(&mapped, seed + shift, 24), KEM_OK);
    CHECK(!memcmp(&memory[TX], seed + shift + 20, 4));
    memset(work, 0xee, sizeof work);
    GIVES(kem_bus_receive(&mapped, work + shift, 21, 0), KEM_OK);
    for (size_t i = 0; i < 32; ++i) GIVES(work[i], i - shift < 21 ? (i - shift) % 4 : 0xee);
  }

  /* STATUS, and what sending and receiving give. */
  const uint32_t cases[][3] = {
      {ready | KEM_STATUS_ERROR, KEM_ERROR_BUS, KEM_ERROR_BUS},
      {ready | KEM_STATUS_ZEROIZED, KEM_ERROR_ZEROIZED, KEM_ERROR_ZEROIZED},
      {0, KEM_ERROR_TIMEOUT, KEM_ERROR_TIMEOUT},
      {ready | KEM_STATUS_RX_LAST, KEM_OK, KEM_ERROR_PROTOCOL},
      {ready | KEM_STATUS_RX_EMPTY, KEM_OK, KEM_ERROR_PROTOCOL}};
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; ++i) {
    memory[STATUS] = cases[i][0], memory[TX] = 0;
    memset(work, 0, sizeof work);
    GIVES(kem_bus_send(&mapped, seed, 24), cases[i][1]);
    GIVES(memory[TX] != 0, cases[i][1] == KEM_OK);
    GIVES(kem_bus_receive(&mapped, work, 24, 0), cases[i][2]);
    CHECK(all_zero(work, sizeof work));
  }
}

static kem_result start_decaps(void) {
  memset(got, 0xee, sizeof got);
  board_forget(&b);
  return kem_start_decaps(&device, SET, SECRET, ct, sizeof ct, got, sizeof got);
}

static void no_engine(void) {
  GIVES(kem_init_dma(&device, &port, &hooks), KEM_OK);
  GIVES(start_decaps(), KEM_ERROR_UNSUPPORTED);
  CHECK(all_zero(got, sizeof got));
  GIVES(kem_finish_dma(&device), KEM_ERROR_STATE);
  GIVES(decaps(SECRET), KEM_OK);
}

static void started_commands(void) {
  GIVES(start_decaps(), KEM_OK);
  CHECK(!kem_poll_dma(&device) && !board_idle(&b, 100, 0));
  GIVES(kem_erase(&device, 0), KEM_ERROR_STATE);
  GIVES(kem_start_keygen(&device, SET, NULL, 0, work, sizeof work, NULL, 0), KEM_ERROR_STATE);
  GIVES(kem_update(&device, seed, 1), KEM_ERROR_STATE);
  GIVES(kem_cancel(&device), KEM_ERROR_STATE);
  CHECK(board_idle(&b, 100000, 0) && kem_poll_dma(&device));
  GIVES(kem_decaps(&device, SET, SECRET, ct, sizeof ct, got, sizeof got), KEM_ERROR_STATE);
  GIVES(got[0], 0xee); /* on a coherent CPU this would be the secret by now */
  GIVES(b.moved, sizeof ct + sizeof sk + sizeof got);
  GIVES(kem_finish_dma(&device), KEM_OK);
  CHECK(!memcmp(got, sent, sizeof got) && !board_idle(&b, 4, 0));
  GIVES(kem_finish_dma(&device), KEM_ERROR_STATE);

  /* The same entropy as before, and finish without a poll. */
  static uint8_t public_key[sizeof pk], secret_key[sizeof sk];
  b.next_random = 0;
  GIVES(kem_start_keygen(&device, SET, NULL, 0, public_key, sizeof pk, secret_key, sizeof sk), 0);
  GIVES(kem_finish_dma(&device), KEM_OK);
  CHECK(!memcmp(public_key, pk, sizeof pk) && !memcmp(secret_key, sk, sizeof sk));
  CHECK(all_zero(b.last_drawn, 64) && board_holds_only_zeros(&b, b.last_drawn, 64));
  GIVES(kem_start_encaps(&device, SET, PUBLIC, work, sizeof work, got, sizeof got), KEM_OK);
  GIVES(kem_finish_dma(&device), KEM_OK);
  CHECK(!memcmp(work, ct, sizeof ct) && !memcmp(got, sent, sizeof got));

  sk[sizeof sk - 40] ^= 1;
  GIVES(start_decaps(), KEM_OK);
  GIVES(kem_finish_dma(&device), KEM_ERROR_INVALID_KEY);
  CHECK(all_zero(got, sizeof got));
  sk[sizeof sk - 40] ^= 1;

  GIVES(start_decaps(), KEM_OK);
  GIVES(kem_zeroize(&device), KEM_OK);
  CHECK(all_zero(got, sizeof got));
  GIVES(kem_finish_dma(&device), KEM_ERROR_STATE);
  GIVES(decaps(SECRET), KEM_OK);
}

static void memory_errors(void) {
  const unsigned inputs = sizeof ct + sizeof sk;
  const unsigned places[] = {1, sizeof ct, sizeof ct + 1, inputs, inputs + 1, inputs + sizeof got};
  for (size_t i = 0; i < sizeof places / sizeof places[0]; ++i) {
    b.fail_at = places[i];
    GIVES(decaps(SECRET), KEM_ERROR_BUS);
    GIVES(start_decaps(), KEM_OK);
    CHECK(board_idle(&b, 100000, 0));
    GIVES(kem_finish_dma(&device), KEM_ERROR_BUS);
    CHECK(all_zero(got, sizeof got) && board_holds_only_zeros(&b, got, sizeof got));
  }
  b.fail_at = 0;
  GIVES(decaps(SECRET), KEM_OK);

  /* A time-out that counts sleeps is far too short for the engine's wipe. */
  port.wait = board_wait, port.timeout_polls = 4;
  GIVES(init(), KEM_OK);
  b.fail_at = 1000;
  GIVES(decaps(SECRET), KEM_ERROR_BUS);
  b.fail_at = 0;
  GIVES(decaps(SECRET), KEM_OK);

  port.wait = NULL, port.timeout_polls = 5000;
  GIVES(init(), KEM_OK);
  board_stall(&b, 1);
  GIVES(decaps(SECRET), KEM_ERROR_TIMEOUT);
  GIVES(kem_erase(&device, 0), KEM_ERROR_TIMEOUT); /* and no access is refused */
  board_stall(&b, 0);
  board_idle(&b, 100, 0);
  GIVES(decaps(SECRET), KEM_OK);
}

/* The pin comes when part of a secret key is in memory. */
static void cut_secrets(void) {
  static uint8_t public_key[sizeof pk], secret_key[sizeof sk];
  for (unsigned stored = 1; stored < sizeof sk; stored += 407) {
    board_forget(&b);
    GIVES(kem_start_keygen(&device, SET, seed, 64, public_key, sizeof pk, secret_key, sizeof sk),
          KEM_OK);
    while (b.moved < sizeof seed + stored) CHECK(!board_idle(&b, 1, 0));
    CHECK(!board_holds_only_zeros(&b, secret_key, sizeof sk));
    board_idle(&b, 1, 1);
    GIVES(kem_finish_dma(&device), KEM_ERROR_ZEROIZED);
    CHECK(b.moved < sizeof seed + stored + 16);
    board_idle(&b, 200, 0);
    CHECK(all_zero(secret_key, sizeof sk) && board_holds_only_zeros(&b, secret_key, sizeof sk));
  }
  const uint32_t forged[] = {KEM_STATUS_DMA_CUT, KEM_STATUS_DMA_LAST};
  for (unsigned i = 0; i < 2; ++i) {
    b.forced = forged[i];
    GIVES(decaps(SECRET), KEM_ERROR_PROTOCOL);
  }
  b.forced = 0;
  for (unsigned bit = 0; bit < 64; bit += 7) {
    b.watched_offset = bit < 32 ? KEM_REGISTER_DMA_STATUS_LOW : KEM_REGISTER_DMA_STATUS_HIGH;
    b.flip_at = 1, b.flip_bits = UINT32_C(1) << bit % 32;
    GIVES(decaps(SECRET), KEM_ERROR_PROTOCOL);
  }
  b.flip_at = 0;
  GIVES(decaps(SECRET), KEM_OK);
}

/* A field may go to two buffers, or be stored and compared. */
static void doubled_outputs(void) {
  const kem_request request = {
      .set = SET,
      .operation = KEM_OP_DECAPS,
      .inputs = {{KEM_FIELD_SECRET_KEY, sk, sizeof sk}, {KEM_FIELD_CIPHERTEXT, ct, sizeof ct}}};
  kem_output outputs[] = {{KEM_FIELD_SHARED_SECRET, got, sizeof got, NULL},
                          {KEM_FIELD_SHARED_SECRET, work, sizeof work, NULL}};
  GIVES(kem_execute(&device, &request, NULL, 0, outputs), KEM_OK);
  CHECK(!memcmp(got, sent, sizeof sent) && !memcmp(work, sent, sizeof sent));
  outputs[1] = (kem_output){KEM_FIELD_SHARED_SECRET, NULL, sizeof sent, seed};
  GIVES(kem_execute(&device, &request, NULL, 0, outputs), KEM_ERROR_MISMATCH);
  CHECK(all_zero(got, sizeof got));
}

int run_kem(const char *scenario, const char *library, const char *other_library, int dma) {
  if (strncmp(scenario, "kem_", 4)) return 0;
  with_dma = dma;
  board_open(&b, library, KEM_REGISTER_STATUS, KEM_REGISTER_RX_DATA);
  for (unsigned i = 0; i < sizeof seed; ++i) seed[i] = (uint8_t)i; /* as the entropy will be */
  GIVES(init(), KEM_OK);
  GIVES(kem_keygen(&device, SET, NULL, 0, pk, sizeof pk, sk, sizeof sk), KEM_OK);
  GIVES(kem_encaps(&device, SET, PUBLIC, ct, sizeof ct, sent, sizeof sent), KEM_OK);

#define IS(name) !strcmp(scenario, "kem_" name)
  if (IS("operations")) operations();
  else if (IS("guide")) guide();
  else if (IS("slots")) slots();
  else if (IS("self_tests")) self_tests();
  else if (IS("bad_arguments")) bad_arguments();
  else if (IS("bad_responses")) bad_responses();
  else if (IS("time_outs")) time_outs();
  else if (IS("zeroize_pin")) zeroize_pin();
  else if (IS("interrupts")) interrupts();
  else if (IS("wrong_cores")) wrong_cores(other_library);
  else if (IS("alignments")) alignments();
  else if (IS("mapped_loops")) mapped_loops();
  else if (IS("no_engine")) no_engine();
  else if (IS("started_commands")) started_commands();
  else if (IS("memory_errors")) memory_errors();
  else if (IS("cut_secrets")) cut_secrets();
  else if (IS("doubled_outputs")) doubled_outputs();
  else return 0;
  GIVES(b.refusals, 0);
  return 1;
}
