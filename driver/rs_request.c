/* SPDX-License-Identifier: Apache-2.0
 *
 * The calls of rs_command.h. Every argument is checked before the first byte leaves.
 */
#include "rs_response.h"

#define PLACED(field, value) ((uint64_t)(value) << RS_HEADER_##field##_SHIFT)
#if RS_EXTRAS
#define EXTRA_BITS rs_extra_bits
#define IS_BROUGHT rs_is_brought
#else
#define EXTRA_BITS(device, command, request) 0u
#define IS_BROUGHT(device, command, request, field) 0
#endif
#if RS_MASKED
#define SHARED(command) PLACED(SHARED, (command)->shared)
#define SEND_INPUT(device, command, i, data) rs_send_shared(device, command, i, data, send_padded)
#else
#define SHARED(command) 0u
#define SEND_INPUT(device, command, i, data) send_padded(device, data, (command)->request[i].size)
#endif
#define MOST_CONTEXT_BYTES 255
#define LEAST_FOR_DMA 128u /* bytes of a message; fewer are quicker through the registers */

static inline const rs_command *find_command(const rs_request *request) {
  for (const rs_command *row = rs_commands; row < rs_commands + RS_COMMANDS; ++row) {
    if (row->operation == request->operation && row->set == request->set &&
        row->key_source == request->key_source && row->store == request->store) {
      return row;
    }
  }
  return NULL;
}

const rs_command *rs_find_command(const rs_request *request) { return find_command(request); }

/* Finds the request's command, if the device can run it now. */
static rs_result admit(const rs_device *device, const rs_request *request,
                       const rs_command **command) {
  /* Only a successful rs_init leaves a time-out. */
  if (RS_RARELY(device->open || device->running || !device->port.timeout_polls)) {
    return RS_ERROR_STATE;
  }
  *command = find_command(request);
  if (RS_RARELY(!*command)) return RS_ERROR_UNSUPPORTED;
  return RS_RARELY(request->slot) && request->slot + 1ull > RS_SLOTS ? RS_ERROR_ARGUMENT : RS_OK;
}

RS_RARE static rs_result wrong_size(rs_field_name name) {
  if (name == RS_FIELD_SIGNATURE) return RS_ERROR_INVALID_SIGNATURE;
  /* FIPS 203, 7.2 and 7.3, count the length among a key's checks. */
  const int is_key = name == RS_FIELD_PUBLIC_KEY || name == RS_FIELD_SECRET_KEY;
  return is_key ? RS_ERROR_INVALID_KEY : RS_ERROR_ARGUMENT;
}

RS_APART static rs_result draw(rs_device *device, const rs_request *request, size_t size) {
  const rs_port *port = &device->port;
  if (RS_RARELY(size > RS_MOST_RANDOMNESS)) return RS_ERROR_ARGUMENT;
  if (request->operation == RS_OP_SIGN && request->how && request->how->deterministic) return RS_OK;
  device->drawn_size = size;
  if (port->entropy && port->entropy(port->user, device->drawn, size) == 0) return RS_OK;
  return RS_ERROR_ENTROPY;
}

void rs_wipe_drawn(rs_device *device) {
  const size_t size = device->drawn_size;
  rs_wipe(device->drawn, size);
  device->drawn_size = 0;
  if (device->memory.clean) device->memory.clean(device->port.user, device->drawn, size);
}

/* Finds the bytes of a field. Randomness is drawn if the caller gave none. */
static rs_result find_input(rs_device *device, const rs_request *request, const rs_field *field,
                            const uint8_t **data) {
  const int is_randomness = field->name == RS_FIELD_RANDOMNESS;
  for (const rs_input *in = request->inputs; in < request->inputs + RS_MOST_INPUTS; ++in) {
    if (in->name != field->name) continue;
    if (in->size == field->size) return RS_RARELY(!(*data = in->data)) ? RS_ERROR_ARGUMENT : RS_OK;
    if (!is_randomness || in->data || in->size) return wrong_size(in->name);
  }
  *data = device->drawn;
  return RS_RARELY(!is_randomness) ? RS_ERROR_ARGUMENT : draw(device, request, field->size);
}

RS_APART static rs_result find_signing(const rs_command *command, const rs_request *request,
                                       rs_signing *how) {
  if (!(command->forms & 1u << RS_FORM_PURE)) how->form = RS_FORM_INTERNAL;
  if (request->how) *how = *request->how;
  const int takes_context = how->form == RS_FORM_PURE || how->form == RS_FORM_PRE_HASH;
  if (how->form > RS_FORM_EXTERNAL_MU || (how->context_size && !how->context) ||
      how->context_size > (takes_context ? MOST_CONTEXT_BYTES : 0u)) {
    return RS_ERROR_ARGUMENT;
  }
  return command->forms & 1u << how->form ? RS_OK : RS_ERROR_UNSUPPORTED;
}

RS_APART static rs_result write_padded(rs_device *device, const uint8_t *data, size_t size) {
  const rs_result result = rs_bus_send(device, data, size);
  return result == RS_OK && RS_RARELY(device->position) ? rs_bus_pad(device) : result;
}

static rs_result send_padded(rs_device *device, const uint8_t *data, size_t size) {
  if (!device->engine) return write_padded(device, data, size);
  device->engine->queue(device, data, size, RS_DMA_SEND);
  return RS_OK;
}

static rs_result send_header(rs_device *device, const rs_command *command, uint8_t slot,
                             const rs_signing *how, uint64_t extra_bits) {
  /* If an engine was last seen done, there is room. Trouble since then shows at the next wait. */
  const int has_room = device->engine && device->status & RS_STATUS_DMA_DONE;
  const rs_result result = has_room ? RS_OK : rs_bus_await(device, RS_STATUS_TX_READY);
  if (RS_RARELY(result)) return result;
  const uint64_t header =
      PLACED(OPERATION, command->operation) | PLACED(PARAMETER_SET, command->set) |
      PLACED(KEY_SOURCE, command->key_source) | PLACED(STORE, command->store) | PLACED(SLOT, slot) |
      PLACED(MESSAGE_FORM, (uint8_t)how->form) | PLACED(CONTEXT_BYTES, (uint8_t)how->context_size) |
      SHARED(command) | extra_bits | PLACED(TAG, ++device->tag);
  rs_bus_write(device, RS_REGISTER_TX_DATA, (uint32_t)header);
  rs_bus_write(device, RS_REGISTER_TX_DATA, (uint32_t)(header >> 32));
  return RS_OK;
}

/* Sends all that comes before the message, or leaves it in the engine's queue. */
static rs_result send_request(rs_device *device, const rs_command *command,
                              const rs_request *request) {
  const rs_field *const fields = command->request;
  const uint8_t *data[RS_MOST_INPUTS];
  rs_signing how = {0};
  unsigned count = 0;

  rs_result result = RS_RARELY(command->forms) ? find_signing(command, request, &how) : RS_OK;
  for (; result == RS_OK && count < RS_MOST_INPUTS && fields[count].name; ++count) {
    if (IS_BROUGHT(device, command, request, &fields[count])) continue;
    result = find_input(device, request, &fields[count], &data[count]);
  }
#if RS_MASKED
  if (result == RS_OK) result = rs_split(device, command, data);
#endif

  if (result == RS_OK) {
    const uint64_t extra_bits = EXTRA_BITS(device, command, request);
    result = send_header(device, command, (uint8_t)request->slot, &how, extra_bits);
  }
  for (unsigned i = 0; result == RS_OK && i < count; ++i) {
    if (IS_BROUGHT(device, command, request, &fields[i])) continue;
    result = SEND_INPUT(device, command, i, data[i]);
    if (RS_RARELY(fields[i].name == RS_FIELD_SIGNATURE)) {
      rs_copy(device->commitment, data[i], sizeof device->commitment);
    }
  }
  if (RS_RARELY(how.context_size) && result == RS_OK) {
    result = send_padded(device, how.context, how.context_size);
  }
  return result;
}

RS_APART static rs_result send_message(rs_device *device, const uint8_t *message, size_t size) {
  /* The engine takes whole words. The registers take what completes a word before, and the rest. */
  while (device->engine && size >= LEAST_FOR_DMA) {
    rs_result result;
    size_t part = RS_WORD_BYTES - device->position;
    if (device->position) {
      result = rs_bus_send(device, message, part);
    } else {
      part = size < RS_DMA_QUEUE_BYTES ? size : RS_DMA_QUEUE_BYTES;
      part -= part % RS_WORD_BYTES;
      device->engine->queue(device, message, part, RS_DMA_SEND);
      result = rs_bus_await(device, RS_STATUS_DMA_DONE);
    }
    if (result != RS_OK) return result;
    message += part;
    size -= part;
  }
  return rs_bus_send(device, message, size);
}

/* Runs a command from its `request`, or if that is NULL the open one; and up to its `outputs`, or
 * if that is NULL up to its message. It is one function so that each step is inlined once. */
RS_USUAL static rs_result advance(rs_device *device, const rs_request *request,
                                  const uint8_t *message, size_t size, const rs_output *outputs) {
  const rs_command *command = device->open;
  const rs_output *compared = NULL;
  rs_result result = request ? admit(device, request, &command) : RS_OK;
#if RS_EXTRAS
  if (result == RS_OK && request) result = rs_fit(device, request, &command);
#endif
  if (result == RS_OK && outputs) result = rs_plan(device, command, outputs, &compared);
  if (RS_RARELY(result)) return result;

  const int all_queued = device->engine && request && outputs && size <= RS_DMA_QUEUE_BYTES;
  if (RS_RARELY(size && !message)) return RS_ERROR_ARGUMENT;
  if (RS_RARELY(device->deferred) && !all_queued) {
    return device->engine ? RS_ERROR_ARGUMENT : RS_ERROR_UNSUPPORTED;
  }

  if (request) result = send_request(device, command, request);
  if (result == RS_OK && all_queued) {
    device->engine->queue(device, message, size, RS_DMA_SEND | RS_DMA_QUEUE_LAST);
  }
  /* Waiting here leaves a shared bus to the engine. The response's transfers can be queued while
   * the core computes. */
  if (result == RS_OK && device->engine && !device->deferred) {
    result = rs_bus_await(device, RS_STATUS_DMA_DONE);
  }
  if (device->drawn_size && (result != RS_OK || !device->deferred)) rs_wipe_drawn(device);
  if (RS_RARELY(result)) return result;

  device->open = outputs ? NULL : command;
  if (RS_RARELY(!outputs)) return RS_OK;
  if (!all_queued) {
    if (RS_RARELY(size)) result = send_message(device, message, size);
    if (result == RS_OK) result = rs_bus_end(device);
  }
  return RS_RARELY(result) ? result : rs_receive(device, command, compared);
}

#if RS_MASKED
/* A core can lose its seed unseen, as by a reset. Its refusal has then changed nothing. */
static rs_result begin(rs_device *device, const rs_request *request, const uint8_t *message,
                       size_t size, const rs_output *outputs) {
  rs_result result = RS_ERROR_NOT_SEEDED;
  for (unsigned tries = 0; tries < 2 && result == RS_ERROR_NOT_SEEDED; ++tries) {
    result = rs_seed_for(device, request);
    if (result == RS_OK) result = advance(device, request, message, size, outputs);
  }
  return result;
}
#define BEGIN begin
#else
#define BEGIN advance
#endif

/* Zeroes the outputs, but not one that a started command still owns: its result would be zeros. */
RS_RARE static rs_result fail(const rs_device *device, rs_result result, const rs_output *outputs) {
  const struct rs_target *owned = device && device->running ? device->targets : NULL;
  for (const rs_output *out = outputs; out < outputs + RS_MOST_OUTPUTS; ++out) {
    if (owned && (out->data == owned[0].data || out->data == owned[1].data)) continue;
    rs_wipe(out->data, out->size);
  }
  return result;
}

rs_result rs_execute(rs_device *device, const rs_request *request, const uint8_t *message,
                     size_t message_size, const rs_output outputs[RS_MOST_OUTPUTS]) {
  if (RS_RARELY(!outputs)) return RS_ERROR_ARGUMENT;
  if (!device || !request) return fail(device, RS_ERROR_ARGUMENT, outputs);
  const rs_result result = BEGIN(device, request, message, message_size, outputs);
  device->deferred = 0;
  return result == RS_OK ? RS_OK : fail(device, result, outputs);
}

rs_result rs_start(rs_device *device, const rs_request *request) {
  return device && request ? BEGIN(device, request, NULL, 0, NULL) : RS_ERROR_ARGUMENT;
}

rs_result rs_update(rs_device *device, const uint8_t *message, size_t size) {
  if (!device) return RS_ERROR_ARGUMENT;
  if (!device->open) return RS_ERROR_STATE;
  if (message || !size) return send_message(device, message, size);
  const rs_result result = rs_cancel(device);
  return result == RS_OK ? RS_ERROR_ARGUMENT : result;
}

rs_result rs_cancel(rs_device *device) {
  if (!device) return RS_ERROR_ARGUMENT;
  if (!device->open) return device->running ? RS_ERROR_STATE : RS_OK;
  const rs_result result = advance(device, NULL, NULL, 0, rs_no_outputs);
  /* The core's verdict on a command that was given up is of no interest. The zeroize pin, whose
   * error has a code among the core's, is. */
  return result >= RS_ERROR_UNKNOWN_OPERATION && !(device->status & RS_TROUBLE) ? RS_OK : result;
}

rs_result rs_finish(rs_device *device, unsigned operation,
                    const rs_output outputs[RS_MOST_OUTPUTS]) {
  if (!outputs) return RS_ERROR_ARGUMENT;
  if (!device) return fail(device, RS_ERROR_ARGUMENT, outputs);
  const int is_due = device->open && device->open->operation == operation;
  const rs_result result = is_due ? advance(device, NULL, NULL, 0, outputs) : RS_ERROR_STATE;
  if (result == RS_OK) return RS_OK;
  /* After a mistake of the caller's, the command is still open. */
  const rs_result cancelled = rs_cancel(device);
  return fail(device, cancelled == RS_OK ? result : cancelled, outputs);
}
