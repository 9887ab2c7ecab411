// SPDX-License-Identifier: Apache-2.0
//
// Turns polynomials into words: x, y + x or y - x, then Compress and ByteEncode (FIPS 203,
// Algorithm 5). One job is one polynomial. Bit d of Widths says that some job has d bits a
// coefficient; the others are left out.
//
// Latency:    12 cycles. Throughput: Lanes coefficients a cycle, whatever the data.
// Handshake:  y_ready_o is a register; y may run two beats ahead of its job.
// Ranges:     inputs are in [0, Q).
module rs_pack
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q      = 3329,
  parameter  int unsigned N      = 256,
  parameter  int unsigned Lanes  = 4,
  parameter  logic [31:0] Widths = 32'h1c32,
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  pack_job_t                   job_i,
  output logic                        done_o,
  input  logic                        x_valid_i,
  output logic                        x_ready_o,
  input  logic [Lanes-1:0][Width-1:0] x_data_i,
  input  logic                        y_valid_i,
  output logic                        y_ready_o,
  input  logic [Lanes-1:0][Width-1:0] y_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output word_t                       out_data_o,
  output logic                        busy_o
);
  logic [Lanes-1:0][Width-1:0] y, fraction;
  logic [6:1][3:0]             bits_q;  // index: cycles since the beat was taken
  logic [6:1]                  valid_q;
  logic                        room, fire, subtract_q, y_valid;

  assign x_ready_o = job_i.valid && room && (y_valid || !job_i.use_y);
  assign fire      = x_valid_i && x_ready_o;
  assign busy_o    = valid_q[1];

  rs_skid #(.Width(Lanes * Width)) u_y (
    .clk_i, .rst_i,
    .in_valid_i (y_valid_i),
    .in_ready_o (y_ready_o),
    .in_data_i  (y_data_i),
    .out_valid_o(y_valid),
    .out_ready_i(job_i.use_y && room && x_valid_i),
    .out_data_o (y)
  );

  rs_beat_counter #(.Beats(N / Lanes)) u_beats (.clk_i, .rst_i, .step_i(fire), .done_o);

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [Width-1:0] x_q, y_q, residue;

    always_ff @(posedge clk_i) begin
      x_q <= x_data_i[l];
      y_q <= job_i.use_y ? y[l] : '0;
    end

    rs_mod_add_sub #(.Q(Q)) u_sum (
      .clk_i,
      .subtract_i(subtract_q),
      .a_i       (y_q),
      .b_i       (x_q),
      .sum_o     (residue)
    );

    rs_compress #(.Q(Q)) u_compress (
      .clk_i,
      .residue_i (residue),
      .bits_i    (bits_q[5]),
      .fraction_o(fraction[l])
    );
  end

  always_ff @(posedge clk_i) begin
    subtract_q <= job_i.subtract;
    bits_q     <= {bits_q[5:1], job_i.bits};
    valid_q    <= {valid_q[5:1], fire};
    if (rst_i) {valid_q, bits_q} <= '0;
  end

  rs_field_writer #(
    .Lanes(Lanes), .Width(Width), .Widths(Widths), .AtTop(1'b1), .Slack(6)
  ) u_fields (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o  (room),
    .push_i  (valid_q[6]),
    .bits_i  (5'(bits_q[6])),
    .fields_i(fraction)
  );
endmodule
