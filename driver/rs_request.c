/* SPDX-License-Identifier: Apache-2.0
 *
 * The sending half of rs_command.h. Every argument is checked before the first byte leaves.
 */
#include "rs_bus.h"

#define PLACED(field, value) ((uint64_t)(value) << RS_HEADER_##field##_SHIFT)
#define MOST_CONTEXT_BYTES 255
#define LEAST_FOR_DMA 128u /* bytes of a message; fewer are quicker through the registers */

const rs_command *rs_find_command(const rs_request *request) {
  for (const rs_command *row = rs_commands; row < rs_commands + RS_COMMANDS; ++row) {
    if (row->set == request->set && row->operation == request->operation &&
        row->key_source == request->key_source && row->store == request->store) {
      return row;
    }
  }
  return NULL;
}

/* Finds the bytes of a field. Randomness is drawn if the caller gave none. */
static rs_result find_input(rs_device *device, const rs_request *request, const rs_field *field,
                            const uint8_t **data) {
  for (const rs_input *in = request->inputs; in < request->inputs + RS_MOST_INPUTS; ++in) {
    if (in->name != field->name) continue;
    if (in->size == field->size) return (*data = in->data) ? RS_OK : RS_ERROR_ARGUMENT;
    if (in->name == RS_FIELD_SIGNATURE) return RS_ERROR_INVALID_SIGNATURE;
    /* FIPS 203, 7.2 and 7.3, count the length among a key's checks. */
    if (in->name == RS_FIELD_PUBLIC_KEY || in->name == RS_FIELD_SECRET_KEY) {
      return RS_ERROR_INVALID_KEY;
    }
    if (in->data || in->size) return RS_ERROR_ARGUMENT;
  }
  if (field->name != RS_FIELD_RANDOMNESS || field->size > RS_MOST_RANDOMNESS) {
    return RS_ERROR_ARGUMENT;
  }
  *data = device->drawn;
  if (request->operation == RS_OP_SIGN && request->how && request->how->deterministic) return RS_OK;

  const rs_port *port = &device->port;
  device->drawn_size = field->size;
  const int failed = !port->entropy || port->entropy(port->user, device->drawn, field->size) != 0;
  return failed ? RS_ERROR_ENTROPY : RS_OK;
}

void rs_wipe_drawn(rs_device *device) {
  const size_t size = device->drawn_size;
  if (!size) return;
  rs_wipe(device->drawn, size);
  device->drawn_size = 0;
  if (device->memory.clean) device->memory.clean(device->port.user, device->drawn, size);
}

static rs_result check_signing(const rs_command *command, const rs_signing *how) {
  const int takes_context = how->form == RS_FORM_PURE || how->form == RS_FORM_PRE_HASH;
  if (how->form > RS_FORM_EXTERNAL_MU || (how->context_size && !how->context) ||
      how->context_size > (takes_context ? MOST_CONTEXT_BYTES : 0u)) {
    return RS_ERROR_ARGUMENT;
  }
  return command->forms & 1u << how->form ? RS_OK : RS_ERROR_UNSUPPORTED;
}

static rs_result send_padded(rs_device *device, const uint8_t *data, size_t size) {
  if (!size) return RS_OK;
  if (device->engine) {
    device->engine->send(device, data, size);
    return RS_OK;
  }
  const rs_result result = rs_bus_send(device, data, size);
  return result == RS_OK ? rs_bus_pad(device) : result;
}

static rs_result send_header(rs_device *device, const rs_request *request, const rs_signing *how) {
  uint8_t word[RS_WORD_BYTES];
  uint64_t header = PLACED(OPERATION, request->operation) | PLACED(PARAMETER_SET, request->set) |
                    PLACED(KEY_SOURCE, request->key_source) | PLACED(STORE, request->store) |
                    PLACED(SLOT, request->slot) | PLACED(MESSAGE_FORM, how->form) |
                    PLACED(CONTEXT_BYTES, how->context_size) | PLACED(TAG, ++device->tag);
  for (unsigned i = 0; i < RS_WORD_BYTES; ++i, header >>= 8) word[i] = (uint8_t)header;
  return rs_bus_send(device, word, sizeof word);
}

rs_result rs_start(rs_device *device, const rs_request *request) {
  if (!device || !request) return RS_ERROR_ARGUMENT;
  if (device->open || device->running) return RS_ERROR_STATE;
  if (!device->port.base && !device->port.read) return RS_ERROR_STATE;
  const rs_command *command = rs_find_command(request);
  if (!command || (device->deferred && !device->engine)) return RS_ERROR_UNSUPPORTED;
  if (request->slot && request->slot + 1ull > RS_SLOTS) return RS_ERROR_ARGUMENT;

  rs_result result = RS_OK;
  rs_signing how = {0};
  if (command->forms) {
    if (!(command->forms & 1u << RS_FORM_PURE)) how.form = RS_FORM_INTERNAL;
    if (request->how) how = *request->how;
    result = check_signing(command, &how);
  }

  const uint8_t *data[RS_MOST_INPUTS] = {0};
  const rs_field *fields = command->request;
  for (unsigned i = 0; result == RS_OK && i < RS_MOST_INPUTS && fields[i].name; ++i) {
    result = find_input(device, request, &fields[i], &data[i]);
  }

  if (result == RS_OK) result = send_header(device, request, &how);
  for (unsigned i = 0; result == RS_OK && i < RS_MOST_INPUTS && fields[i].name; ++i) {
    result = send_padded(device, data[i], fields[i].size);
    if (fields[i].name == RS_FIELD_SIGNATURE) {
      rs_copy(device->commitment, data[i], sizeof device->commitment);
    }
  }
  if (result == RS_OK) result = send_padded(device, how.context, how.context_size);
  if (result == RS_OK) device->open = command;
  if (result == RS_OK && device->deferred) return RS_OK;

  if (result == RS_OK && device->engine) result = rs_bus_await(device, RS_STATUS_DMA_DONE);
  rs_wipe_drawn(device);
  return result;
}

rs_result rs_update(rs_device *device, const uint8_t *message, size_t size) {
  if (!device) return RS_ERROR_ARGUMENT;
  if (!device->open) return RS_ERROR_STATE;
  if (size && !message) {
    const rs_result result = rs_cancel(device);
    return result == RS_OK ? RS_ERROR_ARGUMENT : result;
  }

  /* The engine takes whole words. The registers take what completes a word before, and the rest. */
  while (device->engine && size >= LEAST_FOR_DMA) {
    rs_result result;
    size_t part = RS_WORD_BYTES - device->position;
    if (device->position) {
      result = rs_bus_send(device, message, part);
    } else {
      part = size < RS_DMA_QUEUE_BYTES ? size : RS_DMA_QUEUE_BYTES;
      part -= part % RS_WORD_BYTES;
      device->engine->send(device, message, part);
      result = rs_bus_await(device, RS_STATUS_DMA_DONE);
    }
    if (result != RS_OK) return result;
    message += part;
    size -= part;
  }
  return rs_bus_send(device, message, size);
}
