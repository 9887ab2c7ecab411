// SPDX-License-Identifier: Apache-2.0
//
// Tells the wrappers that buffer words whether their core is masked. Its export sets this.
//
// A secret word may then be followed by its mask, four words later at the soonest. No wrapper may
// hold the two together, or overwrite one with the other.
package rs_sharing_pkg;
  localparam bit Masked = 1'b0;
endpackage
