// SPDX-License-Identifier: Apache-2.0
//
// Makes XOR shares of public bits on their way to the store: the bits themselves, and zero.
//
// Latency: none; it has no logic.
module rs_public_shares #(
  parameter int unsigned Width = 64
) (
  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [Width-1:0]      in_data_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [1:0][Width-1:0] out_data_o
);
  assign out_valid_o = in_valid_i;
  assign in_ready_o  = out_ready_i;
  assign out_data_o  = {Width'(0), in_data_i};
endmodule
