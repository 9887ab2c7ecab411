// SPDX-License-Identifier: Apache-2.0
//
// Turns x, x + y or x - y into words: as residues, by NewHope's Compress, or as a message. A bit of
// the message is set if its N / 256 copies are, on the mean, nearer to Q / 2 than Q / 4. One job is
// one polynomial; Widths is as in rs_field_writer.
//
// Latency:   11 cycles. Throughput: Lanes coefficients a cycle, whatever the data.
// Handshake: y_ready_o is a register; y may run two beats ahead of its job.
// Ranges:    inputs are in [0, Q).
module rs_ring_pack
  import rs_ring_pkg::*;
#(
  parameter  int unsigned Q      = 12289,
  parameter  int unsigned N      = 512,
  parameter  int unsigned Lanes  = 4,
  parameter  logic [31:0] Widths = 32'h400a,
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  ring_pack_job_t              job_i,
  output logic                        done_o,
  input  logic                        x_valid_i,
  output logic                        x_ready_o,
  input  logic [Lanes-1:0][Width-1:0] x_data_i,
  input  logic                        y_valid_i,
  output logic                        y_ready_o,
  input  logic [Lanes-1:0][Width-1:0] y_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [63:0]                 out_data_o,
  output logic                        busy_o
);
  localparam int unsigned Copies   = N / 256;
  localparam int unsigned SumWidth = $clog2(Copies * (Q / 2) + 1);
  localparam int unsigned Beats    = 256 / Lanes;  // of a copy

  localparam logic [Width-1:0] Half = Width'(Q / 2);

  logic [Lanes-1:0][Width-1:0]    y, field_q;
  logic [Lanes-1:0][SumWidth-1:0] earlier, total_q;
  logic [6:1][4:0]                bits_q;  // index: cycles since the beat was taken
  logic [6:1]                     valid_q;
  logic room, fire, subtract_q, y_valid, last_copy;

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

  // The copies' distances add up in a RAM; beat_q counts the beats of stage 2.
  if (Copies > 1) begin : gen_copies
    logic [$clog2(N/Lanes)-1:0] beat_q, beat_q3, beat_q4, beat_q5;
    logic [Lanes*SumWidth-1:0]  stored;

    assign last_copy = 32'(beat_q5) >= (Copies - 1) * Beats;

    always_ff @(posedge clk_i) begin
      if (valid_q[2] || wipe_i) beat_q <= beat_q + 1'b1;
      if (rst_i && !wipe_i) beat_q <= '0;
      {beat_q3, beat_q4, beat_q5} <= {beat_q, beat_q3, beat_q4};
      earlier <= 32'(beat_q3) < Beats || rst_i ? '0 : stored;
    end

    rs_ram #(.Width(Lanes * SumWidth), .Depth(Beats)) u_sums (
      .clk_i,
      .write_i     (valid_q[5] || wipe_i),
      .write_addr_i($clog2(Beats)'(beat_q5)),
      .write_data_i(total_q),
      .read_i      (1'b1),
      .read_addr_i ($clog2(Beats)'(beat_q)),
      .read_data_o (stored)
    );
  end else begin : gen_one_copy
    assign {last_copy, earlier} = {1'b1, (Lanes * SumWidth)'(0)};
  end

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [Width-1:0] x_q, y_q, residue, residue_q4, residue_q5;
    logic [Width-2:0] distance_q;
    logic [7:0]       above_q;
    logic [2:0]       eighth;

    rs_mod_add_sub #(.Q(Q)) u_sum (
      .clk_i,
      .subtract_i(subtract_q),
      .a_i       (x_q),
      .b_i       (y_q),
      .sum_o     (residue)
    );

    always_comb begin
      eighth = '0;
      for (int c = 0; c < 8; c++) if (above_q[c]) eighth = 3'(c + 1);
    end

    always_ff @(posedge clk_i) begin
      x_q        <= x_data_i[l];
      y_q        <= job_i.use_y ? y[l] : '0;
      distance_q <= (Width - 1)'(residue < Half ? Half - residue : residue - Half);
      total_q[l] <= SumWidth'(distance_q) + earlier[l];
      {residue_q4, residue_q5} <= {residue, residue_q4};
      // floor((8 * v + floor(Q / 2)) / Q) passes c at these values.
      for (int c = 0; c < 8; c++) above_q[c] <= 32'(residue_q4) >= ((c + 1) * Q - Q / 2 + 7) / 8;
      field_q[l] <= residue_q5;
      if (Widths[3] && bits_q[5] == 5'd3) field_q[l][2:0] <= eighth;
      if (bits_q[5] == 5'd1) field_q[l][0] <= 32'(total_q[l]) < Copies * Q / 4;
    end
  end

  always_ff @(posedge clk_i) begin
    subtract_q <= job_i.subtract;
    bits_q     <= {bits_q[5:1], job_i.bits};
    valid_q    <= {valid_q[5] && (last_copy || bits_q[5] != 5'd1), valid_q[4:1], fire};
    if (rst_i) {valid_q, bits_q} <= '0;
  end

  rs_field_writer #(.Lanes(Lanes), .Width(Width), .Widths(Widths), .Slack(6)) u_fields (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o  (room),
    .push_i  (valid_q[6]),
    .bits_i  (bits_q[6]),
    .fields_i(field_q)
  );
endmodule
