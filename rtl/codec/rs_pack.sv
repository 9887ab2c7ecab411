// SPDX-License-Identifier: Apache-2.0
//
// Turns polynomials into words: x, y + x or y - x, then Compress and ByteEncode (FIPS 203,
// Algorithm 5). One job is one polynomial. Bit d of Widths says that some job has d bits a
// coefficient; the others are left out.
//
// Latency:    12 cycles. Throughput: Lanes coefficients a cycle, whatever the data.
// Handshake:  each input's ready depends combinationally on the other's valid.
// Ranges:     inputs are in [0, Q).
module rs_pack
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q      = 3329,
  parameter  int unsigned N      = 256,
  parameter  int unsigned Lanes  = 4,
  parameter  logic [15:0] Widths = 16'h1c32,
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
  logic [Lanes-1:0][Width-1:0] fraction;
  logic [Lanes*Width-1:0]      run, run_q;
  logic [7:1][3:0]             bits_q;  // index: cycles since the beat was taken
  logic [7:1]                  valid_q;
  logic                        room, fire, subtract_q, subtract_q2, push;
  word_t                       word;

  assign x_ready_o = job_i.valid && room && (y_valid_i || !job_i.use_y);
  assign y_ready_o = job_i.use_y && room && x_valid_i;
  assign fire      = x_valid_i && x_ready_o;
  assign busy_o    = valid_q[1];

  rs_beat_counter #(.Beats(N / Lanes)) u_beats (.clk_i, .rst_i, .step_i(fire), .done_o);

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [Width-1:0] x_q, y_q, residue_q;
    logic [Width:0]   raw_q;  // a sum in [0, 2Q), or a difference in (-Q, Q)
    logic             fix;

    assign fix = subtract_q2 ? raw_q[Width] : raw_q >= (Width + 1)'(Q);

    always_ff @(posedge clk_i) begin
      x_q       <= x_data_i[l];
      y_q       <= job_i.use_y ? y_data_i[l] : '0;
      raw_q     <= {1'b0, y_q} + ({1'b0, x_q} ^ {(Width + 1) {subtract_q}}) +
                   (Width + 1)'(subtract_q);
      residue_q <= raw_q[Width-1:0] + (!fix ? '0 : subtract_q2 ? Width'(Q) : -Width'(Q));
    end

    rs_compress #(.Q(Q)) u_compress (
      .clk_i,
      .residue_i (residue_q),
      .bits_i    (bits_q[5]),
      .fraction_o(fraction[l])
    );
  end

  // Bits above the run are ignored, so a narrower layout overwrites only its own bits.
  always_comb begin
    run = '0;
    for (int d = Width; d >= 1; d--) begin
      if (Widths[d] && (32'(bits_q[6]) == d || Widths >> (d + 1) == '0)) begin
        for (int b = 0; b < Lanes * d; b++) run[b] = fraction[b/d][Width-d+b%d];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    {subtract_q, subtract_q2} <= {job_i.subtract, subtract_q};
    bits_q  <= {bits_q[6:1], job_i.bits};
    valid_q <= {valid_q[6:1], fire};
    run_q   <= run;
    if (rst_i) {valid_q, bits_q} <= '0;
  end

  rs_bit_writer #(.Width(Lanes * Width), .Grain(Lanes)) u_writer (
    .clk_i, .rst_i,
    .in_valid_i (valid_q[7]),
    .in_length_i($clog2(64 / Lanes)'(bits_q[7])),
    .in_data_i  (run_q),
    .out_valid_o(push),
    .out_data_o (word)
  );

  rs_fifo #(.Width(64), .Depth(16), .Slack(9)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push),
    .push_data_i(word)
  );

`ifndef SYNTHESIS
  WidthBuilt_A: assert property (@(posedge clk_i) disable iff (rst_i)
                                 job_i.valid |-> Widths[job_i.bits]);
`endif
endmodule
