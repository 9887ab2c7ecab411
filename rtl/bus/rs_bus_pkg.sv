// SPDX-License-Identifier: Apache-2.0
//
// What the parts of a register wrapper say to each other, whichever bus it is for.
//
//   bus --write_t, read_t--> rs_registers --to_core_t--> rs_mailbox, with the core
//       <-----answer_t------              <-from_core_t-
package rs_bus_pkg;
  // Registers are decoded within 4 KiB, the least that AXI gives a slave. Higher bits are the
  // interconnect's business, and some pass them on.
  typedef logic [11:0] offset_t;

  // An access takes effect in its one cycle with `valid`, and is answered in that same cycle.
  typedef struct packed {
    logic        valid;
    offset_t     offset;
    logic [31:0] data;
    logic        whole;  // it has all four byte strobes
  } write_t;

  typedef struct packed {
    logic    valid;
    offset_t offset;
  } read_t;

  typedef struct packed {
    logic        write_ok;
    logic        read_ok;
    logic [31:0] read_data;  // zero unless read_ok
  } answer_t;

  // Four bytes, the first lowest. One that is not kept is zero.
  typedef struct packed {
    logic [3:0]      keep;
    logic [3:0][7:0] data;
  } lanes_t;

  // Commands (tx) and responses (rx) move half a word at a time.
  typedef struct packed {
    logic   restart;  // reset the core, and drop what is on its way in or out
    logic   tx_push;  // only with tx_ready
    lanes_t tx;
    logic   tx_last;
    logic   rx_pop;   // only with rx_valid
  } to_core_t;

  typedef struct packed {
    logic        tx_ready;  // there is room for the rest of a word
    logic        tx_high;   // the next half to be pushed is a word's upper one
    logic        rx_valid;
    logic [31:0] rx_data;
    logic        rx_high;   // it is the upper half
    logic        rx_last;   // its word ends the response
    logic        rx_empty;  // its word carries nothing
    logic        idle;
  } from_core_t;

  // Zeroes the bytes that are not kept.
  function automatic lanes_t kept(logic [3:0] keep, logic [3:0][7:0] data);
    kept.keep = keep;
    for (int lane = 0; lane < 4; lane++) kept.data[lane] = keep[lane] ? data[lane] : '0;
  endfunction
endpackage
