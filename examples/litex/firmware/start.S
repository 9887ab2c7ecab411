/* SPDX-License-Identifier: Apache-2.0
 *
 * From reset to main. The linker script makes sure that there is no initialized data to copy.
 */
  .section .start, "ax"
  .global _start
_start:
  la sp, stack_top
  la t0, board_trap
  csrw mtvec, t0

  la t0, bss_start
  la t1, bss_end
1:
  bgeu t0, t1, 2f
  sw zero, 0(t0)
  addi t0, t0, 4
  j 1b
2:
  call main
  tail board_stop
