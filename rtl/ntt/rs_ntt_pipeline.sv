// SPDX-License-Identifier: Apache-2.0
//
// The NTT of FIPS 203 (Algorithms 9 and 10) or FIPS 204 (41 and 42) as a delay-commutator pipeline:
// two butterflies a layer, four coefficients a cycle, natural order in and out. One job is one
// polynomial. The pipeline drains before it changes direction.
//
// The chain treats neighbours as a pair, which is the whole of a transform one layer short. A
// complete one has a further stage within the pairs: last going forward, and first going back.
//
// Twiddles:   word i is zeta^BitRev(i), and word 2^Layers + i half of its inverse, both over the
//             reduction's scale.
// Latency:    about 150 cycles to the first result for 7 layers; a polynomial every 64 cycles.
// Handshakes: in_ready_o and out_valid_o are registers. Either side may stall at any beat.
module rs_ntt_pipeline
  import rs_job_pkg::*;
#(
  parameter  int unsigned              Q         = 3329,
  parameter  int unsigned              N         = 256,
  parameter  int unsigned              Layers    = 7,
  parameter  rs_arith_pkg::reduction_e Reduction = rs_arith_pkg::ReduceTable,
  localparam int unsigned              Width     = $clog2(Q),
  parameter  logic [2**(Layers+1)-1:0][Width-1:0] Twiddles = '0
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  wipe_i,
  input  ntt_job_t              job_i,
  output logic                  done_o,
  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [3:0][Width-1:0] in_data_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [3:0][Width-1:0] out_data_o,
  output logic                  busy_o
);
  localparam int unsigned Beats  = N / 4;
  localparam int unsigned Chain  = $clog2(N) - 1;
  localparam int unsigned Frames = 4;  // a result may still be leaving 3.7 frames after it started

  logic [3:0][Width-1:0] first, first_q, head, tail, last, result;
  logic [2:0]            waiting, finished;
  logic [2:0]            inside_q;  // frames that have left the front, and not yet reached the back
  logic                  inverse_q, allow_q, first_valid, first_valid_q, arrived;
  logic                  head_valid, tail_valid, last_valid, last_inverse;
  logic                  result_valid, result_ready, unused_front, unused_back;

  // The forward transform starts, and the inverse ends, on coefficients N / 2 apart.
  rs_reorder #(.Width(2 * Width), .Beats(Beats), .Frames(Frames)) u_front (
    .clk_i, .rst_i, .wipe_i,
    .in_split_i  (1'b0),
    .push_i      (in_valid_i && in_ready_o),
    .push_data_i (in_data_i),
    .frames_o    (waiting),
    .frame_in_o  (unused_front),
    .out_split_i (!inverse_q),
    .read_allow_i(allow_q),
    .frame_out_o (done_o),
    .out_valid_o (first_valid),
    .out_ready_i (1'b1),
    .out_data_o  (first)
  );

  assign busy_o = first_valid_q || inside_q != '0;

  // A frame starts only when the back has room for it, since nothing in between can stall.
  always_ff @(posedge clk_i) begin
    in_ready_o    <= waiting < 3'(Frames - 1);
    first_q       <= first;
    first_valid_q <= first_valid;
    inside_q      <= inside_q + 3'(done_o) - 3'(arrived);
    allow_q       <= job_i.valid && !done_o && job_i.inverse == inverse_q &&
                     inside_q + finished < 3'(Frames);
    if (inside_q == '0) inverse_q <= job_i.inverse;
    if (rst_i) {in_ready_o, first_valid_q, inside_q, allow_q, inverse_q} <= '0;
  end

  for (genvar s = 0; s < Chain; s++) begin : gen_stage
    logic [1:0][Width-1:0] a, b, x, y;
    logic                  in_valid, valid;
    logic                  inverse_here_q, wipe_here_q;  // passed down, to keep fan-out low

    if (s == 0) begin : gen_first
      assign {in_valid, b, a} = {head_valid, head};
      always_ff @(posedge clk_i) {inverse_here_q, wipe_here_q} <= {inverse_q, wipe_i};
    end else begin : gen_later
      always_ff @(posedge clk_i) begin
        inverse_here_q <= gen_stage[s-1].inverse_here_q;
        wipe_here_q    <= gen_stage[s-1].wipe_here_q;
      end

      rs_commutator #(.Width(2 * Width), .ForwardBit(Chain - 1 - s), .InverseBit(s - 1)) u_swap (
        .clk_i, .rst_i, .wipe_i,
        .inverse_i(inverse_here_q),
        .valid_i  (gen_stage[s-1].valid),
        .a_i      (gen_stage[s-1].x),
        .b_i      (gen_stage[s-1].y),
        .valid_o  (in_valid),
        .a_o      (a),
        .b_o      (b)
      );
    end

    rs_ntt_stage #(
      .Q(Q), .Layers(Layers), .TimeBits(Chain - 1), .Forward(s), .Inverse(Chain - 1 - s),
      .Reduction(Reduction), .Twiddles(Twiddles)
    ) u_stage (
      .clk_i, .rst_i,
      .wipe_i   (wipe_here_q),
      .inverse_i(inverse_here_q),
      .valid_i  (in_valid),
      .a_i      (a),
      .b_i      (b),
      .valid_o  (valid),
      .a_o      (x),
      .b_o      (y)
    );
  end

  assign tail         = {gen_stage[Chain-1].y, gen_stage[Chain-1].x};
  assign tail_valid   = gen_stage[Chain-1].valid;
  assign last_inverse = gen_stage[Chain-1].inverse_here_q;

  if (Layers == Chain) begin : gen_short
    assign {head_valid, head, last_valid, last} = {first_valid_q, first_q, tail_valid, tail};
  end else begin : gen_complete
    logic [3:0][Width-1:0] in_q, out;
    logic [1:0][Width-1:0] x, y;
    logic                  in_valid_q, valid, inverse_here_q;

    rs_ntt_stage #(
      .Q(Q), .Layers(Layers), .TimeBits(Chain - 1), .Forward(Chain), .Inverse(Chain),
      .Reduction(Reduction), .Twiddles(Twiddles)
    ) u_stage (
      .clk_i, .rst_i, .wipe_i,
      .inverse_i(inverse_here_q),
      .valid_i  (in_valid_q),
      .a_i      ({in_q[2], in_q[0]}),
      .b_i      ({in_q[3], in_q[1]}),
      .valid_o  (valid),
      .a_o      (x),
      .b_o      (y)
    );

    assign out = {y[1], x[1], y[0], x[0]};

    always_ff @(posedge clk_i) begin
      inverse_here_q     <= inverse_q;
      {in_valid_q, in_q} <= inverse_here_q ? {first_valid_q, first_q} : {tail_valid, tail};
      {head_valid, head} <= inverse_here_q ? {valid, out} : {first_valid_q, first_q};
      {last_valid, last} <= inverse_here_q ? {tail_valid, tail} : {valid, out};
      if (rst_i) {in_valid_q, head_valid, last_valid} <= '0;
    end
  end

  rs_reorder #(.Width(2 * Width), .Beats(Beats), .Frames(Frames)) u_back (
    .clk_i, .rst_i, .wipe_i,
    .in_split_i  (last_inverse),
    .push_i      (last_valid),
    .push_data_i (last),
    .frames_o    (finished),
    .frame_in_o  (arrived),
    .out_split_i (1'b0),
    .read_allow_i(1'b1),
    .frame_out_o (unused_back),
    .out_valid_o (result_valid),
    .out_ready_i (result_ready),
    .out_data_o  (result)
  );

  rs_skid #(.Width(4 * Width)) u_out (
    .clk_i, .rst_i, .out_valid_o, .out_ready_i, .out_data_o,
    .in_valid_i(result_valid),
    .in_ready_o(result_ready),
    .in_data_i (result)
  );
endmodule
