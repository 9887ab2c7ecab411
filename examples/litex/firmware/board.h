/* SPDX-License-Identifier: Apache-2.0
 *
 * What the firmware needs of the SoC and of VexRiscv: a console, a stopwatch, caches, interrupts.
 */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

void board_print(const char *text);
void board_print_number(uint32_t number);
void board_print_hex(const uint8_t *data, size_t size);
void board_stop(void) __attribute__((noreturn));

/* For what runs in every call of a driver. The linker puts it beside the drivers' usual paths. */
#define HOT __attribute__((hot))

/* Starting empties both caches. The cycles that calibration takes for nothing are not counted. */
void board_calibrate_stopwatch(void);
void board_start_stopwatch(void);
uint32_t board_read_stopwatch(void);

/* The data cache writes through, so there is never anything to clean. */
void board_invalidate_data(const void *data, size_t size);
void board_invalidate_instruction_cache(void);

/* Each waits, off the bus, until this interrupt line is high, or for some 100,000 cycles. The first
 * stands in for wfi, and takes no trap. The second does, and returns whether the handler ran. */
void board_sleep(unsigned line);
int board_wait_for_interrupt(unsigned line);

#endif
