/* SPDX-License-Identifier: Apache-2.0
 *
 * The two demonstrations, their inputs, and the lines in which they report. scenario.py makes the
 * inputs and knows what every line should say.
 */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include "dsa_dma.h"
#include "kem_dma.h"

/* Keys, signatures and outputs start MISALIGNMENT bytes past a word boundary. */
#define OUTPUT_BUFFER(name, size)                                              \
  static uint8_t name##_room[MISALIGNMENT + size] __attribute__((aligned(4))); \
  static uint8_t *const name = name##_room + MISALIGNMENT

/* In main RAM, as if a network or a flash memory had brought them. */
#include "generated/inputs.h"

void exchange_keys(kem_device *device);
void decapsulate_in_the_background(kem_device *device);
void verify_messages(dsa_device *device);
void boot_securely(dsa_device *device);

/* "NAME: RESULT" */
void report(const char *name, const char *result);
/* "NAME: RESULT in N cycles" */
void report_cycles(const char *name, const char *result, uint32_t cycles);
/* "NAME: HEX". It prints secrets, so that they can be checked; a product must not. */
void report_bytes(const char *name, const uint8_t *data, size_t size);

#endif
