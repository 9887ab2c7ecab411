// SPDX-License-Identifier: Apache-2.0
//
// SimpleBitPack (FIPS 204, Algorithm 16) of values that already fit their fields. One job is one
// polynomial. Bit d of Widths says that some job has d bits a coefficient.
//
// Latency: 6 cycles. Throughput: Lanes coefficients a cycle, whatever the data.
module rs_encode
  import rs_job_pkg::*;
#(
  parameter int unsigned N      = 256,
  parameter int unsigned Lanes  = 2,
  parameter int unsigned Width  = 20,
  parameter logic [31:0] Widths = 32'h42448
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  encode_job_t                 job_i,
  output logic                        done_o,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [Lanes-1:0][Width-1:0] in_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output word_t                       out_data_o
);
  logic [Lanes-1:0][Width-1:0] fields_q;
  logic [4:0]                  bits_q;
  logic                        room, fire, valid_q;

  assign in_ready_o = job_i.valid && room;
  assign fire       = in_valid_i && in_ready_o;

  rs_beat_counter #(.Beats(N / Lanes)) u_beats (.clk_i, .rst_i, .step_i(fire), .done_o);

  always_ff @(posedge clk_i) {valid_q, bits_q, fields_q} <= {fire && !rst_i, job_i.bits, in_data_i};

  rs_field_writer #(.Lanes(Lanes), .Width(Width), .Widths(Widths), .Slack(1)) u_fields (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o  (room),
    .push_i  (valid_q),
    .bits_i  (bits_q),
    .fields_i(fields_q)
  );
endmodule
