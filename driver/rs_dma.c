/* SPDX-License-Identifier: Apache-2.0
 *
 * The driver's side of the DMA engine. No command takes more than 10 of the queue's 14 places:
 * three fields, a context and a message; the status word; two fields and a gap after each. On a
 * masked core signing takes 12, with its key in six pieces and its randomness in two.
 */
#include "rs_dma.h"

#include "rs_response.h"

/* Without hooks, only this keeps the compiler from moving a buffer's accesses past a transfer. */
#ifdef __GNUC__
#define COMPILER_BARRIER() __asm__ __volatile__("" ::: "memory")
#else
#define COMPILER_BARRIER() ((void)0)
#endif

/* For bursts to end after a reset. timeout_polls may be small, if it counts sleeps. */
#define LEAST_POLLS UINT32_C(100000)

static void clean(const rs_device *device, const void *data, size_t size) {
  if (device->memory.clean) device->memory.clean(device->port.user, data, size);
  COMPILER_BARRIER();
}

/* An output is cleaned as an input is, or a dirty cache line could later overwrite what the engine
 * has stored. */
RS_USUAL static void queue(const rs_device *device, const uint8_t *data, size_t size,
                           uint32_t action) {
  if (data && size) {
    const rs_memory *memory = &device->memory;
    clean(device, data, size);
    const uint64_t address =
        RS_RARELY(memory->address) ? memory->address(device->port.user, data) : (uintptr_t)data;
    const uint32_t high = (uint32_t)(address >> 32);
    rs_bus_write(device, RS_REGISTER_DMA_ADDRESS, (uint32_t)address);
    if (RS_RARELY(high)) rs_bus_write(device, RS_REGISTER_DMA_ADDRESS_HIGH, high);
  }
  rs_bus_write(device, RS_REGISTER_DMA_QUEUE, action | (uint32_t)size);
}

/* The zeros must reach memory too, not only the cache. */
RS_RARE static void wipe_targets(const rs_device *device) {
  for (const struct rs_target *t = device->targets; t < device->targets + RS_MOST_OUTPUTS; ++t) {
    if (!t->data) continue;
    rs_wipe(t->data, t->size);
    clean(device, t->data, t->size);
  }
}

static void abandon(rs_device *device) {
  uint32_t polls = device->port.timeout_polls;
  if (polls < LEAST_POLLS) polls = LEAST_POLLS;
  while (!(rs_bus_read(device, RS_REGISTER_STATUS) & RS_STATUS_DMA_DONE) && --polls) continue;
  COMPILER_BARRIER();
  if (device->running) wipe_targets(device);
  if (device->drawn_size) rs_wipe_drawn(device);
  device->running = NULL;
}

RS_USUAL static rs_result collect(rs_device *device, const rs_output *compared) {
  const rs_command *command = device->running;
  const uint64_t good = rs_status_word(device, command, RS_WIRE_OK, command->response_bytes);
  const int is_complete = !compared && !device->nested;
  const unsigned stored = compared ? 0 : is_complete && device->targets[1].data ? 2 : 1;
  rs_result result = rs_bus_await(device, RS_STATUS_DMA_DONE);
  if (RS_RARELY(result)) return result;
  COMPILER_BARRIER();

  const int last = (device->status & RS_STATUS_DMA_LAST) != 0;
  const uint32_t low = rs_bus_read(device, RS_REGISTER_DMA_STATUS_LOW);
  const uint64_t word = (uint64_t)rs_bus_read(device, RS_REGISTER_DMA_STATUS_HIGH) << 32 | low;
  if (RS_RARELY(word != good || last != !command->response_bytes)) {
    result = rs_error_in(device, command, word, last);
    wipe_targets(device);
  }
  device->running = NULL;
  if (RS_RARELY(result)) return result;

  void (*const invalidate)(void *, void *, size_t) = device->memory.invalidate;
  for (unsigned i = 0; invalidate && i < stored; ++i) {
    uint8_t *const data = device->targets[i].data;
    if (data) invalidate(device->port.user, data, command->response[i].size);
  }
  if (RS_RESPONSE_MASK(command)) {
    /* Memory has one share of the secret by now. */
    result = rs_complete(device, command, compared);
    if (result != RS_OK) wipe_targets(device);
    return result;
  }
  return RS_RARELY(!is_complete) ? rs_complete(device, command, compared) : RS_OK;
}

rs_result rs_init_dma(rs_device *device, const rs_port *port, const rs_memory *memory) {
  static const struct rs_engine engine = {queue, collect, abandon};
  const rs_result result = rs_init(device, port);
  if (result == RS_OK && device->status & RS_STATUS_DMA_DONE) {
    device->engine = &engine;
    if (memory) device->memory = *memory;
  }
  return result;
}

int rs_poll_dma(const rs_device *device) {
  return !device || !device->running ||
         (rs_bus_read(device, RS_REGISTER_STATUS) & (RS_STATUS_DMA_DONE | RS_TROUBLE)) != 0;
}

rs_result rs_finish_dma(rs_device *device) {
  if (!device) return RS_ERROR_ARGUMENT;
  if (!device->running) return RS_ERROR_STATE;
  rs_bus_write(device, RS_REGISTER_IRQ_ENABLE, 0);
  const int compares = device->running->operation == RS_OP_VERIFY;
  const rs_result result = collect(device, compares ? rs_no_outputs : NULL);
  if (device->drawn_size) rs_wipe_drawn(device);
  return result;
}

/* Makes the next rs_execute return once its transfers are queued. */
static rs_device *deferring(rs_device *device) {
  if (device) device->deferred = 1;
  return device;
}

rs_result rs_start_keygen(rs_device *device, unsigned set, const uint8_t *seed, size_t seed_size,
                          uint8_t *public_key, size_t public_size, uint8_t *secret_key,
                          size_t secret_size) {
  return rs_keygen(deferring(device), set, seed, seed_size, public_key, public_size, secret_key,
                   secret_size);
}

rs_result rs_start_encaps(rs_device *device, unsigned set, rs_key key, uint8_t *ciphertext,
                          size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size) {
  return rs_encaps(deferring(device), set, key, ciphertext, ciphertext_size, shared_secret,
                   shared_size);
}

rs_result rs_start_decaps(rs_device *device, unsigned set, rs_key key, const uint8_t *ciphertext,
                          size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size) {
  return rs_decaps(deferring(device), set, key, ciphertext, ciphertext_size, shared_secret,
                   shared_size);
}

rs_result rs_start_sign(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                        const uint8_t *message, size_t message_size, uint8_t *signature,
                        size_t signature_size) {
  return rs_sign(deferring(device), set, key, how, message, message_size, signature,
                 signature_size);
}

rs_result rs_start_verify(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                          const uint8_t *message, size_t message_size, const uint8_t *signature,
                          size_t signature_size) {
  return rs_verify(deferring(device), set, key, how, message, message_size, signature,
                   signature_size);
}
