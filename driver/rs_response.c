/* SPDX-License-Identifier: Apache-2.0
 *
 * The receiving half of rs_command.h. No branch or address depends on a payload byte.
 */
#include "rs_bus.h"

/* In 32 bits: a switch on 64 would call the compiler's support library. */
#define FIELD_OF(word, field) \
  ((uint32_t)((word) >> RS_RESPONSE_##field##_SHIFT & RS_RESPONSE_##field##_MASK))

const rs_field *rs_find_field(const rs_command *command, rs_field_name name) {
  for (unsigned i = 0; name != RS_FIELD_NONE && i < RS_MOST_OUTPUTS; ++i) {
    if (command->response[i].name == name) return &command->response[i];
  }
  return NULL;
}

static int outputs_fit(const rs_command *command, const rs_output *outputs) {
  for (const rs_output *out = outputs; out < outputs + RS_MOST_OUTPUTS; ++out) {
    if (out->name == RS_FIELD_NONE) continue;
    const rs_field *field = rs_find_field(command, out->name);
    if (!field || out->size < field->size || (!out->data && !out->expected)) return 0;
  }
  return 1;
}

static rs_result settle(rs_result result, const rs_output *outputs) {
  for (unsigned i = 0; result != RS_OK && i < RS_MOST_OUTPUTS; ++i) {
    rs_wipe(outputs[i].data, outputs[i].size);
  }
  return result;
}

/* Gives an output its share of `size` bytes of the payload, which start at `offset`. Returns the
 * bits that were not as expected. */
static unsigned deliver(const rs_command *command, const rs_output *out, const uint8_t *bytes,
                        size_t offset, size_t size) {
  const rs_field *field = rs_find_field(command, out->name);
  if (!field) return 0;
  const size_t field_end = (size_t)field->offset + field->size;
  const size_t from = offset > field->offset ? offset : field->offset;
  const size_t end = offset + size < field_end ? offset + size : field_end;
  if (from >= end) return 0;

  const size_t at = from - field->offset;
  unsigned difference = 0;
  bytes += from - offset;
  if (!out->data) {
    const uint8_t *expected = out->expected + at;
    for (size_t i = 0; i < end - from; ++i) difference |= (unsigned)(bytes[i] ^ expected[i]);
  } else if (out->data + at != bytes) {
    rs_copy(out->data + at, bytes, end - from);
  }
  return difference;
}

rs_result rs_receive_payload(rs_device *device, const rs_command *command,
                             const rs_output *outputs) {
  /* Only verify has this field. Its status alone is not trusted. */
  const rs_output commitment = {RS_FIELD_COMMITMENT_HASH, NULL, 0, device->commitment};
  const rs_output *const outputs_end = outputs ? outputs + RS_MOST_OUTPUTS : NULL;
  uint8_t spare[8 * RS_WORD_BYTES]; /* for words that do not lie wholly within a buffer */
  size_t spare_used = 0;
  rs_result result = RS_OK;
  unsigned difference = 0;

  for (size_t offset = 0, size; offset < command->response_bytes; offset += size) {
    uint8_t *place = spare;
    size = command->response_bytes - offset;
    if (size > sizeof spare) size = sizeof spare;
    for (const rs_output *out = outputs; out != outputs_end && place == spare; ++out) {
      const rs_field *field = rs_find_field(command, out->name);
      if (!field || !out->data) continue;
      const size_t at = offset - field->offset; /* wraps to a large number before the field */
      if (at >= field->size || field->size - at < RS_WORD_BYTES) continue;
      place = out->data + at;
      size = (field->size - at) / RS_WORD_BYTES * RS_WORD_BYTES;
    }
    if (place == spare && size > spare_used) spare_used = size;

    result = rs_bus_receive(device, place, size);
    if (result == RS_OK &&
        !(device->status & RS_STATUS_RX_LAST) == (offset + size == command->response_bytes)) {
      result = rs_bus_reset(device, RS_ERROR_PROTOCOL);
    }
    if (result != RS_OK) break;
    difference |= deliver(command, &commitment, place, offset, size);
    for (const rs_output *out = outputs; out != outputs_end; ++out) {
      difference |= deliver(command, out, place, offset, size);
    }
  }
  rs_wipe(spare, spare_used);
  return result == RS_OK && difference ? RS_ERROR_MISMATCH : result;
}

rs_result rs_check_status(rs_device *device, const rs_command *command, uint64_t word, int last) {
  rs_result verdict = RS_OK;
  switch (FIELD_OF(word, STATUS)) {
    case RS_WIRE_OK: break;
#define AS_CASE(name) case name: verdict = name; break;
    RS_CORE_ERRORS(AS_CASE)
    default: return rs_bus_reset(device, RS_ERROR_PROTOCOL);
  }
  const uint32_t due = verdict == RS_OK ? command->response_bytes : 0u;
  if (FIELD_OF(word, TAG) != device->tag || FIELD_OF(word, OPERATION) != command->operation ||
      FIELD_OF(word, PAYLOAD_BYTES) != due || !last != (due != 0)) {
    return rs_bus_reset(device, RS_ERROR_PROTOCOL);
  }
  return verdict;
}

/* Ends the open command and takes its response. `outputs` is NULL if none of it is wanted. */
static rs_result receive(rs_device *device, const rs_output *outputs) {
  const rs_command *command = device->open;
  uint8_t word[RS_WORD_BYTES];

  device->open = NULL;
  rs_result result = rs_bus_end(device);
  if (result != RS_OK) return result;
  /* The engine can store a field, but not compare it. */
  if (device->engine && outputs && !outputs[0].expected && !outputs[1].expected) {
    return device->engine->receive(device, command, outputs);
  }
  result = rs_bus_receive(device, word, sizeof word);
  if (result != RS_OK) return result;
  result = rs_check_status(device, command, rs_word_at(word), device->status & RS_STATUS_RX_LAST);
  return result == RS_OK ? rs_receive_payload(device, command, outputs) : result;
}

rs_result rs_cancel(rs_device *device) {
  if (!device) return RS_ERROR_ARGUMENT;
  if (!device->open) return RS_OK;
  const rs_result result = receive(device, NULL);
  /* The core's verdict on a command that was given up is of no interest. The zeroize pin, whose
   * error has a code among the core's, is. */
  return result >= RS_ERROR_UNKNOWN_OPERATION && !(device->status & RS_TROUBLE) ? RS_OK : result;
}

rs_result rs_finish(rs_device *device, unsigned operation,
                    const rs_output outputs[RS_MOST_OUTPUTS]) {
  if (!outputs) return RS_ERROR_ARGUMENT;
  if (!device) return settle(RS_ERROR_ARGUMENT, outputs);
  const rs_command *command = device->open;
  if (!command) return settle(RS_ERROR_STATE, outputs);

  const rs_result misuse = command->operation != operation ? RS_ERROR_STATE
                           : outputs_fit(command, outputs) ? RS_OK
                                                           : RS_ERROR_ARGUMENT;
  const rs_result result = misuse == RS_OK ? receive(device, outputs) : rs_cancel(device);
  return settle(result == RS_OK ? misuse : result, outputs);
}

rs_result rs_execute(rs_device *device, const rs_request *request, const uint8_t *message,
                     size_t message_size, const rs_output outputs[RS_MOST_OUTPUTS]) {
  if (!outputs) return RS_ERROR_ARGUMENT;
  if (!device) return settle(RS_ERROR_ARGUMENT, outputs);
  const int deferred = device->deferred;

  /* Now, not in rs_finish: by then a command may have filled a slot. */
  const rs_command *command = request ? rs_find_command(request) : NULL;
  const int usable = (!command || outputs_fit(command, outputs)) && (message || !message_size) &&
                     (!deferred || message_size <= RS_DMA_QUEUE_BYTES);
  rs_result result = usable ? rs_start(device, request) : RS_ERROR_ARGUMENT;
  device->deferred = 0;

  if (result == RS_OK && deferred) {
    device->engine->launch(device, message, message_size, outputs);
    return RS_OK;
  }
  if (result == RS_OK) result = rs_update(device, message, message_size);
  if (result != RS_OK) return settle(result, outputs);
  return rs_finish(device, request->operation, outputs);
}
