// SPDX-License-Identifier: Apache-2.0
//
// The jobs of rs_ring_unpack and rs_ring_pack. A message has 256 bits, and a longer polynomial
// holds copies of them.
package rs_ring_pkg;
  typedef enum logic [1:0] {
    RingResidue,
    RingRounded,  // to three bits
    RingMessage,  // kept in the unit, for add_message
    RingNoise     // centred binomial
  } ring_e;

  typedef struct packed {
    logic       valid;
    ring_e      kind;
    logic [4:0] bits;
    logic       add_message;  // add floor(Q / 2) to the noise where the kept bit is set
  } ring_unpack_job_t;

  // Encode x, x + y or x - y: as a message if `bits` is 1, rounded if it is 3, else as it is.
  typedef struct packed {
    logic       valid;
    logic       use_y;
    logic       subtract;
    logic [4:0] bits;
  } ring_pack_job_t;
endpackage
