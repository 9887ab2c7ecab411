/* SPDX-License-Identifier: Apache-2.0 */
#include "rs_bus.h"

/* Four aligned bytes move as one, where the compiler can be told that they have another type. */
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
typedef uint32_t __attribute__((may_alias)) four_bytes;
#define IS_ALIGNED(pointer) !RS_RARELY((uintptr_t)(pointer) % 4)
#else
typedef uint32_t four_bytes;
#define IS_ALIGNED(pointer) 0
#endif
/* volatile, or the compiler may fold an access into the bytewise one beside it, or a loop of them
 * into a memcpy, which in firmware often moves bytes. */
#define HALF_AT(pointer, half) (((volatile four_bytes *)(uintptr_t)(pointer))[half])

static uint32_t load(const uint8_t *from) {
  return from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
}

static void store(uint8_t *to, uint32_t value) {
  to[0] = (uint8_t)value;
  to[1] = (uint8_t)(value >> 8);
  to[2] = (uint8_t)(value >> 16);
  to[3] = (uint8_t)(value >> 24);
}

void rs_copy(uint8_t *to, const uint8_t *from, size_t size) {
  const uint8_t *const end = from + size;
  if (IS_ALIGNED((uintptr_t)to | (uintptr_t)from | size)) {
    for (; from != end; to += 4, from += 4) HALF_AT(to, 0) = HALF_AT(from, 0);
  }
  while (from != end) *to++ = *from++;
}

void rs_wipe(void *data, size_t size) {
  if (!data) return;
  volatile uint8_t *byte = data, *const end = byte + size;
  if (IS_ALIGNED((uintptr_t)data | size)) {
    for (; byte != end; byte += 4) HALF_AT(byte, 0) = 0;
  }
  while (byte != end) *byte++ = 0;
}

uint32_t rs_bus_read(const rs_device *device, uint32_t offset) {
  const rs_port *port = &device->port;
  return RS_RARELY(port->read) ? port->read(port->user, offset) : port->base[offset / 4];
}

void rs_bus_write(const rs_device *device, uint32_t offset, uint32_t value) {
  const rs_port *port = &device->port;
  if (RS_RARELY(port->write)) {
    port->write(port->user, offset, value);
  } else {
    port->base[offset / 4] = value;
  }
}

rs_result rs_bus_reset(rs_device *device, rs_result cause) {
  rs_bus_write(device, RS_REGISTER_CONTROL, RS_CONTROL_ZEROIZE | RS_CONTROL_CLEAR);
  rs_bus_write(device, RS_REGISTER_IRQ_ENABLE, 0);
  device->open = NULL;
  device->status &= ~RS_STATUS_DMA_DONE;
  device->unsent = 0;
  device->position = 0;
#if RS_MASKED
  device->seeded = 0;
#endif
  if (device->engine) device->engine->abandon(device);
  return cause;
}

RS_RARE static rs_result give_up(rs_device *device, uint32_t status) {
  device->status = status;
  return rs_bus_reset(device, status & (RS_STATUS_ERROR | RS_STATUS_DMA_ERROR) ? RS_ERROR_BUS
                              : status & RS_STATUS_ZEROIZED                    ? RS_ERROR_ZEROIZED
                                                                               : RS_ERROR_PROTOCOL);
}

rs_result rs_bus_refuse(rs_device *device) {
  return give_up(device, rs_bus_read(device, RS_REGISTER_STATUS));
}

rs_result rs_bus_check(rs_device *device) {
  const uint32_t status = rs_bus_read(device, RS_REGISTER_STATUS);
  return status & RS_TROUBLE ? give_up(device, status) : RS_OK;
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
  return status & RS_TROUBLE ? give_up(device, status) : RS_OK;
}

/* ---- Sending. */

#define MAY_SEND(base) \
  (((base)[RS_REGISTER_STATUS / 4] & (RS_STATUS_TX_READY | RS_TROUBLE)) == RS_STATUS_TX_READY)

/* Writes the bytes gathered so far. TX_READY promises a whole word, so only its low half asks. */
static rs_result flush(rs_device *device, uint32_t offset, uint32_t more_bits) {
  const rs_result result = device->position < 4 ? rs_bus_await(device, RS_STATUS_TX_READY) : RS_OK;
  if (result == RS_OK) rs_bus_write(device, offset, device->unsent | more_bits);
  device->unsent = 0;
  return result;
}

/* Any bytes through any port. */
RS_APART static rs_result send_part(rs_device *device, const uint8_t *data, size_t size) {
  while (size) {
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

/* These loops set a CPU's speed. They move whole words through mapped registers until STATUS shows
 * anything unusual, which they leave to the general code. Returns the bytes that were moved. */
static size_t send_mapped(volatile uint32_t *base, const uint8_t *data, size_t size) {
  const uint8_t *at = data, *const end = data + (size - size % RS_WORD_BYTES);
  if (IS_ALIGNED(data)) {
    for (; at != end; at += RS_WORD_BYTES) {
      const uint32_t low = HALF_AT(at, 0), high = HALF_AT(at, 1); /* while the last write drains */
      if (!MAY_SEND(base)) break;
      base[RS_REGISTER_TX_DATA / 4] = low;
      base[RS_REGISTER_TX_DATA / 4] = high;
    }
  } else {
    for (; at != end && MAY_SEND(base); at += RS_WORD_BYTES) {
      base[RS_REGISTER_TX_DATA / 4] = load(at);
      base[RS_REGISTER_TX_DATA / 4] = load(at + 4);
    }
  }
  return (size_t)(at - data);
}

rs_result rs_bus_send(rs_device *device, const uint8_t *data, size_t size) {
  while (size) {
    const int mapped = device->position == 0 && !device->port.read;
    size_t part = mapped ? send_mapped(device->port.base, data, size) : 0;
    if (RS_RARELY(part == 0)) {
      part = RS_WORD_BYTES - device->position;
      if (part > size) part = size;
      const rs_result result = send_part(device, data, part);
      if (result != RS_OK) return result;
    }
    data += part;
    size -= part;
  }
  return RS_OK;
}

rs_result rs_bus_pad(rs_device *device) {
  static const uint8_t zeros[RS_WORD_BYTES] = {0};
  return send_part(device, zeros, (RS_WORD_BYTES - device->position) % RS_WORD_BYTES);
}

rs_result rs_bus_end(rs_device *device) {
  const uint32_t bytes = device->position % 4u;
  const rs_result result = flush(device, RS_REGISTER_TX_END, bytes << RS_TX_END_BYTES_SHIFT);
  device->position = 0;
  return result;
}

/* ---- Receiving. */

#define FRAMING (RS_STATUS_RX_LAST | RS_STATUS_RX_EMPTY)
#define MAY_RECEIVE(base)                                                          \
  (((base)[RS_REGISTER_STATUS / 4] & (RS_STATUS_RX_VALID | FRAMING | RS_TROUBLE)) == \
   RS_STATUS_RX_VALID)

/* As send_mapped. `size` is whole words, and none of them ends the response. */
static size_t receive_mapped(volatile uint32_t *base, uint8_t *data, size_t size) {
  if (data && IS_ALIGNED(data)) {
    uint8_t *at = data, *const end = data + size;
    /* STATUS is read before the stores, which fill the cycles that its value takes to arrive. */
    for (int ready = MAY_RECEIVE(base); at != end && ready; at += RS_WORD_BYTES) {
      const uint32_t low = base[RS_REGISTER_RX_DATA / 4], high = base[RS_REGISTER_RX_DATA / 4];
      ready = MAY_RECEIVE(base);
      HALF_AT(at, 0) = low;
      HALF_AT(at, 1) = high;
    }
    return (size_t)(at - data);
  }
  size_t done = 0;
  for (; done != size && MAY_RECEIVE(base); done += RS_WORD_BYTES) {
    const uint32_t low = base[RS_REGISTER_RX_DATA / 4], high = base[RS_REGISTER_RX_DATA / 4];
    if (!data) continue;
    store(data + done, low);
    store(data + done + 4, high);
  }
  return done;
}

rs_result rs_bus_receive(rs_device *device, uint8_t *data, size_t size, int last) {
  const size_t final = (size - 1) / RS_WORD_BYTES * RS_WORD_BYTES; /* where the last word starts */
  for (size_t at = 0; at < size;) {
    if (!device->port.read) {
      at += receive_mapped(device->port.base, data ? data + at : NULL, final - at);
    }
    const rs_result result = rs_bus_await(device, RS_STATUS_RX_VALID);
    if (RS_RARELY(result)) return result;
    const uint32_t due = last && at == final ? RS_STATUS_RX_LAST : 0;
    if ((device->status & FRAMING) != due) return rs_bus_refuse(device);

    uint32_t half = 0;
    do {
      half = at % 4 ? half >> 8 : rs_bus_read(device, RS_REGISTER_RX_DATA);
      if (data && at < size) data[at] = (uint8_t)half;
    } while (++at % RS_WORD_BYTES);
  }
  /* Reads after zeroize give zeros. The next poll would show that, but the last word has none. */
  return last ? rs_bus_check(device) : RS_OK;
}
