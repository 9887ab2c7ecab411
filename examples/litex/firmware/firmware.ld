/* SPDX-License-Identifier: Apache-2.0 */
INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS {
  .rom : {
    *(.start)
    *(.text.hot) /* kept together, since the instruction cache is direct-mapped */
    *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
  } > rom
  .inputs : { *(.inputs) } > main_ram
  .bss (NOLOAD) : {
    bss_start = .;
    *(.sbss .sbss.* .bss .bss.*)
    bss_end = ALIGN(4);
  } > sram
  .data : { *(.data .data.* .sdata .sdata.*) } > sram
}

stack_top = ORIGIN(sram) + LENGTH(sram);
ASSERT(SIZEOF(.data) == 0, "start.S copies no initialized data")
