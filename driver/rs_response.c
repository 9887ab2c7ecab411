/* SPDX-License-Identifier: Apache-2.0
 *
 * The receiving half of rs_command.h. No branch or address depends on a payload byte.
 */
#include "rs_bus.h"
#include "rs_command.h"

#define FIELD_OF(word, field) ((word) >> RS_RESPONSE_##field##_SHIFT & RS_RESPONSE_##field##_MASK)

static const rs_field *find_field(const rs_command *command, rs_field_name name) {
  for (unsigned i = 0; name != RS_FIELD_NONE && i < RS_MOST_OUTPUTS; ++i) {
    if (command->response[i].name == name) return &command->response[i];
  }
  return NULL;
}

static int outputs_fit(const rs_command *command, const rs_output *outputs) {
  for (const rs_output *out = outputs; out < outputs + RS_MOST_OUTPUTS; ++out) {
    if (out->name == RS_FIELD_NONE) continue;
    const rs_field *field = find_field(command, out->name);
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

/* Gives an output its share of the word at `offset`. Returns the bits that were not as expected. */
static unsigned deliver(const rs_command *command, const rs_output *out, const uint8_t *word,
                        size_t offset) {
  const rs_field *field = find_field(command, out->name);
  unsigned difference = 0;
  for (size_t lane = 0; field && lane < RS_WORD_BYTES; ++lane) {
    const size_t at = offset + lane - field->offset; /* wraps to a large number before the field */
    if (at >= field->size) continue;
    if (out->data) {
      out->data[at] = word[lane];
    } else {
      difference |= (unsigned)(word[lane] ^ out->expected[at]);
    }
  }
  return difference;
}

static rs_result receive_payload(rs_device *device, const rs_command *command,
                                 const rs_output *outputs) {
  /* Only verify has this field. Its status alone is not trusted. */
  const rs_output commitment = {RS_FIELD_COMMITMENT_HASH, NULL, 0, device->commitment};
  rs_result result = RS_OK;
  uint8_t word[RS_WORD_BYTES];
  unsigned difference = 0;

  for (size_t offset = 0; offset < command->response_bytes; offset += RS_WORD_BYTES) {
    int last = 0;
    result = rs_bus_receive(device, word, &last);
    if (result == RS_OK && last != (offset + RS_WORD_BYTES == command->response_bytes)) {
      result = rs_bus_reset(device, RS_ERROR_PROTOCOL);
    }
    if (result != RS_OK) break;
    difference |= deliver(command, &commitment, word, offset);
    for (unsigned i = 0; i < RS_MOST_OUTPUTS; ++i) {
      difference |= deliver(command, &outputs[i], word, offset);
    }
  }
  rs_wipe(word, sizeof word);
  return result == RS_OK && difference ? RS_ERROR_MISMATCH : result;
}

/* Closes the open command. With RS_OK, `answer` is the core's verdict and the payload is next. */
static rs_result receive_status(rs_device *device, rs_result *answer) {
  const rs_command *command = device->open;
  uint8_t bytes[RS_WORD_BYTES];
  uint64_t word = 0;
  int last = 0;

  device->open = NULL;
  rs_result result = rs_bus_end(device);
  if (result == RS_OK) result = rs_bus_receive(device, bytes, &last);
  if (result != RS_OK) return result;
  for (unsigned i = 0; i < RS_WORD_BYTES; ++i) word |= (uint64_t)bytes[i] << 8 * i;

  switch (FIELD_OF(word, STATUS)) {
    case RS_WIRE_OK: *answer = RS_OK; break;
#define AS_CASE(name) case name: *answer = name; break;
    RS_CORE_ERRORS(AS_CASE)
    default: return rs_bus_reset(device, RS_ERROR_PROTOCOL);
  }
  const uint64_t due = *answer == RS_OK ? command->response_bytes : 0u;
  if (FIELD_OF(word, TAG) != device->tag || FIELD_OF(word, OPERATION) != command->operation ||
      FIELD_OF(word, PAYLOAD_BYTES) != due || last != (due == 0)) {
    return rs_bus_reset(device, RS_ERROR_PROTOCOL);
  }
  return RS_OK;
}

rs_result rs_cancel(rs_device *device) {
  static const rs_output none[RS_MOST_OUTPUTS] = {{RS_FIELD_NONE, NULL, 0, NULL}};
  if (!device) return RS_ERROR_ARGUMENT;
  const rs_command *command = device->open;
  if (!command) return RS_OK;

  rs_result answer = RS_OK, result = receive_status(device, &answer);
  if (result == RS_OK && answer == RS_OK) result = receive_payload(device, command, none);
  return result;
}

rs_result rs_finish(rs_device *device, unsigned operation,
                    const rs_output outputs[RS_MOST_OUTPUTS]) {
  if (!outputs) return RS_ERROR_ARGUMENT;
  if (!device) return settle(RS_ERROR_ARGUMENT, outputs);
  const rs_command *command = device->open;
  if (!command) return settle(RS_ERROR_STATE, outputs);

  rs_result answer = command->operation != operation ? RS_ERROR_STATE
                     : outputs_fit(command, outputs) ? RS_OK
                                                     : RS_ERROR_ARGUMENT;
  rs_result result = answer == RS_OK ? receive_status(device, &answer) : rs_cancel(device);
  if (result == RS_OK) result = answer;
  if (result == RS_OK) result = receive_payload(device, command, outputs);
  return settle(result, outputs);
}

rs_result rs_execute(rs_device *device, const rs_request *request, const uint8_t *message,
                     size_t message_size, const rs_output outputs[RS_MOST_OUTPUTS]) {
  if (!outputs) return RS_ERROR_ARGUMENT;
  /* Now, not in rs_finish: by then a command may have filled a slot. */
  const rs_command *command = request ? rs_find_command(request) : NULL;
  if (command && !outputs_fit(command, outputs)) return settle(RS_ERROR_ARGUMENT, outputs);

  rs_result result = rs_start(device, request);
  if (result == RS_OK) result = rs_update(device, message, message_size);
  if (result != RS_OK) return settle(result, outputs);
  return rs_finish(device, request->operation, outputs);
}
