/* SPDX-License-Identifier: Apache-2.0 */
#include "rs_bus.h"

#define TROUBLE (RS_STATUS_ERROR | RS_STATUS_ZEROIZED)

void rs_wipe(void *data, size_t size) {
  volatile uint8_t *byte = data;
  while (byte && size--) *byte++ = 0;
}

uint32_t rs_bus_read(const rs_device *device, uint32_t offset) {
  const rs_port *port = &device->port;
  return port->read ? port->read(port->user, offset) : port->base[offset / 4];
}

static void write_register(const rs_device *device, uint32_t offset, uint32_t value) {
  const rs_port *port = &device->port;
  if (port->write) {
    port->write(port->user, offset, value);
  } else {
    port->base[offset / 4] = value;
  }
}

rs_result rs_bus_reset(rs_device *device, rs_result cause) {
  write_register(device, RS_REGISTER_CONTROL, RS_CONTROL_ZEROIZE | RS_CONTROL_CLEAR);
  write_register(device, RS_REGISTER_IRQ_ENABLE, 0);
  device->open = NULL;
  device->unsent = 0;
  device->position = 0;
  return cause;
}

static rs_result judge(rs_device *device, uint32_t status) {
  if (status & RS_STATUS_ERROR) return rs_bus_reset(device, RS_ERROR_BUS);
  if (status & RS_STATUS_ZEROIZED) return rs_bus_reset(device, RS_ERROR_ZEROIZED);
  return RS_OK;
}

rs_result rs_bus_await(rs_device *device, uint32_t bits, uint32_t *status) {
  const rs_port *port = &device->port;
  uint32_t polls = port->timeout_polls ? port->timeout_polls : RS_DEFAULT_TIMEOUT_POLLS;
  int armed = 0;

  while (!((*status = rs_bus_read(device, RS_REGISTER_STATUS)) & (bits | TROUBLE))) {
    if (--polls == 0) return rs_bus_reset(device, RS_ERROR_TIMEOUT);
    if (port->wait) {
      /* Each time, since an interrupt handler silences the line by clearing this register. */
      write_register(device, RS_REGISTER_IRQ_ENABLE, bits | TROUBLE);
      armed = 1;
      port->wait(port->user);
    }
  }
  if (armed) write_register(device, RS_REGISTER_IRQ_ENABLE, 0);
  return judge(device, *status);
}

/* Writes the bytes gathered so far. TX_READY promises a whole word, so only its low half asks. */
static rs_result flush(rs_device *device, uint32_t offset, uint32_t more_bits) {
  if (device->position < 4) {
    uint32_t status;
    const rs_result result = rs_bus_await(device, RS_STATUS_TX_READY, &status);
    if (result != RS_OK) return result;
  }
  write_register(device, offset, device->unsent | more_bits);
  device->unsent = 0;
  return RS_OK;
}

rs_result rs_bus_send(rs_device *device, const uint8_t *data, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    const unsigned lane = device->position % 4u;
    device->unsent |= (uint32_t)data[i] << 8 * lane;
    if (lane == 3) {
      const rs_result result = flush(device, RS_REGISTER_TX_DATA, 0);
      if (result != RS_OK) return result;
    }
    device->position = (uint8_t)((device->position + 1u) % RS_WORD_BYTES);
  }
  return RS_OK;
}

rs_result rs_bus_pad(rs_device *device) {
  static const uint8_t zeros[RS_WORD_BYTES] = {0};
  return rs_bus_send(device, zeros, (RS_WORD_BYTES - device->position) % RS_WORD_BYTES);
}

rs_result rs_bus_end(rs_device *device) {
  const uint32_t bytes = device->position % 4u;
  const rs_result result = flush(device, RS_REGISTER_TX_END, bytes << RS_TX_END_BYTES_SHIFT);
  device->position = 0;
  return result;
}

rs_result rs_bus_receive(rs_device *device, uint8_t word[RS_WORD_BYTES], int *last) {
  uint32_t status;
  const rs_result result = rs_bus_await(device, RS_STATUS_RX_VALID, &status);
  if (result != RS_OK) return result;
  if (status & RS_STATUS_RX_EMPTY) return rs_bus_reset(device, RS_ERROR_PROTOCOL);

  for (unsigned half = 0; half < 2; ++half) {
    const uint32_t value = rs_bus_read(device, RS_REGISTER_RX_DATA);
    for (unsigned lane = 0; lane < 4; ++lane) word[4 * half + lane] = (uint8_t)(value >> 8 * lane);
  }
  *last = (status & RS_STATUS_RX_LAST) != 0;
  /* Reads after zeroize give zeros. The next poll would show that, but the last word has none. */
  return *last ? judge(device, rs_bus_read(device, RS_REGISTER_STATUS)) : RS_OK;
}
