/* SPDX-License-Identifier: Apache-2.0
 *
 * ML-KEM-768 with a peer, in both directions: each side encapsulates to the other's public key.
 */
#include "board.h"
#include "example.h"
#include "generated/soc.h"

OUTPUT_BUFFER(public_key, KEM_PUBLIC_KEY_BYTES);
OUTPUT_BUFFER(secret_key, KEM_SECRET_KEY_BYTES);
OUTPUT_BUFFER(ciphertext, KEM_CIPHERTEXT_BYTES);
OUTPUT_BUFFER(secret, KEM_SHARED_SECRET_BYTES);

static void report_call(const char *name, kem_result result) {
  const uint32_t cycles = board_read_stopwatch();
  report_cycles(name, kem_result_name(result), cycles);
}

void exchange_keys(kem_device *device) {
  /* Nothing of an earlier exchange may pass for an answer of this one. */
  kem_wipe(public_key, KEM_PUBLIC_KEY_BYTES);
  kem_wipe(secret_key, KEM_SECRET_KEY_BYTES);
  kem_wipe(ciphertext, KEM_CIPHERTEXT_BYTES);

  board_start_stopwatch();
  report_call("keygen", kem_keygen(device, KEM_ML_KEM_768, seed, sizeof seed, public_key,
                                   KEM_PUBLIC_KEY_BYTES, secret_key, KEM_SECRET_KEY_BYTES));
  report_bytes("public key", public_key, KEM_PUBLIC_KEY_BYTES);
  report_bytes("secret key", secret_key, KEM_SECRET_KEY_BYTES);

  board_start_stopwatch();
  report_call("encaps", kem_encaps(device, KEM_ML_KEM_768,
                                   kem_expanded_key(peer_public_key, sizeof peer_public_key),
                                   ciphertext, KEM_CIPHERTEXT_BYTES, secret,
                                   KEM_SHARED_SECRET_BYTES));
  report_bytes("ciphertext", ciphertext, KEM_CIPHERTEXT_BYTES);
  report_bytes("secret sent", secret, KEM_SHARED_SECRET_BYTES);

  board_start_stopwatch();
  report_call("decaps", kem_decaps(device, KEM_ML_KEM_768,
                                   kem_expanded_key(secret_key, KEM_SECRET_KEY_BYTES),
                                   peer_ciphertext, sizeof peer_ciphertext, secret,
                                   KEM_SHARED_SECRET_BYTES));
  report_bytes("secret received", secret, KEM_SHARED_SECRET_BYTES);
}

/* The last secret is still in the data cache, so this one shows only if the driver invalidates. */
void decapsulate_in_the_background(kem_device *device) {
  kem_result result = kem_start_decaps(
      device, KEM_ML_KEM_768, kem_expanded_key(secret_key, KEM_SECRET_KEY_BYTES),
      second_ciphertext, sizeof second_ciphertext, secret, KEM_SHARED_SECRET_BYTES);
  if (result == KEM_OK) {
    const int done_at_once = kem_poll_dma(device);
    const int interrupted = board_wait_for_interrupt(KEM_INTERRUPT); /* or do other work */
    const int done = kem_poll_dma(device);
    result = kem_finish_dma(device);
    report("after start", done_at_once ? "done" : "busy");
    report(interrupted ? "after the interrupt" : "without an interrupt", done ? "done" : "busy");
  }
  report("decaps in the background", kem_result_name(result));
  report_bytes("secret received", secret, KEM_SHARED_SECRET_BYTES);
}
