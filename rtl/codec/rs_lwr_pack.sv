// SPDX-License-Identifier: Apache-2.0
//
// Rounds polynomials mod 2^Width and turns them into words. One job is one polynomial; Widths is as
// in rs_field_writer.
//
// Latency:   8 cycles. Throughput: 4 coefficients a cycle, whatever the data.
// Handshake: y_ready_o is a register; y may run two beats ahead of its job.
module rs_lwr_pack
  import rs_lwr_pkg::*;
#(
  parameter int unsigned N      = 256,
  parameter int unsigned Width  = 13,
  parameter logic [31:0] Widths = 32'h2412
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  wipe_i,
  input  lwr_pack_job_t         job_i,
  output logic                  done_o,
  input  logic                  x_valid_i,
  output logic                  x_ready_o,
  input  logic [3:0][Width-1:0] x_data_i,
  input  logic                  y_valid_i,
  output logic                  y_ready_o,
  input  logic [3:0][Width-1:0] y_data_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [63:0]           out_data_o,
  output logic                  busy_o
);
  logic [3:0][Width-1:0] y, left_q, right_q, difference_q, rounded_q;
  logic [2:1][Width-1:0] bias_q;  // index: cycles since the beat was taken
  logic [3:1][3:0]       bits_q;
  logic [3:1]            valid_q;
  logic                  room, fire, y_valid;

  assign fire = job_i.valid && room && (x_valid_i || !job_i.use_x) && (y_valid || !job_i.use_y);

  assign x_ready_o = job_i.use_x && room && (y_valid || !job_i.use_y);
  assign busy_o    = valid_q[1];

  rs_skid #(.Width(4 * Width)) u_y (
    .clk_i, .rst_i,
    .in_valid_i (y_valid_i),
    .in_ready_o (y_ready_o),
    .in_data_i  (y_data_i),
    .out_valid_o(y_valid),
    .out_ready_i(job_i.use_y && fire),
    .out_data_o (y)
  );

  rs_beat_counter #(.Beats(N / 4)) u_beats (.clk_i, .rst_i, .step_i(fire), .done_o);

  always_ff @(posedge clk_i) begin
    left_q  <= job_i.use_x ? x_data_i : y;
    right_q <= job_i.use_x && job_i.use_y ? y : '0;
    for (int l = 0; l < 4; l++) begin
      difference_q[l] <= left_q[l] - right_q[l];
      rounded_q[l]    <= difference_q[l] + bias_q[2];
    end
    bias_q  <= {bias_q[1], Width'(job_i.bias)};
    bits_q  <= {bits_q[2:1], job_i.bits};
    valid_q <= rst_i ? '0 : {valid_q[2:1], fire};
  end

  rs_field_writer #(.Lanes(4), .Width(Width), .Widths(Widths), .AtTop(1'b1), .Slack(3)) u_fields (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o  (room),
    .push_i  (valid_q[3]),
    .bits_i  (5'(bits_q[3])),
    .fields_i(rounded_q)
  );
endmodule
