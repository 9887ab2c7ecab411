// SPDX-License-Identifier: Apache-2.0
//
// Turns words into polynomials mod a Q of up to 14 bits: residues, NewHope's Decompress, or
// binomial samples of 2 * Lambda bits. One job is one polynomial or one message; Widths is as in
// rs_field_reader.
//
// Latency: 7 cycles. Throughput: Lanes coefficients a cycle, whatever the data.
// Ranges:  outputs are in [0, Q); a field of Q or more stands for its residue.
module rs_ring_unpack
  import rs_ring_pkg::*;
#(
  parameter  int unsigned Q      = 12289,
  parameter  int unsigned N      = 512,
  parameter  int unsigned Lanes  = 4,
  parameter  int unsigned Lambda = 8,
  parameter  logic [31:0] Widths = 32'h1400a,
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  ring_unpack_job_t            job_i,
  output logic                        done_o,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [63:0]                 in_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        busy_o
);
  localparam int unsigned Widest     = Width > 2 * Lambda ? Width : 2 * Lambda;
  localparam int unsigned CountWidth = $clog2(Lambda + 1);
  localparam int unsigned Kept       = 256 / Lanes;

  function automatic logic [7:0][Width-1:0] eighths();
    for (int c = 0; c < 8; c++) eighths[c] = Width'((c * Q + 4) >> 3);
  endfunction

  logic [Lanes-1:0][Widest-1:0] fields;
  logic [Lanes-1:0][Width-1:0]  result_q;
  logic [5:1]                   valid_q;  // index: cycles since the beat was cut
  logic [3:1]                   adds_q;
  ring_e                        kind_q, kind_q2, kind_q3;
  logic room, fire, message, shift_q, poly_done, message_done, unused_done;

  assign message = job_i.kind == RingMessage;
  assign done_o  = poly_done || message_done;
  assign busy_o  = valid_q[1];

  rs_field_reader #(.N(N), .Lanes(Lanes), .Width(Widest), .Widths(Widths)) u_fields (
    .clk_i, .rst_i, .in_valid_i, .in_ready_o, .in_data_i,
    .step_i  (job_i.valid && room),
    .bits_i  (job_i.bits),
    .fire_o  (fire),
    .done_o  (unused_done),
    .fields_o(fields)
  );

  rs_beat_counter #(.Beats(N / Lanes)) u_poly (
    .clk_i, .rst_i, .step_i(fire && !message), .done_o(poly_done)
  );

  rs_beat_counter #(.Beats(Kept)) u_message (
    .clk_i, .rst_i, .step_i(fire && message), .done_o(message_done)
  );

  always_ff @(posedge clk_i) begin
    {kind_q, kind_q2, kind_q3} <= {job_i.kind, kind_q, kind_q2};
    adds_q  <= {adds_q[2:1], job_i.add_message};
    valid_q <= {valid_q[4:3], valid_q[2] && kind_q2 != RingMessage, valid_q[1], fire};
    shift_q <= (valid_q[1] && (kind_q == RingMessage || adds_q[1])) || wipe_i;
    if (rst_i) valid_q <= '0;
  end

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [1:0][CountWidth-1:0] ones, ones_q;
    logic [Width-1:0]           raw_q, eighth;
    logic [Width:0]             near_q;  // in [-Q, Q)
    logic [Kept-1:0]            kept_q;
    logic                       set_q;

    for (genvar h = 0; h < 2; h++) begin : gen_half
      rs_count_ones #(.Width(Lambda)) u_ones (
        .bits_i (fields[l][h*Lambda+:Lambda]),
        .count_o(ones[h])
      );
    end

    rs_rom #(.Width(Width), .Depth(8), .Words(eighths())) u_eighths (
      .addr_i(raw_q[2:0]),
      .data_o(eighth)
    );

    always_ff @(posedge clk_i) begin
      {ones_q, raw_q, set_q} <= {ones, Width'(fields[l]), kept_q[Kept-1]};
      if (shift_q) kept_q <= {kept_q[Kept-2:0], adds_q[2] ? kept_q[Kept-1] : fields[l][0]};
      if (kind_q3 == RingNoise) begin
        near_q <= (adds_q[3] && set_q ? (Width + 1)'(Q / 2) : '0) +
                  (Width + 1)'($signed({1'b0, ones_q[0]} - {1'b0, ones_q[1]}));
      end else if (kind_q3 == RingRounded && Widths[3]) begin
        near_q <= {1'b0, eighth};
      end else begin
        near_q <= {1'b0, raw_q} - (Width + 1)'(Q);
      end
      result_q[l] <= Width'(near_q) + (near_q[Width] ? Width'(Q) : '0);
    end
  end

  rs_fifo #(.Width(Lanes * Width), .Depth(16), .Slack(5)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (valid_q[5]),
    .push_data_i(result_q)
  );
endmodule
