/* SPDX-License-Identifier: Apache-2.0
 *
 * Inside the driver: packets through the registers. A function that fails has reset the core.
 */
#ifndef RS_BUS_H
#define RS_BUS_H

#include "rs_driver.h"

uint32_t rs_bus_read(const rs_device *device, uint32_t offset);

/* Wipes the core, closes the open command, and returns `cause`. */
rs_result rs_bus_reset(rs_device *device, rs_result cause);

/* Polls until STATUS has one of these bits. */
rs_result rs_bus_await(rs_device *device, uint32_t bits, uint32_t *status);

rs_result rs_bus_send(rs_device *device, const uint8_t *data, size_t size);
rs_result rs_bus_pad(rs_device *device); /* with zeros, to a whole word */
rs_result rs_bus_end(rs_device *device);
rs_result rs_bus_receive(rs_device *device, uint8_t word[RS_WORD_BYTES], int *last);

#endif
