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

static size_t mask_size(const rs_field *field) {
  size_t size = 0;
  for (unsigned i = 0; i < RS_MOST_RUNS; ++i) size += field->secret[i].size;
  return size;
}

/* Where an input's share lies in device->drawn, with its mask behind it. The last input comes
 * first. Only that one can be randomness that the driver drew, or the zeros of deterministic
 * signing; so those are overwritten where they lie, and by no other input's share. */
static uint8_t *share_of(rs_device *device, const rs_command *command, unsigned input) {
  uint8_t *share = device->drawn;
  while (++input < RS_MOST_INPUTS) share += 2 * mask_size(&command->request[input]);
  return share;
}

/* In pieces, since a source that was written for other cores may refuse more at a time. */
static rs_result draw_mask(const rs_port *port, uint8_t *mask, size_t size) {
  for (size_t at = 0; at < size; at += RS_MOST_RANDOMNESS) {
    const size_t part = size - at < RS_MOST_RANDOMNESS ? size - at : RS_MOST_RANDOMNESS;
    if (!port->entropy || port->entropy(port->user, mask + at, part)) return RS_ERROR_ENTROPY;
  }
  return RS_OK;
}

rs_result rs_split(rs_device *device, const rs_command *command,
                   const uint8_t *const data[RS_MOST_INPUTS]) {
  for (unsigned input = RS_MOST_INPUTS; input--;) {
    const rs_field *const field = &command->request[input];
    const size_t size = mask_size(field);
    if (!size) continue;
    uint8_t *share = share_of(device, command, input);
    device->drawn_size = (size_t)(share - device->drawn) + 2 * size;
    const rs_result result = draw_mask(&device->port, share + size, size);
    if (result != RS_OK) return result;
    for (const rs_run *run = field->secret; run < field->secret + RS_MOST_RUNS; ++run) {
      const uint8_t *const secret = data[input] + run->offset;
      for (size_t i = 0; i < run->size; ++i, ++share) *share = secret[i] ^ share[size];
    }
  }
  return RS_OK;
}

/* Each piece is a transfer of its own, so an engine never buffers a share beside its mask. */
rs_result rs_send_shared(rs_device *device, const rs_command *command, unsigned input,
                         const uint8_t *data, rs_sender send) {
  const rs_field *const field = &command->request[input];
  const uint8_t *share = share_of(device, command, input);
  rs_result result = RS_OK;
  size_t at = 0;
  for (const rs_run *run = field->secret; run < field->secret + RS_MOST_RUNS; ++run) {
    if (!run->size) break;
    if (result == RS_OK && run->offset > at) result = send(device, data + at, run->offset - at);
    if (result == RS_OK) result = send(device, share, run->size);
    share += run->size;
    at = (size_t)run->offset + run->size;
  }
  if (result == RS_OK && field->size > at) result = send(device, data + at, field->size - at);
  return result == RS_OK && at ? send(device, share, mask_size(field)) : result;
}

int rs_is_share(const rs_command *command, size_t offset, size_t *size) {
  const rs_field *const field = &command->response[RS_LAST_OUTPUT(command)];
  for (const rs_run *run = field->secret; run < field->secret + RS_MOST_RUNS; ++run) {
    const size_t start = (size_t)field->offset + run->offset, end = start + run->size;
    if (!run->size || offset >= end) continue;
    const size_t most = (offset < start ? start : end) - offset;
    if (*size > most) *size = most;
    return offset >= start;
  }
  return 0;
}

rs_result rs_unmask(rs_device *device, uint8_t *share, size_t size, int last) {
  uint8_t mask[4 * RS_WORD_BYTES];
  rs_result result = RS_OK;
  for (size_t at = 0; result == RS_OK && at < size; at += sizeof mask) {
    const size_t part = size - at < sizeof mask ? size - at : sizeof mask;
    result = rs_bus_receive(device, mask, part, last && at + part == size);
    for (size_t i = 0; result == RS_OK && share && i < part; ++i) share[at + i] ^= mask[i];
  }
  rs_wipe(mask, sizeof mask);
  return result;
}

rs_result rs_unmask_target(rs_device *device, const rs_command *command) {
  const rs_run *run = command->response[RS_LAST_OUTPUT(command)].secret;
  uint8_t *const data = device->targets[RS_LAST_OUTPUT(command)].data;
  rs_result result = RS_OK;
  for (size_t left = command->response_mask; result == RS_OK && left; ++run) {
    left -= run->size;
    result = rs_unmask(device, data ? data + run->offset : NULL, run->size, !left);
  }
  return result;
}
