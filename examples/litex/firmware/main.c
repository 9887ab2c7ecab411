/* SPDX-License-Identifier: Apache-2.0
 *
 * Tests both cores, then runs the demonstrations through the registers, and again with DMA and
 * interrupts. Under a wrapper that has no engine, the driver then falls back to the registers.
 */
#include "board.h"
#include "example.h"
#include "generated/mem.h"
#include "generated/soc.h"

static void begin_line(const char *name) {
  board_print(name);
  board_print(": ");
}

void report(const char *name, const char *result) {
  begin_line(name);
  board_print(result);
  board_print("\n");
}

void report_cycles(const char *name, const char *result, uint32_t cycles) {
  begin_line(name);
  board_print(result);
  board_print(" in ");
  board_print_number(cycles);
  board_print(" cycles\n");
}

void report_bytes(const char *name, const uint8_t *data, size_t size) {
  begin_line(name);
  board_print_hex(data, size);
  board_print("\n");
}

/* This SoC has no random generator, and fixed bytes let the answers be checked. A product must put
 * an approved generator here. */
HOT static int fixed_entropy(void *user, uint8_t *out, size_t size) {
  (void)user;
  if (size != sizeof encaps_randomness) return -1;
  __builtin_memcpy(out, encaps_randomness, size);
  return 0;
}

HOT static void invalidate(void *user, void *data, size_t size) {
  (void)user;
  board_invalidate_data(data, size);
}

HOT static void wait_for_kem(void *user) {
  (void)user;
  board_sleep(KEM_INTERRUPT);
}

HOT static void wait_for_dsa(void *user) {
  (void)user;
  board_sleep(DSA_INTERRUPT);
}

int main(void) {
  kem_port kem_at = {.base = (volatile uint32_t *)KEM_BASE, .entropy = fixed_entropy};
  dsa_port dsa_at = {.base = (volatile uint32_t *)DSA_BASE};
  kem_device kem;
  dsa_device dsa;

  board_calibrate_stopwatch();
  kem_result kem_state = kem_init(&kem, &kem_at);
  dsa_result dsa_state = dsa_init(&dsa, &dsa_at);
  if (kem_state == KEM_OK) kem_state = kem_self_test(&kem);
  if (dsa_state == DSA_OK) dsa_state = dsa_self_test(&dsa);
  report("self-test", kem_result_name(kem_state));
  report("self-test", dsa_result_name(dsa_state));
  if (kem_state != KEM_OK || dsa_state != DSA_OK) return 1;
  exchange_keys(&kem);
  verify_messages(&dsa);

  /* While the CPU sleeps, the engine has the bus to itself. A sleep is a poll, so few will do. */
  kem_at.wait = wait_for_kem;
  dsa_at.wait = wait_for_dsa;
  kem_at.timeout_polls = dsa_at.timeout_polls = 20;
  kem_state = kem_init_dma(&kem, &kem_at, &(kem_memory){.invalidate = invalidate});
  dsa_state = dsa_init_dma(&dsa, &dsa_at, &(dsa_memory){.invalidate = invalidate});
  report("init_dma", kem_result_name(kem_state));
  report("init_dma", dsa_result_name(dsa_state));
  exchange_keys(&kem);
  decapsulate_in_the_background(&kem);
  verify_messages(&dsa);

  boot_securely(&dsa);
  return 0;
}
