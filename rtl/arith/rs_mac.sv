// SPDX-License-Identifier: Apache-2.0
//
// Multiplies polynomials in the NTT domain and sums the products: a matrix row times a vector.
//
// If Paired, the product is of pairs (FIPS 203, Algorithms 11 and 12); otherwise it is of single
// coefficients (FIPS 204, Algorithm 45). The vector's polynomials are pushed into rs_mac_vector and
// stay there. One job multiplies a streamed polynomial by one of them and adds the sum so far,
// unless it is marked `first`; a job marked `last` also sends the sum on. A job starts as soon as
// the first beat of both factors is there.
//
// With two Sums, a job says which it adds to. The jobs of two sums can then alternate, and use each
// entry of the vector twice while the next is still being made.
//
// With Laps, entries keep coming for as long as a loop runs. A job then counts from the oldest
// entry that is still needed, and says how many are needed no more. At most 8 are in use at a time.
//
// It takes Rate multipliers, or twice that if Paired. Then Lanes / 2 more multiply by gamma, except
// at half rate, where that is done in logic. Frugal pairs take three multipliers, and not four.
//
// Latency:    10 to 13 cycles, and 1 idle cycle between jobs.
// Throughput: Rate coefficients a cycle.
// Ranges:     every value is in [0, Q), with no scale factor.
// Wipe:       the vector's; and max(N / Rate, 34) + Latency + 3 cycles, with Latency as derived
//             below and at most 12, for the pipeline and then the sums and the FIFO.
module rs_mac
  import rs_job_pkg::*;
#(
  parameter  int unsigned               Q       = 3329,
  parameter  int unsigned               N       = 256,
  parameter  int unsigned               Lanes   = 4,   // of the vector's input, and of the output
  parameter  int unsigned               Rate    = 4,   // half, once or twice Lanes
  parameter  int unsigned               Vectors = 4,   // polynomials stored; a power of two
  parameter  int unsigned               Sums    = 1,   // 1 or 2
  parameter  bit                        Paired  = 1'b1,
  parameter  bit                        Frugal  = 1'b0,  // needs Paired, and not half rate
  parameter  bit                        Sweeps  = 1'b0,  // as rs_mac_vector
  parameter  bit                        Laps    = 1'b0,
  localparam int unsigned               Width   = $clog2(Q),
  parameter  logic [N/2-1:0][Width-1:0] Gammas  = '0,  // pair i is modulo X^2 - Gammas[i]
  localparam int unsigned               Wide    = Rate > Lanes ? Rate : Lanes
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  mac_job_t                    job_i,
  output logic                        done_o,
  input  logic                        vector_push_i,  // the stored factor; it cannot be stalled
  input  logic [Lanes-1:0][Width-1:0] vector_data_i,
  input  logic                        in_valid_i,     // the streamed factor
  output logic                        in_ready_o,
  input  logic [Wide-1:0][Width-1:0]  in_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        busy_o
);
  localparam int unsigned Cycles   = Wide / Rate;     // steps for one beat of the input: 1 or 2
  localparam int unsigned Terms    = Paired ? 2 : 1;  // products in one coefficient of the result
  localparam int unsigned BeatBits = $clog2(N / Wide);
  localparam int unsigned StepBits = $clog2(N / Rate);
  // From a step to its sum: a cycle to read the vector, and then rs_mac_dot.
  localparam int unsigned Latency = Terms + 2 + rs_reduce_pkg::product_latency(Width) +
                                    rs_reduce_pkg::table_latency(Q, 2 * Width + Terms - 1);

  if (!(Rate inside {Lanes / 2, Lanes, 2 * Lanes}) || Lanes % 2 != 0) begin : gen_check
    $fatal(1, "rs_mac: Lanes must be even, and Rate half, once or twice that");
  end

  if (Frugal && !(Paired && Cycles == 1)) begin : gen_check_frugal
    $fatal(1, "rs_mac: Frugal needs both coefficients of a pair in one cycle");
  end

  // ---- A step needs a beat of each factor, and credit if its sum is to leave.
  logic [StepBits-1:0] step_q;
  logic [3:0]          retired_q;  // entries that are needed no more; it wraps, as do the next two
  logic [BeatBits+3:0] written;    // beats pushed into the vector since reset
  logic [BeatBits+3:0] wanted;     // the one that this step needs,
  logic                stored;     // which is among them
  logic                ends_beat;  // the step is its beat's last
  logic                room, go, fire;

  assign wanted     = {4'(job_i.vector) + (Laps ? retired_q : '0), step_q[StepBits-1-:BeatBits]};
  assign ends_beat  = Cycles == 1 || step_q[0];
  assign go         = stored && (room || !job_i.last);
  assign fire       = go && in_valid_i;
  assign in_ready_o = go && ends_beat;
  assign done_o     = fire && step_q == '1;

  rs_chase #(.Width(BeatBits + 4)) u_chase (
    .clk_i,
    .jump_i  (!job_i.valid || done_o || rst_i),
    .head_i  (written),
    .at_i    (wanted),
    .step_i  (fire && ends_beat),
    .behind_o(stored)
  );

  // ---- The factors, pair by pair, one cycle after the step.
  logic [Wide/2-1:0][1:0][Width-1:0]     a_q;  // a0, a1
  logic [Wide/2-1:0][Terms:0][Width-1:0] b;    // b0, b1, and if Paired b1 * gamma
  logic [StepBits-1:0]                   step_q2;
  logic                                  accumulate_q, accumulate_q2;

  rs_mac_vector #(
    .Q      (Q),
    .N      (N),
    .Lanes  (Lanes),
    .Spread (Wide / Lanes),
    .Vectors(Vectors),
    .Paired (Paired),
    .UseDsp (Cycles == 1),
    .Sweeps (Sweeps),
    .Gammas (Gammas)
  ) u_vector (
    .clk_i, .rst_i, .wipe_i,
    .push_i     (vector_push_i),
    .push_data_i(vector_data_i),
    .written_o  (written),
    .read_addr_i(wanted[$clog2(Vectors)+BeatBits-1:0]),
    .read_data_o(b)
  );

  always_ff @(posedge clk_i) begin
    if (fire) step_q <= step_q + 1'b1;
    if (done_o) retired_q <= retired_q + 4'(job_i.retires);
    a_q           <= in_data_i;
    step_q2       <= step_q;
    busy_o        <= fire;
    // Low with no job, so that old sums do not go round again in the wipe.
    accumulate_q  <= job_i.valid && !job_i.first;
    accumulate_q2 <= accumulate_q;
    if (rst_i) begin
      step_q    <= '0;
      retired_q <= '0;
    end
  end

  // ---- The products. The even and the odd coefficient of a pair are formed side by side, or at
  // half rate one after the other.
  logic [Rate-1:0][Width-1:0] partial;  // the sum so far
  logic [Rate-1:0][Width-1:0] sum;      // and with this product
  logic [Wide-1:0][Width-1:0] result;   // a whole beat of that
  logic                       summed;   // `sum` is valid
  logic                       push;     // `result` is valid, and is to leave

  rs_delay #(.Width(2), .Cycles(Latency)) u_flags (
    .clk_i,
    .clear_i(rst_i),
    .in_i   ({fire, fire && ends_beat && job_i.last}),
    .out_o  ({summed, push})
  );

  for (genvar p = 0; p < (Frugal ? Rate / 2 : 0); p++) begin : gen_pair
    rs_mac_pair #(.Q(Q)) u_pair (
      .clk_i,
      .a_i    (a_q[p]),
      .b_i    (b[p]),
      .use_c_i(accumulate_q2),
      .c_i    (partial[2*p+:2]),
      .sum_o  (sum[2*p+:2])
    );

    assign result[2*p+:2] = sum[2*p+:2];
  end

  for (genvar d = 0; d < (Frugal ? 0 : Rate); d++) begin : gen_dot
    localparam int unsigned Pair = d * Cycles / 2;

    logic [Terms-1:0][Width-1:0] left, right;
    logic                        odd;

    assign odd = Cycles == 1 ? d % 2 == 1 : step_q2[0];

    if (Paired) begin : gen_paired
      // Algorithm 12: c0 = a0 * b0 + a1 * (b1 * gamma), and c1 = a0 * b1 + a1 * b0.
      assign left  = a_q[Pair];
      assign right = odd ? {b[Pair][0], b[Pair][1]} : {b[Pair][2], b[Pair][0]};
    end else begin : gen_single
      assign left  = a_q[Pair][odd];
      assign right = b[Pair][odd];
    end

    rs_mac_dot #(.Q(Q), .Terms(Terms)) u_dot (
      .clk_i,
      .a_i    (left),
      .b_i    (right),
      .use_c_i(accumulate_q2),
      .c_i    (partial[d]),
      .sum_o  (sum[d])
    );

    if (Cycles == 1) begin : gen_whole
      assign result[d] = sum[d];
    end else begin : gen_halves
      logic [Width-1:0] even_q;

      always_ff @(posedge clk_i) if (summed || rst_i) even_q <= sum[d];
      assign result[2*d+:2] = {sum[d], even_q};
    end
  end

  // ---- The sums. Each is stored before the next job reads it: a job has more steps than Latency.
  localparam int unsigned RowBits = $clog2(Sums) + StepBits;

  logic [RowBits-1:0] store_q;  // its low bits are the step; in a wipe it sweeps every row
  logic [RowBits-1:0] read_row, write_row;

  if (Sums == 1) begin : gen_one_sum
    logic unused;

    assign unused    = job_i.second;
    assign read_row  = step_q2;
    assign write_row = store_q;
  end else begin : gen_two_sums
    logic second_q, second_late;

    always_ff @(posedge clk_i) second_q <= job_i.second;

    rs_delay #(.Width(1), .Cycles(Latency - 1)) u_second (
      .clk_i, .clear_i(rst_i), .in_i(second_q), .out_o(second_late)
    );

    assign read_row  = {second_q, step_q2};
    assign write_row = wipe_i ? store_q : {second_late, store_q[StepBits-1:0]};
  end

  // In banks, so that a second sum makes the wipe no longer than that of the FIFO below.
  rs_banked_ram #(
    .Width(Rate * Width), .Depth(2 ** RowBits), .BankDepth(StepBits > 5 ? 2 ** StepBits : 32)
  ) u_sums (
    .clk_i,
    .write_i     (summed || wipe_i),
    .all_i       (wipe_i),
    .write_addr_i(write_row),
    .write_data_i(sum),
    .read_i      (1'b1),
    .read_addr_i (read_row),
    .read_data_o (partial)
  );

  always_ff @(posedge clk_i) begin
    if (summed || wipe_i) store_q <= store_q + 1'b1;
    if (rst_i && !wipe_i) store_q <= '0;
  end

  // ---- The output.
  logic [Wide-1:0][Width-1:0] wide;
  logic                       wide_valid, wide_ready;

  rs_fifo #(.Width(Wide * Width), .Depth(32), .Slack(Latency)) u_fifo (
    .clk_i, .rst_i, .wipe_i,
    .room_o     (room),
    .push_i     (push),
    .push_data_i(result),
    .out_valid_o(wide_valid),
    .out_ready_i(wide_ready),
    .out_data_o (wide)
  );

  rs_resize #(.InWidth(Wide * Width), .OutWidth(Lanes * Width)) u_narrow (
    .clk_i, .rst_i, .out_valid_o, .out_ready_i, .out_data_o,
    .in_valid_i(wide_valid),
    .in_ready_o(wide_ready),
    .in_data_i (wide)
  );

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));

  // Both factors are reduced.
  always @(posedge clk_i) begin
    if (!rst_i && !unknown) begin
      if (fire) for (int l = 0; l < Wide; l++) assert (in_data_i[l] < Width'(Q));
      if (vector_push_i) for (int l = 0; l < Lanes; l++) assert (vector_data_i[l] < Width'(Q));
    end
  end
`endif
endmodule
