/* SPDX-License-Identifier: Apache-2.0
 *
 * Inside the driver: the usual path of a response, to be inlined. rs_response.c has the rest.
 *
 * A response has at most two fields. The first starts the payload, and the second starts on a word,
 * either after the first or wholly within it. Only the last field can be in shares.
 */
#ifndef RS_RESPONSE_H
#define RS_RESPONSE_H

#include "rs_bus.h"

extern const rs_output rs_no_outputs[RS_MOST_OUTPUTS];

#if RS_MASKED
#define RS_RESPONSE_MASK(command) ((command)->response_mask)
#define RS_LAST_OUTPUT(command) ((command)->response[1].name != RS_FIELD_NONE)

typedef rs_result (*rs_sender)(rs_device *device, const uint8_t *data, size_t size);

/* Seeds the core, if this request would be refused for want of that. */
rs_result rs_seed_for(rs_device *device, const rs_request *request);

/* Leaves the secret runs of each input in device->drawn, as a share and then a fresh mask. */
rs_result rs_split(rs_device *device, const rs_command *command,
                   const uint8_t *const data[RS_MOST_INPUTS]);

/* Sends one input, of which only the public parts come from `data`, and its mask if it has one. */
rs_result rs_send_shared(rs_device *device, const rs_command *command, unsigned input,
                         const uint8_t *data, rs_sender send);

/* Returns whether the payload has a share at `offset`, and cuts `size` to where that changes. */
int rs_is_share(const rs_command *command, size_t offset, size_t *size);

/* Takes `size` bytes of a response's mask, and adds them to `share` unless that is NULL. They come
 * through the registers: an engine could only store them in the device, which the CPU writes
 * meanwhile. `last` is as for rs_bus_receive. */
rs_result rs_unmask(rs_device *device, uint8_t *share, size_t size, int last);

/* Takes the whole mask, and adds it to the last field's buffer if there is one. */
rs_result rs_unmask_target(rs_device *device, const rs_command *command);
#else
#define RS_RESPONSE_MASK(command) 0u
#endif

#if RS_EXTRAS
/* Gives a request whose output is sized a row of its own, and refuses what the core lacks. */
rs_result rs_fit(rs_device *device, const rs_request *request, const rs_command **command);

/* Returns the bits that the options add to the header. */
uint64_t rs_extra_bits(const rs_device *device, const rs_command *command,
                       const rs_request *request);

/* Returns whether a side port brings this input. */
int rs_is_brought(const rs_device *device, const rs_command *command, const rs_request *request,
                  const rs_field *field);
#endif

/* The core's error, if the status word names one, fits the command and ends the response. */
RS_RARE rs_result rs_error_in(rs_device *device, const rs_command *command, uint64_t word,
                              int last);

/* The last step after a good status, where one is needed: reads the payload for outputs that are
 * `compared`, or, given NULL, unmasks the last field or copies a nested one. */
rs_result rs_complete(rs_device *device, const rs_command *command, const rs_output *compared);

/* Notes the buffer of each field in device->targets. `compared` stays NULL if the payload can go
 * straight there, and becomes `outputs` if the driver must see its bytes. */
static inline rs_result rs_plan(rs_device *device, const rs_command *command,
                                const rs_output *outputs, const rs_output **compared) {
  *compared = command->operation == RS_OP_VERIFY ? outputs : NULL;
  device->targets[0].data = device->targets[1].data = NULL;
  for (const rs_output *out = outputs; out < outputs + RS_MOST_OUTPUTS; ++out) {
    if (out->name == RS_FIELD_NONE) continue;
    const rs_field *field = command->response;
    struct rs_target *target = device->targets;
    if (out->name != field->name) ++field, ++target;
    if (RS_RARELY(out->name != field->name || out->size < field->size)) return RS_ERROR_ARGUMENT;
    if (RS_RARELY(!out->data || target->data)) {
      if (!out->data && !out->expected) return RS_ERROR_ARGUMENT;
      *compared = outputs;
    }
    *target = (struct rs_target){out->data, out->size};
  }
  return RS_OK;
}

/* The status word that this command must get. */
static inline uint64_t rs_status_word(const rs_device *device, const rs_command *command,
                                      uint16_t status, uint16_t payload_bytes) {
  return (uint64_t)status << RS_RESPONSE_STATUS_SHIFT |
         (uint64_t)command->operation << RS_RESPONSE_OPERATION_SHIFT |
         (uint64_t)payload_bytes << RS_RESPONSE_PAYLOAD_BYTES_SHIFT |
         (uint64_t)device->tag << RS_RESPONSE_TAG_SHIFT;
}

static inline rs_result rs_receive_status(rs_device *device, const rs_command *command) {
  rs_result result = rs_bus_await(device, RS_STATUS_RX_VALID);
  if (RS_RARELY(result)) return result;
  if (device->status & RS_STATUS_RX_EMPTY) return rs_bus_refuse(device);
  const int last = (device->status & RS_STATUS_RX_LAST) != 0;
  const uint32_t low = rs_bus_read(device, RS_REGISTER_RX_DATA);
  const uint64_t word = (uint64_t)rs_bus_read(device, RS_REGISTER_RX_DATA) << 32 | low;
  if (RS_RARELY(last) && (result = rs_bus_check(device)) != RS_OK) return result;

  const uint16_t due = command->response_bytes;
  const int good = word == rs_status_word(device, command, RS_WIRE_OK, due) && last == !due;
  return RS_RARELY(!good) ? rs_error_in(device, command, word, last) : RS_OK;
}

/* Takes the payload in runs: a field that has a buffer, or a gap. An engine only queues them. */
static inline rs_result rs_store_payload(rs_device *device, const rs_command *command) {
  const size_t whole = command->response_bytes, end = whole - RS_RESPONSE_MASK(command);
  const rs_field *field = command->response;
  const struct rs_target *target = device->targets, *const no_more = target + RS_MOST_OUTPUTS;

  /* A KEM's public key lies within its secret key. It is stored once, and copied from there. */
  device->nested = target[0].data && target[1].data && field[1].offset < field[0].size;

  for (size_t offset = 0; offset < end;) {
    uint8_t *data = NULL;
    size_t size;
    if (RS_RARELY(target == no_more)) {
      size = end - offset;
    } else if (RS_RARELY(!target->data || field->offset < offset)) {
      ++field, ++target;
      continue;
    } else if (RS_RARELY(field->offset > offset)) {
      size = field->offset - offset;
    } else {
      data = target++->data;
      size = field++->size;
    }
    offset += (size + RS_WORD_BYTES - 1) / RS_WORD_BYTES * RS_WORD_BYTES;
    if (device->engine) {
      const uint32_t action = data ? RS_DMA_STORE : RS_DMA_SKIP;
      device->engine->queue(device, data, size, action | (offset == whole ? RS_DMA_QUEUE_LAST : 0));
    } else {
      const rs_result result = rs_bus_receive(device, data, size, offset == whole);
      if (RS_RARELY(result)) return result;
    }
  }
  return RS_OK;
}

/* Takes the response of a command that has been ended, as it was planned. */
static inline rs_result rs_receive(rs_device *device, const rs_command *command,
                                   const rs_output *compared) {
  const struct rs_engine *engine = device->engine;
  rs_result result = RS_OK;
  if (engine) {
    device->running = command;
    engine->queue(device, NULL, 0, RS_DMA_STATUS);
  } else {
    result = rs_receive_status(device, command);
  }
  if (!RS_RARELY(result || compared)) result = rs_store_payload(device, command);
  if (RS_RARELY(result)) return result;

  if (!engine) {
    if (RS_RESPONSE_MASK(command)) return rs_complete(device, command, compared);
    return compared || device->nested ? rs_complete(device, command, compared) : RS_OK;
  }
  if (!RS_RARELY(device->deferred)) return engine->collect(device, compared);
  rs_bus_write(device, RS_REGISTER_IRQ_ENABLE, RS_STATUS_DMA_DONE | RS_TROUBLE);
  return RS_OK;
}

#endif
