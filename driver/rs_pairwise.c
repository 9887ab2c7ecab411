/* SPDX-License-Identifier: Apache-2.0
 *
 * The pairwise consistency test of a key pair.
 */
#include "rs_command.h"

static rs_result exchange(rs_device *device, unsigned set, rs_key public_key, rs_key secret_key,
                          uint8_t *ciphertext, size_t size) {
  uint8_t sent[32] = {0}, received[32] = {0};
  unsigned difference = 0;
  /* The stack is no place for DMA: it shares cache lines, and an engine may not reach it. */
  const struct rs_engine *const engine = device->engine;
  device->engine = NULL;
  rs_result result = rs_encaps(device, set, public_key, ciphertext, size, sent, sizeof sent);
  if (result == RS_OK) {
    result = rs_decaps(device, set, secret_key, ciphertext, size, received, sizeof received);
  }
  device->engine = engine;
  for (unsigned i = 0; i < sizeof sent; ++i) difference |= (unsigned)(sent[i] ^ received[i]);
  rs_wipe(sent, sizeof sent);
  rs_wipe(received, sizeof received);
  return result == RS_OK && difference ? RS_ERROR_MISMATCH : result;
}

static rs_result sign_and_verify(rs_device *device, unsigned set, rs_key public_key,
                                 rs_key secret_key, uint8_t *signature, size_t size) {
  static const uint8_t text[] = "pairwise consistency test";
  rs_result result = rs_sign(device, set, secret_key, NULL, text, sizeof text, signature, size);
  if (result == RS_OK) {
    result = rs_verify(device, set, public_key, NULL, text, sizeof text, signature, size);
  }
  return result == RS_ERROR_INVALID_SIGNATURE ? RS_ERROR_MISMATCH : result;
}

rs_result rs_pairwise_test(rs_device *device, unsigned set, rs_key public_key, rs_key secret_key,
                           uint8_t *work, size_t work_size) {
  const rs_request encaps = {.set = set, .operation = RS_OP_ENCAPS};
  const rs_request sign = {.set = set, .operation = RS_OP_SIGN};
  const rs_command *kem = rs_find_command(&encaps), *first = kem ? kem : rs_find_command(&sign);
  if (!first) return RS_ERROR_UNSUPPORTED;

  const size_t size = first->response[0].size; /* of the ciphertext or the signature */
  if (work_size < size) return RS_ERROR_ARGUMENT;
  const rs_result result =
      !device ? RS_ERROR_ARGUMENT
              : (kem ? exchange : sign_and_verify)(device, set, public_key, secret_key, work, size);
  rs_wipe(work, size);
  return result;
}
