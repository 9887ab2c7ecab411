// SPDX-License-Identifier: Apache-2.0
//
// Turns words into polynomials of small signed coefficients: BitUnpack (FIPS 204, Algorithm 19),
// and with `shifted` the negated t1 * 2^d of Algorithm 8. One job is one polynomial. Bit d of
// Widths says that some job has d bits a coefficient.
//
// Latency: 6 cycles. Throughput: Lanes coefficients a cycle, whatever the data.
// Ranges:  outputs are in [0, Q). bad_o stays set once a field was outside its job's range.
module rs_centre
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q      = 8380417,
  parameter  int unsigned N      = 256,
  parameter  int unsigned Lanes  = 2,
  parameter  logic [31:0] Widths = 32'h42408,
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  centre_job_t                 job_i,
  output logic                        done_o,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  word_t                       in_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        bad_o,
  output logic                        busy_o
);
  localparam int unsigned D = 13;

  logic [Lanes-1:0][Width-1:0] result_q;
  logic [Lanes-1:0][19:0]      fields;
  logic [Lanes-1:0]            outside;
  logic [19:0]                 offset, low, high;
  logic                        room, fire, valid, valid_q, push_q, shifted;

  assign busy_o = valid;
  assign bad_o  = outside != '0;

  rs_field_reader #(.N(N), .Lanes(Lanes), .Width(20), .Widths(Widths)) u_fields (
    .clk_i, .rst_i, .done_o, .in_valid_i, .in_ready_o, .in_data_i,
    .step_i  (job_i.valid && room),
    .bits_i  (job_i.bits),
    .fire_o  (fire),
    .fields_o(fields)
  );

  rs_delay #(.Width(62), .Cycles(2)) u_job (
    .clk_i,
    .clear_i(rst_i),
    .in_i   ({fire, job_i.shifted, job_i.offset, job_i.low, job_i.high}),
    .out_o  ({valid, shifted, offset, low, high})
  );

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [Width:0] raw_q;  // in (-Q, Q)

    rs_flag u_outside (
      .clk_i, .rst_i, .set_i(valid && (fields[l] < low || fields[l] > high)), .flag_o(outside[l])
    );

    always_ff @(posedge clk_i) begin
      raw_q       <= (Width + 1)'(offset) -
                     (shifted ? {1'b0, fields[l][Width-D-1:0], D'(0)} : (Width + 1)'(fields[l]));
      result_q[l] <= raw_q[Width-1:0] + (raw_q[Width] ? Width'(Q) : '0);
    end
  end

  always_ff @(posedge clk_i) begin
    {valid_q, push_q} <= {valid, valid_q};
    if (rst_i) {valid_q, push_q} <= '0;
  end

  rs_fifo #(.Width(Lanes * Width), .Depth(16), .Slack(4)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i(result_q)
  );
endmodule
