// SPDX-License-Identifier: Apache-2.0
//
// Computes the NTT or its inverse in a delay-commutator pipeline, Lanes coefficients a cycle.
//
// These are FIPS 203, Algorithms 9 and 10, or FIPS 204, Algorithms 41 and 42. One job is one
// polynomial, here called a frame, in natural order in and out.
//
//   rs_reorder -> stage -> commutator -> stage -> ... -> stage -> rs_reorder
//
// Each stage is one layer, on Lanes / 2 butterflies. Between two stages a commutator delays and
// swaps lanes, so that the coefficients which the next layer combines arrive together. Data flows
// the same way in both directions; only the layer of each stage and the delays change. So the
// pipeline drains before it changes direction.
//
// The chain treats Lanes / 2 neighbours as one element, which with four lanes is the whole of a
// transform one layer short. Each layer within the elements has a further stage, an inner one.
// These come last going forward, and first going back.
//
// Latency:    for N = 256 and 7 layers, about 150 cycles to the first result; 106 on eight lanes.
// Throughput: a polynomial every N / Lanes cycles, and 1 more unless Gapless. in_ready_o and
//             out_valid_o are registers, and either side may stall at any beat.
// Ranges:     every value is in [0, Q).
// Wipe:       log2(N) + 2 + max(N / (2 Lanes), butterfly_latency) cycles for the chain, and N + 2
//             for the two buffers. With Sweeps, these finish by themselves: see rs_reorder.
module rs_ntt_pipeline
  import rs_job_pkg::*;
#(
  parameter  int unsigned              Q         = 3329,
  parameter  int unsigned              N         = 256,
  parameter  int unsigned              Layers    = 7,  // log2(N), or one less
  parameter  int unsigned              Lanes     = 4,  // 4 or 8
  parameter  rs_arith_pkg::reduction_e Reduction = rs_arith_pkg::ReduceTable,
  parameter  bit                       Sweeps    = 1'b0,  // wipe_i need last only for the chain
  parameter  bit                       Gapless   = Lanes == 8,  // frames follow with no idle cycle
  localparam int unsigned              Width     = $clog2(Q),
  parameter  logic [2**(Layers+1)-1:0][Width-1:0] Twiddles = '0  // as for rs_ntt_unit
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  ntt_job_t                    job_i,
  output logic                        done_o,  // the frame's last beat enters the chain
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [Lanes-1:0][Width-1:0] in_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        busy_o
);
  localparam int unsigned Half  = Lanes / 2;          // coefficients in an element
  localparam int unsigned Beats = N / Lanes;
  localparam int unsigned Chain = $clog2(Beats) + 1;  // stages that work on whole elements
  localparam int unsigned Inner = Layers - Chain;     // and within them

  // A result may still be leaving 3.7 frames after it started. On eight lanes the butterflies take
  // as long and a frame half as long, so it is over 4.
  localparam int unsigned Frames = Lanes;

  if (Lanes != 4 && Lanes != 8) begin : gen_check_lanes
    $fatal(1, "rs_ntt_pipeline: Lanes must be 4 or 8, got %0d", Lanes);
  end

  typedef logic [$clog2(Frames):0] count_t;  // of frames

  typedef struct packed {
    logic                        valid;
    logic [Lanes-1:0][Width-1:0] data;
  } beat_t;

  // In order: out of the front buffer, into the chain, out of the chain, into the back buffer.
  beat_t first, first_q;
  beat_t head;
  beat_t tail;
  beat_t last;

  // ---- Admission. Nothing between the buffers can stall, so a frame starts only when the back has
  // room for it and for every frame ahead of it.
  count_t waiting;    // frames in the front buffer
  count_t inside_q;   // frames that have left it, and not yet reached the back
  count_t finished;   // frames in the back buffer
  logic   arrived;    // one more is
  logic   inverse_q;  // the direction of all that is inside
  logic   agrees;     // there is a job, and it has that direction
  logic   allow_q, allow;
  logic   pause;      // for the front buffer's sweep, which the back's keeps pace with
  logic   unused_front;

  // allow_q is a cycle old, so after done_o it speaks of the wrong job. The shorter path is to sit
  // that cycle out; Gapless looks at the job again.
  assign agrees = job_i.valid && job_i.inverse == inverse_q;
  assign allow  = allow_q && (agrees || !Gapless);
  assign busy_o = first_q.valid || inside_q != '0;

  always_ff @(posedge clk_i) begin
    // One frame short of full, since this flag is a cycle old.
    in_ready_o <= waiting < count_t'(Frames - 1) && !pause;
    first_q    <= first;
    inside_q   <= inside_q + count_t'(done_o) - count_t'(arrived);
    allow_q    <= agrees && (done_o ? Gapless && inside_q + finished < count_t'(Frames - 1)
                                    : inside_q + finished < count_t'(Frames));
    if (inside_q == '0) inverse_q <= job_i.inverse;
    if (rst_i) begin
      in_ready_o    <= 1'b0;
      first_q.valid <= 1'b0;
      inside_q      <= '0;
      allow_q       <= 1'b0;
      inverse_q     <= 1'b0;
    end
  end

  // The forward transform starts, and the inverse ends, on coefficients N / 2 apart.
  rs_reorder #(.Width(Half * Width), .Beats(Beats), .Frames(Frames), .Sweeps(Sweeps)) u_front (
    .clk_i, .rst_i, .wipe_i,
    .in_split_i  (1'b0),
    .push_i      (in_valid_i && in_ready_o),
    .push_data_i (in_data_i),
    .pause_o     (pause),
    .frames_o    (waiting),
    .frame_in_o  (unused_front),
    .out_split_i (!inverse_q),
    .read_allow_i(allow),
    .frame_out_o (done_o),
    .out_valid_o (first.valid),
    .out_ready_i (1'b1),
    .out_data_o  (first.data)
  );

  // The direction and the wipe, a cycle later: for the head of the chain, and each inner stage.
  logic [Inner:0][1:0] modes;

  rs_copies #(.Width(2), .Copies(1 + Inner)) u_modes (
    .clk_i,
    .in_i ({inverse_q, wipe_i}),
    .out_o(modes)
  );

  // ---- The chain. Stage s does layer s going forward, and layer Chain - 1 - s going back.
  for (genvar s = 0; s < Chain; s++) begin : gen_stage
    logic [Half-1:0][Width-1:0] a, b;  // the butterflies' operands
    logic                       in_valid;
    logic [Half-1:0][Width-1:0] x, y;  // and results
    logic                       valid;
    logic                       inverse_here_q, wipe_here_q;  // passed down, to keep fan-out low

    if (s == 0) begin : gen_first
      assign in_valid = head.valid;
      assign a        = head.data[Half-1:0];
      assign b        = head.data[Lanes-1:Half];

      assign {inverse_here_q, wipe_here_q} = modes[0];
    end else begin : gen_later
      always_ff @(posedge clk_i) begin
        inverse_here_q <= gen_stage[s-1].inverse_here_q;
        wipe_here_q    <= gen_stage[s-1].wipe_here_q;
      end

      rs_commutator #(
        .Width(Half * Width), .ForwardBit(Chain - 1 - s), .InverseBit(s - 1)
      ) u_swap (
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
      .Q(Q), .Layers(Layers), .Butterflies(Half), .TimeBits(Chain - 1), .Forward(s),
      .Inverse(Chain - 1 - s), .Reduction(Reduction), .Twiddles(Twiddles)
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

  assign tail.valid = gen_stage[Chain-1].valid;
  assign tail.data  = {gen_stage[Chain-1].y, gen_stage[Chain-1].x};

  // ---- The inner stages, switched to one end of the chain or the other. Stage s does layer
  // Chain + s in both directions, so going back the data passes them in reverse.
  for (genvar s = 0; s < Inner; s++) begin : gen_inner
    localparam int unsigned Apart = Half >> (s + 1);  // lanes between a butterfly's operands

    beat_t                      forward, backward;  // what comes before it in each direction
    beat_t                      in_q, out;
    logic [Half-1:0][Width-1:0] a, b, x, y;
    logic                       inverse_here_q, wipe_here_q;

    if (s == 0) begin : gen_after_chain
      assign forward = tail;
    end else begin : gen_after_wider
      assign forward = gen_inner[s-1].out;
    end

    if (s == Inner - 1) begin : gen_after_front
      assign backward = first_q;
    end else begin : gen_after_narrower
      assign backward = gen_inner[s+1].out;
    end

    for (genvar i = 0; i < Half; i++) begin : gen_lane
      localparam int unsigned Lane = 2 * Apart * (i / Apart) + i % Apart;

      assign a[i]                 = in_q.data[Lane];
      assign b[i]                 = in_q.data[Lane+Apart];
      assign out.data[Lane]       = x[i];
      assign out.data[Lane+Apart] = y[i];
    end

    rs_ntt_stage #(
      .Q(Q), .Layers(Layers), .Butterflies(Half), .TimeBits(Chain - 1), .Forward(Chain + s),
      .Inverse(Chain + s), .Reduction(Reduction), .Twiddles(Twiddles)
    ) u_stage (
      .clk_i, .rst_i,
      .wipe_i   (wipe_here_q),
      .inverse_i(inverse_here_q),
      .valid_i  (in_q.valid),
      .a_i      (a),
      .b_i      (b),
      .valid_o  (out.valid),
      .a_o      (x),
      .b_o      (y)
    );

    assign {inverse_here_q, wipe_here_q} = modes[1+s];

    always_ff @(posedge clk_i) begin
      in_q <= inverse_here_q ? backward : forward;
      if (rst_i) in_q.valid <= 1'b0;
    end
  end

  if (Inner == 0) begin : gen_direct
    assign head = first_q;
    assign last = tail;
  end else begin : gen_switched
    always_ff @(posedge clk_i) begin
      head <= gen_inner[0].inverse_here_q ? gen_inner[0].out : first_q;
      last <= gen_inner[0].inverse_here_q ? tail : gen_inner[Inner-1].out;
      if (rst_i) begin
        head.valid <= 1'b0;
        last.valid <= 1'b0;
      end
    end
  end

  // ---- The way out.
  logic [Lanes-1:0][Width-1:0] result;
  logic                        result_valid, result_ready;
  logic                        unused_back, unused_pause;

  rs_reorder #(.Width(Half * Width), .Beats(Beats), .Frames(Frames), .Sweeps(Sweeps)) u_back (
    .clk_i, .rst_i, .wipe_i,
    .in_split_i  (gen_stage[Chain-1].inverse_here_q),
    .push_i      (last.valid),
    .push_data_i (last.data),
    .pause_o     (unused_pause),
    .frames_o    (finished),
    .frame_in_o  (arrived),
    .out_split_i (1'b0),
    .read_allow_i(1'b1),
    .frame_out_o (unused_back),
    .out_valid_o (result_valid),
    .out_ready_i (result_ready),
    .out_data_o  (result)
  );

  rs_skid #(.Width(Lanes * Width)) u_out (
    .clk_i, .rst_i, .out_valid_o, .out_ready_i, .out_data_o,
    .in_valid_i(result_valid),
    .in_ready_o(result_ready),
    .in_data_i (result)
  );
endmodule
