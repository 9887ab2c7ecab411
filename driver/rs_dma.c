/* SPDX-License-Identifier: Apache-2.0
 *
 * Turns a command's buffers into transfers. The longest command takes 11 of the queue's 14 places:
 * three fields, a context and a message; the status word; two fields and the gaps around them.
 */
#include "rs_dma.h"

#include "rs_bus.h"

/* Without hooks, only this keeps the compiler from moving a buffer's accesses past a transfer. */
#ifdef __GNUC__
#define COMPILER_BARRIER() __asm__ __volatile__("" ::: "memory")
#else
#define COMPILER_BARRIER() ((void)0)
#endif

#define END_OF(device) ((device)->targets + RS_MOST_OUTPUTS)

static void clean(const rs_device *device, const void *data, size_t size) {
  if (device->memory.clean && size) device->memory.clean(device->port.user, data, size);
  COMPILER_BARRIER();
}

/* `data` is NULL for an action that has no buffer. An output is cleaned as an input is, or a dirty
 * cache line could later overwrite what the engine has stored. */
static void queue(const rs_device *device, const uint8_t *data, size_t size, uint32_t action) {
  if (data && size) {
    const rs_memory *memory = &device->memory;
    clean(device, data, size);
    const uint64_t address =
        memory->address ? memory->address(device->port.user, data) : (uintptr_t)data;
    rs_bus_write(device, RS_REGISTER_DMA_ADDRESS, (uint32_t)address);
    const uint32_t high = (uint32_t)(address >> 32);
    if (high) rs_bus_write(device, RS_REGISTER_DMA_ADDRESS_HIGH, high);
  }
  rs_bus_write(device, RS_REGISTER_DMA_QUEUE, action | (uint32_t)size);
}

static void queue_input(rs_device *device, const uint8_t *data, size_t size) {
  queue(device, data, size, RS_DMA_SEND);
}

/* Keeps the outputs in the payload's order. Of two that start together, the longer is first. */
static void note_targets(rs_device *device, const rs_command *command, const rs_output *outputs) {
  struct rs_target *const first = device->targets, *next = first;
  for (const rs_output *out = outputs; out < outputs + RS_MOST_OUTPUTS; ++out) {
    const rs_field *field = rs_find_field(command, out->name);
    if (!field) continue;
    struct rs_target *place = next++;
    if (place != first && (field->offset < first->offset ||
                           (field->offset == first->offset && field->size > first->bytes))) {
      *place = *first;
      place = first;
    }
    *place = (struct rs_target){out->data, out->size, field->offset, field->size};
  }
}

/* A KEM's public key lies within its secret key. It is stored once, and copied from there. */
static int is_nested(const rs_device *device) {
  const struct rs_target *first = device->targets;
  return first[1].data && first[1].offset < first->offset + first->bytes;
}

/* The payload of verify stays in the core, for the driver to compare with the signature. */
static void queue_response(rs_device *device, const rs_command *command, const rs_output *outputs) {
  const size_t end = command->operation == RS_OP_VERIFY ? 0 : command->response_bytes;
  size_t offset = 0;
  device->running = command;
  note_targets(device, command, outputs);
  queue(device, NULL, 0, RS_DMA_STATUS);
  for (const struct rs_target *t = device->targets; offset < end && t < END_OF(device); ++t) {
    if (!t->data || t->offset < offset) break;
    if (t->offset > offset) queue(device, NULL, t->offset - offset, RS_DMA_SKIP);
    offset = (t->offset + t->bytes + RS_WORD_BYTES - 1) / RS_WORD_BYTES * RS_WORD_BYTES;
    queue(device, t->data, t->bytes, RS_DMA_STORE | (offset == end ? RS_DMA_QUEUE_LAST : 0));
  }
  if (offset < end) queue(device, NULL, end - offset, RS_DMA_SKIP | RS_DMA_QUEUE_LAST);
}

/* Gives the buffers back to the caller. Zeros must reach memory too, not only the cache. */
static void release(rs_device *device, int failed) {
  for (struct rs_target *t = device->targets; t < END_OF(device); ++t) {
    if (failed && t->data) {
      rs_wipe(t->data, t->size);
      clean(device, t->data, t->size);
    }
    t->data = NULL;
  }
  rs_wipe_drawn(device);
  device->running = NULL;
}

static void abandon(rs_device *device) {
  uint32_t polls = device->port.timeout_polls;
  while (!(rs_bus_read(device, RS_REGISTER_STATUS) & RS_STATUS_DMA_DONE) && --polls) continue;
  COMPILER_BARRIER();
  release(device, 1);
}

static rs_result collect(rs_device *device) {
  const rs_command *command = device->running;
  const struct rs_target *const first = device->targets;
  rs_result result = rs_bus_await(device, RS_STATUS_DMA_DONE);
  if (result != RS_OK) return result;

  const int last = (device->status & RS_STATUS_DMA_LAST) != 0;
  const uint32_t low = rs_bus_read(device, RS_REGISTER_DMA_STATUS_LOW);
  const uint64_t high = rs_bus_read(device, RS_REGISTER_DMA_STATUS_HIGH);
  /* After zeroize those two read as zeros, which only another look at STATUS shows. */
  result = rs_bus_await(device, RS_STATUS_DMA_DONE);
  if (result == RS_OK) result = rs_check_status(device, command, high << 32 | low, last);

  if (result == RS_OK && command->operation == RS_OP_VERIFY) {
    result = rs_receive_payload(device, command, NULL);
  }
  for (const struct rs_target *t = first; result == RS_OK && t < END_OF(device) && t->data; ++t) {
    COMPILER_BARRIER();
    if (t != first && is_nested(device)) {
      rs_copy(t->data, first->data + (t->offset - first->offset), t->bytes);
    } else if (device->memory.invalidate) {
      device->memory.invalidate(device->port.user, t->data, t->bytes);
    }
  }
  release(device, result != RS_OK);
  return result;
}

static rs_result receive(rs_device *device, const rs_command *command, const rs_output *outputs) {
  queue_response(device, command, outputs);
  return collect(device);
}

static void launch(rs_device *device, const uint8_t *message, size_t size,
                   const rs_output *outputs) {
  queue(device, message, size, RS_DMA_SEND | RS_DMA_QUEUE_LAST);
  queue_response(device, device->open, outputs);
  device->open = NULL;
  rs_bus_write(device, RS_REGISTER_IRQ_ENABLE, RS_STATUS_DMA_DONE | RS_TROUBLE);
}

rs_result rs_init_dma(rs_device *device, const rs_port *port, const rs_memory *memory) {
  static const struct rs_engine engine = {queue_input, launch, receive, abandon};
  const rs_result result = rs_init(device, port);
  if (result == RS_OK && rs_bus_read(device, RS_REGISTER_STATUS) & RS_STATUS_DMA_DONE) {
    device->engine = &engine;
    if (memory) device->memory = *memory;
  }
  return result;
}

int rs_dma_poll(const rs_device *device) {
  return !device || !device->running ||
         (rs_bus_read(device, RS_REGISTER_STATUS) & (RS_STATUS_DMA_DONE | RS_TROUBLE)) != 0;
}

rs_result rs_dma_finish(rs_device *device) {
  if (!device) return RS_ERROR_ARGUMENT;
  if (!device->running) return RS_ERROR_STATE;
  rs_bus_write(device, RS_REGISTER_IRQ_ENABLE, 0);
  return collect(device);
}

/* Makes the next rs_execute return once its transfers are queued. */
static rs_device *deferring(rs_device *device) {
  if (device) device->deferred = 1;
  return device;
}

rs_result rs_keygen_start(rs_device *device, unsigned set, const uint8_t *seed, size_t seed_size,
                          uint8_t *public_key, size_t public_size, uint8_t *secret_key,
                          size_t secret_size) {
  return rs_keygen(deferring(device), set, seed, seed_size, public_key, public_size, secret_key,
                   secret_size);
}

rs_result rs_encaps_start(rs_device *device, unsigned set, rs_key key, uint8_t *ciphertext,
                          size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size) {
  return rs_encaps(deferring(device), set, key, ciphertext, ciphertext_size, shared_secret,
                   shared_size);
}

rs_result rs_decaps_start(rs_device *device, unsigned set, rs_key key, const uint8_t *ciphertext,
                          size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size) {
  return rs_decaps(deferring(device), set, key, ciphertext, ciphertext_size, shared_secret,
                   shared_size);
}

rs_result rs_sign_start(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                        const uint8_t *message, size_t message_size, uint8_t *signature,
                        size_t signature_size) {
  return rs_sign(deferring(device), set, key, how, message, message_size, signature,
                 signature_size);
}

rs_result rs_verify_start(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                          const uint8_t *message, size_t message_size, const uint8_t *signature,
                          size_t signature_size) {
  return rs_verify(deferring(device), set, key, how, message, message_size, signature,
                   signature_size);
}
