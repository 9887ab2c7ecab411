/* SPDX-License-Identifier: Apache-2.0
 *
 * Responses off the usual path: errors, and payloads that are compared. No branch or address
 * depends on a payload byte.
 */
#include "rs_response.h"

const rs_output rs_no_outputs[RS_MOST_OUTPUTS] = {{RS_FIELD_NONE, NULL, 0, NULL}};

rs_result rs_error_in(rs_device *device, const rs_command *command, uint64_t word, int last) {
  const uint16_t status = (uint16_t)(word >> RS_RESPONSE_STATUS_SHIFT);
  if (last && word == rs_status_word(device, command, status, 0)) {
#if RS_MASKED
    if (status == RS_ERROR_NOT_SEEDED) device->seeded = 0;
#endif
#define AS_CASE(name) case name: return name;
    switch (status) { RS_CORE_ERRORS(AS_CASE) }
  }
  return rs_bus_refuse(device);
}

/* Gives an output its share of `size` bytes of the payload, which start at `offset`. Returns the
 * bits that were not as expected. */
static unsigned deliver(const rs_command *command, const rs_output *out, const uint8_t *bytes,
                        size_t offset, size_t size) {
  const rs_field *field = &command->response[out->name != command->response[0].name];
  unsigned difference = 0;
  if (out->name == RS_FIELD_NONE || out->name != field->name) return 0;
  for (size_t i = 0; i < size; ++i) {
    const size_t at = offset + i - field->offset; /* wraps to a large number before the field */
    if (at >= field->size) continue;
    if (out->data) {
      out->data[at] = bytes[i];
    } else {
      difference |= (unsigned)(bytes[i] ^ out->expected[at]);
    }
  }
  return difference;
}

#if RS_MASKED
/* Adds the response's mask to the share that waits in device->drawn, and delivers the sum. */
static rs_result deliver_secret(rs_device *device, const rs_command *command,
                                const rs_output *outputs, unsigned *difference) {
  const rs_field *const field = &command->response[RS_LAST_OUTPUT(command)];
  const uint8_t *secret = device->drawn;
  const rs_result result = rs_unmask(device, device->drawn, command->response_mask, 1);
  for (const rs_run *run = field->secret; run < field->secret + RS_MOST_RUNS; ++run) {
    const size_t offset = (size_t)field->offset + run->offset;
    for (unsigned i = 0; result == RS_OK && i < RS_MOST_OUTPUTS; ++i) {
      *difference |= deliver(command, &outputs[i], secret, offset, run->size);
    }
    secret += run->size;
  }
  return result;
}

#endif
static rs_result compare_payload(rs_device *device, const rs_command *command,
                                 const rs_output *outputs) {
  /* Only verify has this field. Its status alone is not trusted. */
  const rs_output commitment = {RS_FIELD_COMMITMENT_HASH, NULL, 0, device->commitment};
  const size_t end = (size_t)command->response_bytes - RS_RESPONSE_MASK(command);
  uint8_t bytes[8 * RS_WORD_BYTES];
  rs_result result = RS_OK;
  unsigned difference = 0;

  for (size_t offset = 0, step; offset < end; offset += step) {
    step = sizeof bytes;
#if RS_MASKED
    if (rs_is_share(command, offset, &step)) {
      uint8_t *const share = device->drawn + device->drawn_size;
      device->drawn_size += step;
      result = rs_bus_receive(device, share, step, 0);
      if (result != RS_OK) break;
      continue;
    }
#endif
    const size_t size = end - offset < step ? end - offset : step;
    const int last = offset + size == end && !RS_RESPONSE_MASK(command);
    result = rs_bus_receive(device, bytes, size, last);
    if (result != RS_OK) break;
    difference |= deliver(command, &commitment, bytes, offset, size);
    for (unsigned i = 0; i < RS_MOST_OUTPUTS; ++i) {
      difference |= deliver(command, &outputs[i], bytes, offset, size);
    }
  }
#if RS_MASKED
  if (command->response_mask) {
    if (result == RS_OK) result = deliver_secret(device, command, outputs, &difference);
    if (device->drawn_size) rs_wipe_drawn(device);
  }
#endif
  rs_wipe(bytes, sizeof bytes);
  return result == RS_OK && difference ? RS_ERROR_MISMATCH : result;
}

rs_result rs_complete(rs_device *device, const rs_command *command, const rs_output *compared) {
  if (compared) return compare_payload(device, command, compared);
#if RS_MASKED
  if (command->response_mask) return rs_unmask_target(device, command);
#endif
  const rs_field *inner = &command->response[1];
  rs_copy(device->targets[1].data, device->targets[0].data + inner->offset, inner->size);
  return RS_OK;
}
