// SPDX-License-Identifier: Apache-2.0
//
// The jobs of the codecs for learning with rounding, whose moduli are powers of two. Every field
// is at the top of a coefficient, so one arithmetic serves all of them.
package rs_lwr_pkg;
  typedef struct packed {
    logic       valid;
    logic       direct;  // from the generator, and not from the store
    logic       noise;   // a centred binomial sample of each field
    logic       check;   // a field that no such sample can be is a fault
    logic [3:0] bits;
  } lwr_unpack_job_t;

  // Encode the top `bits` of x + bias, x - y + bias or y.
  typedef struct packed {
    logic        valid;
    logic        use_x;
    logic        use_y;
    logic [12:0] bias;
    logic [3:0]  bits;
  } lwr_pack_job_t;
endpackage
