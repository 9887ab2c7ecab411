/* SPDX-License-Identifier: Apache-2.0 */
#include "rs_bus.h"

/* Four aligned bytes move as one, where the compiler can be told that they have another type. */
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
typedef uint32_t __attribute__((may_alias)) four_bytes;
#define IS_ALIGNED(pointer) __builtin_expect((uintptr_t)(pointer) % 4 == 0, 1)
#else
typedef uint32_t four_bytes;
#define IS_ALIGNED(pointer) 0
#endif
#define HALF_AT(pointer, half) (((four_bytes *)(uintptr_t)(pointer))[half])

static uint32_t load(const uint8_t *from) {
  return from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
}

static void store(uint8_t *to, uint32_t value) {
  to[0] = (uint8_t)value;
  to[1] = (uint8_t)(value >> 8);
  to[2] = (uint8_t)(value >> 16);
  to[3] = (uint8_t)(value >> 24);
}

uint64_t rs_word_at(const uint8_t bytes[RS_WORD_BYTES]) {
  uint64_t word = 0;
  for (unsigned i = RS_WORD_BYTES; i--;) word = word << 8 | bytes[i];
  return word;
}

/* volatile, or the compiler makes each loop a memcpy, which in firmware often moves bytes. */
void rs_copy(uint8_t *to, const uint8_t *from, size_t size) {
  const uint8_t *const end = from + size;
  if (IS_ALIGNED((uintptr_t)to | (uintptr_t)from | size)) {
    for (; from != end; to += 4, from += 4) *(volatile four_bytes *)(void *)to = HALF_AT(from, 0);
  }
  while (from != end) *(volatile uint8_t *)to++ = *from++;
}

void rs_wipe(void *data, size_t size) {
  volatile uint8_t *byte = data;
  while (byte && size--) *byte++ = 0;
}

uint32_t rs_bus_read(const rs_device *device, uint32_t offset) {
  const rs_port *port = &device->port;
  return port->read ? port->read(port->user, offset) : port->base[offset / 4];
}

void rs_bus_write(const rs_device *device, uint32_t offset, uint32_t value) {
  const rs_port *port = &device->port;
  if (port->write) {
    port->write(port->user, offset, value);
  } else {
    port->base[offset / 4] = value;
  }
}

rs_result rs_bus_reset(rs_device *device, rs_result cause) {
  rs_bus_write(device, RS_REGISTER_CONTROL, RS_CONTROL_ZEROIZE | RS_CONTROL_CLEAR);
  rs_bus_write(device, RS_REGISTER_IRQ_ENABLE, 0);
  device->open = NULL;
  device->unsent = 0;
  device->position = 0;
  if (device->engine) device->engine->abandon(device);
  return cause;
}

static rs_result judge(rs_device *device, uint32_t status) {
  if (!(status & RS_TROUBLE)) return RS_OK;
  device->status = status;
  return rs_bus_reset(device, status & (RS_STATUS_ERROR | RS_STATUS_DMA_ERROR) ? RS_ERROR_BUS
                              : status & RS_STATUS_ZEROIZED                    ? RS_ERROR_ZEROIZED
                                                                               : RS_ERROR_PROTOCOL);
}

rs_result rs_bus_await(rs_device *device, uint32_t bits) {
  const rs_port *port = &device->port;
  uint32_t polls = port->timeout_polls, status;
  int armed = 0;

  while (!((status = rs_bus_read(device, RS_REGISTER_STATUS)) & (bits | RS_TROUBLE))) {
    if (--polls == 0) return rs_bus_reset(device, RS_ERROR_TIMEOUT);
    if (port->wait) {
      /* Each time, since an interrupt handler silences the line by clearing this register. */
      rs_bus_write(device, RS_REGISTER_IRQ_ENABLE, bits | RS_TROUBLE);
      armed = 1;
      port->wait(port->user);
    }
  }
  if (armed) rs_bus_write(device, RS_REGISTER_IRQ_ENABLE, 0);
  device->status = status;
  return judge(device, status);
}

/* ---- The two loops that set a CPU's speed. They move whole words through mapped registers until
 * STATUS shows anything unusual, which they leave to the general code. Each returns where it is. */

static const uint8_t *send_mapped(volatile uint32_t *base, const uint8_t *data, size_t size) {
  const uint8_t *const end = data + (size - size % RS_WORD_BYTES);
  const uint32_t watched = RS_STATUS_TX_READY | RS_TROUBLE;
  for (; data != end; data += RS_WORD_BYTES) {
    const uint32_t status = base[RS_REGISTER_STATUS / 4];
    const uint32_t low = IS_ALIGNED(data) ? HALF_AT(data, 0) : load(data);
    const uint32_t high = IS_ALIGNED(data) ? HALF_AT(data, 1) : load(data + 4);
    if ((status & watched) != RS_STATUS_TX_READY) break;
    base[RS_REGISTER_TX_DATA / 4] = low;
    base[RS_REGISTER_TX_DATA / 4] = high;
  }
  return data;
}

static uint8_t *receive_mapped(volatile uint32_t *base, uint8_t *data, const uint8_t *end) {
  const uint32_t watched = RS_STATUS_RX_VALID | RS_STATUS_RX_LAST | RS_STATUS_RX_EMPTY | RS_TROUBLE;
  for (; data != end; data += RS_WORD_BYTES) {
    if ((base[RS_REGISTER_STATUS / 4] & watched) != RS_STATUS_RX_VALID) break;
    const uint32_t low = base[RS_REGISTER_RX_DATA / 4];
    const uint32_t high = base[RS_REGISTER_RX_DATA / 4];
    if (IS_ALIGNED(data)) {
      HALF_AT(data, 0) = low;
      HALF_AT(data, 1) = high;
    } else {
      store(data, low);
      store(data + 4, high);
    }
  }
  return data;
}

/* Writes the bytes gathered so far. TX_READY promises a whole word, so only its low half asks. */
static rs_result flush(rs_device *device, uint32_t offset, uint32_t more_bits) {
  const rs_result result = device->position < 4 ? rs_bus_await(device, RS_STATUS_TX_READY) : RS_OK;
  if (result == RS_OK) rs_bus_write(device, offset, device->unsent | more_bits);
  device->unsent = 0;
  return result;
}

rs_result rs_bus_send(rs_device *device, const uint8_t *data, size_t size) {
  while (size) {
    if (device->position == 0 && !device->port.read) {
      const uint8_t *const rest = send_mapped(device->port.base, data, size);
      size -= (size_t)(rest - data);
      data = rest;
      if (!size) break;
    }
    const unsigned lane = device->position % 4u, bytes = lane == 0 && size >= 4 ? 4 : 1;
    device->unsent |= bytes == 4 ? load(data) : (uint32_t)*data << 8 * lane;
    if (lane + bytes == 4) {
      const rs_result result = flush(device, RS_REGISTER_TX_DATA, 0);
      if (result != RS_OK) return result;
    }
    device->position = (uint8_t)((device->position + bytes) % RS_WORD_BYTES);
    data += bytes;
    size -= bytes;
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

rs_result rs_bus_receive(rs_device *device, uint8_t *data, size_t size) {
  uint8_t *const final = data + size - RS_WORD_BYTES;
  for (; data <= final; data += RS_WORD_BYTES) {
    if (!device->port.read) data = receive_mapped(device->port.base, data, final);
    const rs_result result = rs_bus_await(device, RS_STATUS_RX_VALID);
    if (result != RS_OK) return result;
    if (device->status & (RS_STATUS_RX_EMPTY | (data == final ? 0 : RS_STATUS_RX_LAST))) {
      return rs_bus_reset(device, RS_ERROR_PROTOCOL);
    }
    for (unsigned at = 0; at < RS_WORD_BYTES; at += 4) {
      store(data + at, rs_bus_read(device, RS_REGISTER_RX_DATA));
    }
  }
  /* Reads after zeroize give zeros. The next poll would show that, but the last word has none. */
  return judge(device, rs_bus_read(device, RS_REGISTER_STATUS));
}
