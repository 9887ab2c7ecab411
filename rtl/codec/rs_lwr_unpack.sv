// SPDX-License-Identifier: Apache-2.0
//
// Turns words into polynomials mod 2^Width: fields scaled to the top of a coefficient, or binomial
// samples of Mu bits each. One job is one polynomial; Widths is as in rs_field_reader.
//
// Latency: 6 cycles. Throughput: 4 coefficients a cycle, whatever the data.
module rs_lwr_unpack
  import rs_lwr_pkg::*;
#(
  parameter int unsigned N      = 256,
  parameter int unsigned Width  = 13,
  parameter int unsigned Mu     = 8,
  parameter logic [31:0] Widths = 32'h2512
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  wipe_i,
  input  lwr_unpack_job_t       job_i,
  output logic                  done_o,
  input  logic [1:0]            in_valid_i,  // the store, then the generator
  output logic [1:0]            in_ready_o,
  input  logic [1:0][63:0]      in_data_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [3:0][Width-1:0] out_data_o,
  output logic                  bad_o,  // stays set
  output logic                  busy_o
);
  localparam int unsigned CountWidth = $clog2(Mu / 2 + 1);

  logic [3:0][Width-1:0] fields, result_q;
  logic [4:1]            valid_q, check_q;  // index: cycles since the beat was cut
  logic [3:1]            noise_q;
  logic [3:0]            small_q;
  logic                  room, fire, ready;

  assign in_ready_o = 2'(ready) << job_i.direct;
  assign busy_o     = valid_q[1];

  rs_field_reader #(.N(N), .Lanes(4), .Width(Width), .Widths(Widths), .AtTop(1'b1)) u_fields (
    .clk_i, .rst_i, .done_o,
    .step_i    (job_i.valid && room),
    .bits_i    (5'(job_i.bits)),
    .fire_o    (fire),
    .in_valid_i(in_valid_i[job_i.direct]),
    .in_ready_o(ready),
    .in_data_i (in_data_i[job_i.direct]),
    .fields_o  (fields)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= rst_i ? '0 : {valid_q[3:1], fire};
    noise_q <= {noise_q[2:1], job_i.noise};
    check_q <= {check_q[3:1], job_i.check};
    bad_o   <= !rst_i && (bad_o || (valid_q[4] && check_q[4] && small_q != '1));
  end

  for (genvar l = 0; l < 4; l++) begin : gen_lane
    logic [1:0][CountWidth-1:0] ones, ones_q;
    logic [Width-1:0]           raw_q;

    for (genvar h = 0; h < 2; h++) begin : gen_half
      rs_count_ones #(.Width(Mu / 2)) u_ones (
        .bits_i (fields[l][Width-Mu+h*Mu/2+:Mu/2]),
        .count_o(ones[h])
      );
    end

    always_ff @(posedge clk_i) begin
      {ones_q, raw_q} <= {ones, fields[l]};
      result_q[l]     <= noise_q[3] ? Width'(ones_q[0]) - Width'(ones_q[1]) : raw_q;
      small_q[l]      <= raw_q <= Width'(Mu / 2) || raw_q >= Width'(-(Mu / 2));
    end
  end

  rs_fifo #(.Width(4 * Width), .Depth(16), .Slack(4)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (valid_q[4]),
    .push_data_i(result_q)
  );
endmodule
