/* SPDX-License-Identifier: Apache-2.0 */
#include "board.h"

#include "generated/csr.h"
#include "generated/mem.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define END_OF_TRANSMISSION 4
#define EXTERNAL_INTERRUPT UINT32_C(0x8000000b) /* in mcause */
#define MIE_EXTERNAL 0x800
#define MSTATUS_INTERRUPTS 0x8
#define PATIENCE 10000 /* turns of a loop that waits for an interrupt */

/* VexRiscv's own control registers, with a bit for each interrupt line. */
#define INTERRUPT_MASK "0xbc0"
#define INTERRUPTS_PENDING "0xfc0"

/* Its data cache, which is direct-mapped. */
#define CACHE_BYTES 4096
#define LINE_BYTES 32
#define FEW_LINES 4 /* evicting more takes longer than emptying the cache */

static uint32_t stopwatch_start, stopwatch_overhead;
static volatile int interrupted;

static void put(char character) {
  while (REGISTER(CSR_UART_TXFULL_ADDR)) continue;
  REGISTER(CSR_UART_RXTX_ADDR) = (uint8_t)character;
}

void board_print(const char *text) {
  while (*text) put(*text++);
}

void board_print_number(uint32_t number) {
  if (number >= 10) board_print_number(number / 10);
  put((char)('0' + number % 10));
}

void board_print_hex(const uint8_t *data, size_t size) {
  static const char digits[] = "0123456789abcdef";
  for (size_t i = 0; i < size; ++i) {
    put(digits[data[i] / 16]);
    put(digits[data[i] % 16]);
  }
}

void board_stop(void) {
  put(END_OF_TRANSMISSION);
  for (;;) continue;
}

static uint32_t uptime(void) {
  REGISTER(CSR_TIMER0_UPTIME_LATCH_ADDR) = 1;
  return REGISTER(CSR_TIMER0_UPTIME_CYCLES_ADDR + 4); /* the low word */
}

static void empty_data_cache(void) { __asm__ volatile(".word 0x500f" ::: "memory"); }

/* Neither is inlined, so that calibration calls them as everyone does. */
void __attribute__((noinline)) board_start_stopwatch(void) {
  empty_data_cache();
  board_invalidate_instruction_cache();
  stopwatch_start = uptime();
}

uint32_t __attribute__((noinline)) board_read_stopwatch(void) {
  const uint32_t now = uptime();
  return now - stopwatch_start - stopwatch_overhead;
}

void board_calibrate_stopwatch(void) {
  stopwatch_overhead = 0;
  board_start_stopwatch();
  stopwatch_overhead = board_read_stopwatch();
}

/* VexRiscv cannot invalidate one line, but a load from the ROM with the same index evicts it. */
HOT void board_invalidate_data(const void *data, size_t size) {
  if (size > FEW_LINES * LINE_BYTES) {
    empty_data_cache();
    return;
  }
  const uintptr_t end = (uintptr_t)data + size;
  for (uintptr_t line = (uintptr_t)data / LINE_BYTES * LINE_BYTES; line < end; line += LINE_BYTES) {
    (void)REGISTER(ROM_BASE + CACHE_BYTES + line % CACHE_BYTES);
  }
}

void board_invalidate_instruction_cache(void) {
  /* VexRiscv has fetched what follows fence.i already. */
  __asm__ volatile("fence.i; nop; nop; nop; nop; nop" ::: "memory");
}

static void unmask(uint32_t lines) { __asm__ volatile("csrw " INTERRUPT_MASK ", %0" ::"r"(lines)); }

/* This variant takes wfi as a nop, so the loop reads the pending lines. */
HOT void board_sleep(unsigned line) {
  uint32_t pending = 0;
  unmask(UINT32_C(1) << line);
  for (unsigned turn = 0; turn < PATIENCE && !pending; ++turn) {
    __asm__ volatile("csrr %0, " INTERRUPTS_PENDING : "=r"(pending));
  }
}

int board_wait_for_interrupt(unsigned line) {
  interrupted = 0;
  unmask(UINT32_C(1) << line);
  __asm__ volatile("csrs mie, %0; csrsi mstatus, %1" ::"r"(MIE_EXTERNAL), "i"(MSTATUS_INTERRUPTS));
  for (unsigned turn = 0; turn < PATIENCE && !interrupted; ++turn) continue;
  __asm__ volatile("csrci mstatus, %0" ::"i"(MSTATUS_INTERRUPTS));
  return interrupted;
}

static inline __attribute__((always_inline)) uint32_t cause_of_trap(void) {
  uint32_t cause;
  __asm__ volatile("csrr %0, mcause" : "=r"(cause));
  return cause;
}

static void __attribute__((noreturn, used)) report_exception(void) {
  board_print("exception ");
  board_print_number(cause_of_trap());
  board_print("\n");
  board_stop();
}

/* A core's line is a level. It is masked here, and falls when the driver has dealt with it. */
void __attribute__((interrupt, aligned(4))) board_trap(void) {
  /* A jump, since a call would make every interrupt save all registers. */
  if (cause_of_trap() != EXTERNAL_INTERRUPT) __asm__ volatile("j report_exception");
  unmask(0);
  interrupted = 1;
}
