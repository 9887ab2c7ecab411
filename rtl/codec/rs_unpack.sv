// SPDX-License-Identifier: Apache-2.0
//
// Turns words into polynomials: ByteDecode (FIPS 203, Algorithm 6), then reduction, Decompress or
// binomial sampling. One job is one polynomial. Bit d of Widths says that some job has d bits a
// coefficient; the others are left out.
//
// Latency:    6 cycles. Throughput: Lanes coefficients a cycle, whatever the data.
// Ranges:     outputs are in [0, Q). bad_o stays set once a checked residue was Q or more.
module rs_unpack
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q      = 3329,
  parameter  int unsigned N      = 256,
  parameter  int unsigned Lanes  = 4,
  parameter  logic [31:0] Widths = 32'h1c72,
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  unpack_job_t                 job_i,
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
  localparam int unsigned Beats = N / Lanes;

  logic [Lanes-1:0][Width-1:0] fields, result_q;
  logic [Lanes-1:0]            over_q;
  logic                        room, fire, wide_q, wide_q2, push_q, check_q, shift_q;
  logic                        valid_q, valid_q2, valid_q3, check_q2, check_q3, half_q, half_q2;
  logic                        noise_q3, residue_q3, message_q;
  unpack_e                     kind_q, kind_q2;

  assign busy_o = valid_q;

  rs_field_reader #(.N(N), .Lanes(Lanes), .Width(Width), .Widths(Widths), .AtTop(1'b1)) u_fields (
    .clk_i, .rst_i, .done_o, .in_valid_i, .in_ready_o, .in_data_i,
    .step_i  (job_i.valid && room),
    .bits_i  (5'(job_i.bits)),
    .fire_o  (fire),
    .fields_o(fields)
  );

  always_ff @(posedge clk_i) begin
    {wide_q, wide_q2}             <= {job_i.bits == 4'd6, wide_q};
    {kind_q, kind_q2}             <= {job_i.kind, kind_q};
    {check_q, check_q2, check_q3} <= {job_i.check, check_q, check_q2 && valid_q2};
    {half_q, half_q2}             <= {job_i.add_message, half_q};
    {valid_q, valid_q2, valid_q3} <= {fire, valid_q, valid_q2 && !message_q};
    message_q  <= kind_q == UnpackMessage;
    shift_q    <= (valid_q && (kind_q == UnpackMessage || half_q)) || wipe_i;
    noise_q3   <= kind_q2 == UnpackNoise;
    residue_q3 <= kind_q2 == UnpackResidue;
    push_q     <= valid_q3;
    if (check_q3 && over_q != '0) bad_o <= 1'b1;
    if (rst_i) {valid_q, valid_q2, valid_q3, check_q3, push_q, bad_o} <= '0;
  end

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [Width-1:0] field, raw_q, noise, decompressed;
    logic [Beats-1:0] kept_q;

    assign field = fields[l];

    rs_decompress #(.Q(Q)) u_decompress (
      .clk_i,
      .fraction_i(field[Width-1:1]),
      .residue_o (decompressed)
    );

    rs_binomial #(.Q(Q)) u_binomial (
      .clk_i,
      .bits_i  (field[Width-1-:6]),
      .wide_i  (wide_q2),
      .half_i  (half_q2 && kept_q[Beats-1]),
      .sample_o(noise)
    );

    always_ff @(posedge clk_i) begin
      raw_q     <= field;
      over_q[l] <= field >= Width'(Q);
      if (shift_q) kept_q <= {kept_q[Beats-2:0], field[Width-1]};
      result_q[l] <= residue_q3 ? raw_q - (over_q[l] ? Width'(Q) : '0) :
                     noise_q3   ? noise : decompressed;
    end
  end

  rs_fifo #(.Width(Lanes * Width), .Depth(16), .Slack(4)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i(result_q)
  );
endmodule
