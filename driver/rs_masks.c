/* SPDX-License-Identifier: Apache-2.0
 *
 * Only for a masked core: seeding its generator, and splitting and joining the secrets on the bus.
 * No branch or address depends on a secret or on a mask.
 */
#include "rs_response.h"

rs_result rs_reseed(rs_device *device) {
  const rs_request request = {.set = RS_PARAMETER_SET, .operation = RS_OP_RESEED};
  const rs_result result = rs_execute(device, &request, NULL, 0, rs_no_outputs);
  if (result == RS_OK) device->seeded = 1;
  return result;
}

rs_result rs_seed_for(rs_device *device, const rs_request *request) {
  if (device->seeded) return RS_OK;
  const rs_command *const command = rs_find_command(request);
  if (!command || !command->needs_masks) return RS_OK;
  const uint8_t deferred = device->deferred;
  device->deferred = 0;
  const rs_result result = rs_reseed(device);
  device->deferred = deferred;
  return result;
}

static size_t mask_size(const rs_command *command) {
  size_t size = 0;
  for (unsigned i = 0; i < RS_MOST_RUNS; ++i) size += command->secret[i].size;
  return size;
}

/* In pieces, since a source that was written for other cores may refuse more at a time. */
static rs_result draw_mask(const rs_port *port, uint8_t *mask, size_t size) {
  for (size_t at = 0; at < size; at += RS_MOST_RANDOMNESS) {
    const size_t part = size - at < RS_MOST_RANDOMNESS ? size - at : RS_MOST_RANDOMNESS;
    if (!port->entropy || port->entropy(port->user, mask + at, part)) return RS_ERROR_ENTROPY;
  }
  return RS_OK;
}

/* The share comes first, so randomness that the driver drew is overwritten where it lies. */
rs_result rs_split(rs_device *device, const rs_command *command, const uint8_t *field) {
  const size_t size = mask_size(command);
  uint8_t *share = device->drawn;
  device->drawn_size = 2 * size;
  const rs_result result = draw_mask(&device->port, share + size, size);
  if (result != RS_OK) return result;
  for (const rs_run *run = command->secret; run < command->secret + RS_MOST_RUNS; ++run) {
    for (size_t i = 0; i < run->size; ++i, ++share) *share = field[run->offset + i] ^ share[size];
  }
  return RS_OK;
}

/* Each piece is a transfer of its own, so an engine never buffers a share beside its mask. */
rs_result rs_send_shared(rs_device *device, const rs_command *command, const uint8_t *field,
                         size_t size, rs_sender send) {
  const uint8_t *share = device->drawn;
  rs_result result = RS_OK;
  size_t at = 0;
  for (const rs_run *run = command->secret; run < command->secret + RS_MOST_RUNS; ++run) {
    if (!run->size) break;
    if (result == RS_OK && run->offset > at) result = send(device, field + at, run->offset - at);
    if (result == RS_OK) result = send(device, share, run->size);
    share += run->size;
    at = (size_t)run->offset + run->size;
  }
  if (result == RS_OK && size > at) result = send(device, field + at, size - at);
  return result == RS_OK ? send(device, share, mask_size(command)) : result;
}

rs_result rs_unmask(rs_device *device, const rs_command *command, uint8_t *share) {
  uint8_t mask[RS_MOST_RESPONSE_MASK];
  const rs_result result = rs_bus_receive(device, mask, command->response_mask, 1);
  for (size_t i = 0; result == RS_OK && share && i < command->response_mask; ++i) {
    share[i] ^= mask[i];
  }
  rs_wipe(mask, sizeof mask);
  return result;
}
