/* SPDX-License-Identifier: Apache-2.0
 *
 * Inside the driver: packets through the registers. A function that fails has reset the core.
 *
 * On a small CPU, fetching the driver takes about as long as moving a key. So the usual path
 * through a call is kept short, and in few cache lines. Its functions go into the section
 * .text.hot, so that a linker can put them where they do not evict each other.
 */
#ifndef RS_BUS_H
#define RS_BUS_H

#include "rs_command.h"

#ifdef __GNUC__
#define RS_RARELY(condition) __builtin_expect((condition) != 0, 0)
#define RS_RARE __attribute__((cold, noinline))
#define RS_USUAL __attribute__((hot, noinline))
#define RS_APART __attribute__((noinline))
#else
#define RS_RARELY(condition) (condition)
#define RS_RARE
#define RS_USUAL
#define RS_APART
#endif

/* The bits of STATUS that end every wait. */
#define RS_TROUBLE (RS_STATUS_ERROR | RS_STATUS_ZEROIZED | RS_STATUS_DMA_ERROR | RS_STATUS_DMA_CUT)

RS_USUAL uint32_t rs_bus_read(const rs_device *device, uint32_t offset);
RS_USUAL void rs_bus_write(const rs_device *device, uint32_t offset, uint32_t value);

/* Wipes the core, closes the open command, and returns `cause`. */
RS_RARE rs_result rs_bus_reset(rs_device *device, rs_result cause);

/* The same after a malformed response. The cause is whatever STATUS shows, or the protocol. */
RS_RARE rs_result rs_bus_refuse(rs_device *device);

/* Fails if STATUS shows trouble now. */
rs_result rs_bus_check(rs_device *device);

/* Polls until STATUS has one of these bits, and leaves it in device->status. */
RS_USUAL rs_result rs_bus_await(rs_device *device, uint32_t bits);

/* Appends bytes to the command; those that do not fill half a word wait in the device. */
rs_result rs_bus_send(rs_device *device, const uint8_t *data, size_t size);
rs_result rs_bus_pad(rs_device *device); /* with zeros, to a whole word */
rs_result rs_bus_end(rs_device *device);

/* Takes the words that hold `size` bytes, and drops them if `data` is NULL. The last of them must
 * end the response if `last` is set, and no other may. */
rs_result rs_bus_receive(rs_device *device, uint8_t *data, size_t size, int last);

void rs_copy(uint8_t *to, const uint8_t *from, size_t size);

/* rs_dma.c is called only through this table, so a program without DMA need not link it. */
struct rs_engine {
  /* Queues a transfer. `data` is NULL for an action without a buffer. */
  void (*queue)(const rs_device *device, const uint8_t *data, size_t size, uint32_t action);
  /* Waits for the transfers of device->running, and gives the command's result. */
  rs_result (*collect)(rs_device *device, const rs_output *compared);
  /* After a reset: waits until memory is left alone, and wipes what was written. */
  void (*abandon)(rs_device *device);
};

void rs_wipe_drawn(rs_device *device);

#endif
