/* SPDX-License-Identifier: Apache-2.0
 *
 * Opening and wiping a device.
 */
#include "rs_bus.h"

#define IDENTITY_OF(words, field) \
  ((words)[RS_IDENTITY_##field##_WORD] >> RS_IDENTITY_##field##_SHIFT & RS_IDENTITY_##field##_MASK)

static rs_result check_identity(rs_device *device) {
  uint8_t bytes[RS_IDENTITY_WORDS * RS_WORD_BYTES];
  const rs_request request = {.operation = RS_OP_IDENTIFY};
  const rs_output outputs[RS_MOST_OUTPUTS] = {{RS_FIELD_IDENTITY, bytes, sizeof bytes, NULL}};
  const rs_result result = rs_execute(device, &request, NULL, 0, outputs);
  if (result != RS_OK) return result;

  uint64_t words[RS_IDENTITY_WORDS] = {0};
  for (unsigned i = sizeof bytes; i--;) {
    words[i / RS_WORD_BYTES] = words[i / RS_WORD_BYTES] << 8 | bytes[i];
  }
  const int same = IDENTITY_OF(words, VERSION) == RS_PROTOCOL_VERSION &&
                   IDENTITY_OF(words, SLOTS) == RS_SLOTS &&
                   IDENTITY_OF(words, KEY_SOURCES) == RS_BUILT_KEY_SOURCES &&
                   IDENTITY_OF(words, OPERATIONS) == RS_BUILT_OPERATIONS &&
                   IDENTITY_OF(words, PARAMETER_SETS) == RS_BUILT_PARAMETER_SETS;
  return same ? RS_OK : RS_ERROR_WRONG_CORE;
}

rs_result rs_init(rs_device *device, const rs_port *port) {
  if (!device) return RS_ERROR_ARGUMENT;
  rs_port given = {NULL, NULL, NULL, NULL, NULL, NULL, 0};
  if (port) given = *port;
  rs_wipe(device, sizeof *device);
  if (given.read ? !given.write : !given.base || given.write) return RS_ERROR_ARGUMENT;
  if (!given.timeout_polls) given.timeout_polls = RS_DEFAULT_TIMEOUT_POLLS;
  device->port = given;

  /* Nothing is written to an address that may be some other peripheral's. */
  rs_result result = rs_bus_read(device, RS_REGISTER_ID) == RS_ID ? RS_OK : RS_ERROR_WRONG_CORE;
  if (result == RS_OK) result = rs_zeroize(device);
  if (result == RS_OK) result = check_identity(device);
  if (result != RS_OK) rs_wipe(device, sizeof *device);
  return result;
}

rs_result rs_zeroize(rs_device *device) {
  if (!device) return RS_ERROR_ARGUMENT;
  if (!device->port.base && !device->port.read) return RS_ERROR_STATE;
  rs_bus_reset(device, RS_OK);
  return rs_bus_await(device, RS_STATUS_IDLE);
}

const char *rs_result_name(rs_result result) {
#define AS_CASE(name) case name: return #name;
  switch (result) {
    AS_CASE(RS_OK)
    RS_DRIVER_ERRORS(AS_CASE)
    RS_CORE_ERRORS(AS_CASE)
  }
  return "unknown";
}
