/* SPDX-License-Identifier: Apache-2.0
 *
 * Inside the driver: packets through the registers. A function that fails has reset the core.
 */
#ifndef RS_BUS_H
#define RS_BUS_H

#include "rs_command.h"

/* The bits of STATUS that end every wait. */
#define RS_TROUBLE (RS_STATUS_ERROR | RS_STATUS_ZEROIZED | RS_STATUS_DMA_ERROR | RS_STATUS_DMA_CUT)

uint32_t rs_bus_read(const rs_device *device, uint32_t offset);
void rs_bus_write(const rs_device *device, uint32_t offset, uint32_t value);

/* Wipes the core, closes the open command, and returns `cause`. */
rs_result rs_bus_reset(rs_device *device, rs_result cause);

/* Polls until STATUS has one of these bits, and leaves it in device->status. */
rs_result rs_bus_await(rs_device *device, uint32_t bits);

/* Appends bytes to the command; those that do not fill half a word wait in the device. */
rs_result rs_bus_send(rs_device *device, const uint8_t *data, size_t size);
rs_result rs_bus_pad(rs_device *device); /* with zeros, to a whole word */
rs_result rs_bus_end(rs_device *device);

/* Reads one whole word or more. Only the last may end the response; device->status tells. */
rs_result rs_bus_receive(rs_device *device, uint8_t *data, size_t size);

void rs_copy(uint8_t *to, const uint8_t *from, size_t size);
uint64_t rs_word_at(const uint8_t bytes[RS_WORD_BYTES]);

/* ---- What rs_dma.c shares with the rest. */

/* The rest calls it only through this table, so a program without DMA need not link it. */
struct rs_engine {
  /* Queues a buffer, and the zeros that make it whole words. */
  void (*send)(rs_device *device, const uint8_t *data, size_t size);
  /* Queues the message and the response of the open command, and leaves them to rs_dma_finish. */
  void (*launch)(rs_device *device, const uint8_t *message, size_t size, const rs_output *outputs);
  /* Stores the response of a command that has been ended. */
  rs_result (*receive)(rs_device *device, const rs_command *command, const rs_output *outputs);
  /* After a reset: waits until memory is left alone, and wipes what was written. */
  void (*abandon)(rs_device *device);
};

/* NULL if the response has no such field. */
const rs_field *rs_find_field(const rs_command *command, rs_field_name name);

/* Returns the core's verdict, if its status word fits the command. `last`: no payload follows. */
rs_result rs_check_status(rs_device *device, const rs_command *command, uint64_t word, int last);

/* Reads the payload through the registers. `outputs` is NULL if none of it is wanted. */
rs_result rs_receive_payload(rs_device *device, const rs_command *command,
                             const rs_output *outputs);

void rs_wipe_drawn(rs_device *device);

#endif
