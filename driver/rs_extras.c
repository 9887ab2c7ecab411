/* SPDX-License-Identifier: Apache-2.0
 *
 * Only for a core with hashing, a side port or locks: what they add to a request, and the hashes.
 */
#include "rs_response.h"

#define BIT(field) (UINT64_C(1) << RS_HEADER_##field##_SHIFT)

rs_result rs_fit(rs_device *device, const rs_request *request, const rs_command **command) {
  const int uses_port = request->secret_in || request->secret_out;
  if ((uses_port && !RS_SECRET_PORT) || (request->lock && !RS_SLOT_LOCK)) {
    return RS_ERROR_UNSUPPORTED;
  }
  if (!(*command)->sized) return RS_OK;
#if RS_HASHING
  const size_t size = request->digest_size;
  if (!size || size > RS_MOST_DIGEST_BYTES) return RS_ERROR_ARGUMENT;
  device->shake = **command;
  device->shake.response[0].size = (uint16_t)size;
  device->shake.response_bytes = (uint16_t)((size + RS_WORD_BYTES - 1) & ~(RS_WORD_BYTES - 1));
  *command = &device->shake;
#else
  (void)device;
#endif
  return RS_OK;
}

/* Only where the host would have drawn it, and cannot. */
static int draws_from_port(const rs_device *device, const rs_command *command,
                           const rs_request *request) {
  if (!RS_ENTROPY_PORT || device->port.entropy) return 0;
  if (request->secret_in && command->from_vault == RS_FIELD_RANDOMNESS) return 0;
  if (request->operation == RS_OP_SIGN && request->how && request->how->deterministic) return 0;
  int wanted = 0, given = 0;
  for (unsigned i = 0; i < RS_MOST_INPUTS; ++i) {
    const rs_input *in = &request->inputs[i];
    wanted |= command->request[i].name == RS_FIELD_RANDOMNESS;
    given |= in->name == RS_FIELD_RANDOMNESS && (in->data || in->size);
  }
  return wanted && !given;
}

int rs_is_brought(const rs_device *device, const rs_command *command, const rs_request *request,
                  const rs_field *field) {
  return (request->secret_in && field->name == command->from_vault) ||
         (field->name == RS_FIELD_RANDOMNESS && draws_from_port(device, command, request));
}

uint64_t rs_extra_bits(const rs_device *device, const rs_command *command,
                       const rs_request *request) {
  uint64_t bits = draws_from_port(device, command, request) ? BIT(CHIP_RANDOM) : 0;
  /* The words of output stand in `slot` and `context_bytes`, which lie side by side. */
  if (command->sized) {
    bits |= (uint64_t)(command->response_bytes / RS_WORD_BYTES) << RS_HEADER_SLOT_SHIFT;
  }
#if RS_SECRET_PORT
  if (request->secret_in) bits |= BIT(SECRET_IN);
  if (request->secret_out) bits |= BIT(SECRET_OUT);
#endif
#if RS_SLOT_LOCK
  if (request->lock) bits |= BIT(LOCK);
#endif
  return bits;
}

#if RS_HASHING
/* Returns the row of a hash that can give so many bytes, or NULL. */
static const rs_command *hash_of(const rs_request *request) {
  const rs_command *const command = rs_find_command(request);
  if (!command || command->response[0].name != RS_FIELD_DIGEST) return NULL;
  return command->sized || command->response[0].size == request->digest_size ? command : NULL;
}

rs_result rs_hash(rs_device *device, unsigned function, const uint8_t *message, size_t message_size,
                  uint8_t *digest, size_t digest_size) {
  const rs_request request = {.operation = function, .digest_size = digest_size};
  const rs_output outputs[RS_MOST_OUTPUTS] = {{RS_FIELD_DIGEST, digest, digest_size, NULL}};
  /* No request at all is a bad argument too, and zeroes the output as any error must. */
  return rs_execute(device, hash_of(&request) ? &request : NULL, message, message_size, outputs);
}

rs_result rs_hash_begin(rs_device *device, unsigned function, size_t digest_size) {
  const rs_request request = {.operation = function, .digest_size = digest_size};
  return hash_of(&request) ? rs_start(device, &request) : RS_ERROR_ARGUMENT;
}

rs_result rs_hash_end(rs_device *device, uint8_t *digest, size_t digest_size) {
  const rs_output outputs[RS_MOST_OUTPUTS] = {{RS_FIELD_DIGEST, digest, digest_size, NULL}};
  const rs_command *const open = device ? device->open : NULL;
  const int hashes = open && open->response[0].name == RS_FIELD_DIGEST;
  return rs_finish(device, hashes ? open->operation : RS_OP_SHA3_256, outputs);
}
#endif
