// SPDX-License-Identifier: Apache-2.0
//
// Widths of the counters in shared units. The compiler raises them for schemes with long keys.
package rs_size_pkg;
  localparam int unsigned AddrBits  = 11;  // of a word in the store
  localparam int unsigned BlockBits = 4;   // of the blocks in a squeeze
endpackage
