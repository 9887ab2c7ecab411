// SPDX-License-Identifier: Apache-2.0
//
// Generates the key stream of Trivium (De Canniere and Preneel; ISO/IEC 29192-3), 64 bits a step.
//
// No tap reads a bit that is less than 66 steps old, so 64 steps can be computed side by side. Key,
// IV and key stream are little-endian numbers of the bytes in eSTREAM's vectors.
//
// Latency: after load_i, 18 steps warm it up. From then on word_o, which is combinational from the
//          state, is the next 64 bits.
// Wipe:    1 cycle of load_i, with a key of zeros.
module rs_trivium (
  input  logic        clk_i,
  input  logic        load_i,
  input  logic [79:0] key_i,
  input  logic [79:0] iv_i,
  input  logic        step_i,
  input  logic [63:0] mix_i,   // added to the bits that a step shifts into s1; zero in the cipher
  output logic [63:0] word_o
);
  // Each register has its oldest bit at index 0, so a tap over 64 steps is a plain slice. An
  // index such as 93 - 66 is the specification's s66, in the register that ends at s93.
  logic [92:0]  a_q;  // s93 down to s1
  logic [83:0]  b_q;  // s177 down to s94
  logic [110:0] c_q;  // s288 down to s178
  logic [63:0]  t1, t2, t3;

  assign t1     = a_q[93-66+:64] ^ a_q[0+:64];
  assign t2     = b_q[177-162+:64] ^ b_q[0+:64];
  assign t3     = c_q[288-243+:64] ^ c_q[0+:64];
  assign word_o = t1 ^ t2 ^ t3;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      a_q <= {key_i, 13'd0};
      b_q <= {iv_i, 4'd0};
      c_q <= 111'b111;
    end else if (step_i) begin
      a_q <= {t3 ^ (c_q[2+:64] & c_q[1+:64]) ^ a_q[93-69+:64] ^ mix_i, a_q[92:64]};
      b_q <= {t1 ^ (a_q[2+:64] & a_q[1+:64]) ^ b_q[177-171+:64], b_q[83:64]};
      c_q <= {t2 ^ (b_q[2+:64] & b_q[1+:64]) ^ c_q[288-264+:64], c_q[110:64]};
    end
  end
endmodule
