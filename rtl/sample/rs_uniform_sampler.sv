// SPDX-License-Identifier: Apache-2.0
//
// Rejection sampling of values below Q (FIPS 203, Algorithm 7; FIPS 204, Algorithms 30 and 31), up
// to Candidates at a time. Each is the low bits of the next Stride bits.
//
// A job is the words up to in_last_i. A few cycles later comes one verdict: enough_o, and the rest
// of the job is dropped; or starved_o, and the next job carries on with the same polynomial.
// Accepted values go round Banks small RAMs, which close the gaps and also serve as the FIFO.
//
// Throughput: Candidates in and Lanes out a cycle. Timing and addresses depend on which
//             candidates are rejected, never on the values kept.
module rs_uniform_sampler
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q          = 3329,
  parameter  int unsigned N          = 256,
  parameter  int unsigned Lanes      = 4,
  parameter  int unsigned Candidates = 5,
  localparam int unsigned Width      = $clog2(Q),
  parameter  int unsigned Stride     = Width,
  parameter  per_level_t  Bound      = {3{Q}}  // in place of Q, if it differs by level
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  level_t                      level_i,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [63:0]                 in_data_i,
  input  logic                        in_last_i,
  output logic                        enough_o,
  output logic                        starved_o,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        busy_o
);
  localparam int unsigned BankBits = $clog2(Candidates > Lanes ? Candidates : Lanes);
  localparam int unsigned Banks    = 2 ** BankBits;
  localparam int unsigned LaneBits = $clog2(Lanes);
  localparam int unsigned RowBits  = 5;
  localparam int unsigned PosBits  = $clog2(N) + 1;
  localparam int unsigned PickBits = $clog2(Candidates);

  if (Candidates < 2 || Banks << RowBits > N) begin : gen_check_candidates
    $fatal(1, "rs_uniform_sampler: cannot take %0d candidates a cycle", Candidates);
  end

  logic [Candidates-1:0][Width-1:0] window, window_q, window_q2, window_q3;
  logic [Candidates-1:0]            present, good_q, good_q2;
  logic [Candidates:0][BankBits:0]  ahead, ahead_q;    // accepted before each candidate
  logic [PosBits-1:0]               head_q, head;      // count values
  logic [PosBits-1:LaneBits]        tail_q;            // counts beats
  logic room_q, ended_q, judged_q, full_q, needs_word, cut, tested_q, counted_q;
  logic judge, stored, read;

  // ---- Cut and test.
  assign in_ready_o = !ended_q && (full_q || (room_q && needs_word));
  assign judge      = ended_q && !judged_q && (full_q || needs_word) && !cut && !tested_q &&
                      !counted_q;
  assign cut        = present[0];
  assign busy_o     = cut;

  rs_cutter #(.Width(Width), .Stride(Stride), .Count(Candidates)) u_cutter (
    .clk_i, .in_data_i,
    .rst_i       (rst_i || enough_o),
    .step_i      (room_q && !full_q),
    .needs_word_o(needs_word),
    .in_valid_i  (in_valid_i && !ended_q),
    .present_o   (present),
    .values_o    (window)
  );

  assign head = head_q + PosBits'(ahead_q[Candidates]);

  // Counted in gates: a chain of adders this small would be slower.
  always_comb begin
    ahead = '0;
    for (int c = 0; c < Candidates; c++) begin
      logic carry;
      carry = good_q[c];
      for (int b = 0; b <= BankBits; b++) begin
        ahead[c+1][b] = ahead[c][b] ^ carry;
        carry &= ahead[c][b];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    {tested_q, counted_q}            <= {cut, tested_q};
    {window_q, window_q2, window_q3} <= {window, window_q, window_q2};
    {good_q2, ahead_q}               <= {good_q, ahead};
    for (int c = 0; c < Candidates; c++) begin
      good_q[c] <= present[c] && window[c] < Width'(at_level(Bound, level_i));
    end

    // Values past the N-th land where the next polynomial will overwrite them.
    if (!full_q) begin
      full_q <= head[PosBits-1] != head_q[PosBits-1];
      head_q <= head[PosBits-1] != head_q[PosBits-1] ? head & PosBits'(N) : head;
    end
    room_q <= PosBits'(head_q - {tail_q, LaneBits'(0)}) <
                PosBits'((Banks << RowBits) - 7 * Candidates);

    enough_o  <= judge && full_q;
    starved_o <= judge && !full_q;
    judged_q  <= judge || starved_o;
    if (in_valid_i && in_ready_o && in_last_i) ended_q <= 1'b1;
    // After a starved verdict, wait one cycle more while the source drops its later words.
    if (judged_q && !starved_o) {ended_q, full_q} <= '0;
    if (rst_i) begin
      {tested_q, counted_q, good_q, good_q2, ahead_q} <= '0;
      {full_q, head_q, room_q}                        <= '0;
      {enough_o, starved_o, judged_q, ended_q}        <= '0;
    end
  end

  // ---- Bank b takes the accepted candidate whose position is b mod Banks.
  logic [Banks-1:0][Width-1:0] row;

  for (genvar b = 0; b < Banks; b++) begin : gen_bank
    logic [BankBits-1:0] rank;
    logic [PickBits-1:0] pick, pick_q;
    logic [RowBits-1:0]  row_q;
    logic [Width-1:0]    value;
    logic                wrapped, hit, hit_q;

    always_comb begin
      {wrapped, rank} = '0;
      for (int h = 0; h < Banks; h++) begin
        if (32'(head_q[BankBits-1:0]) == h) {wrapped, rank} = (BankBits + 1)'(b - h);
      end
    end

    always_comb begin
      {hit, pick} = '0;
      for (int c = 0; c < Candidates; c++) begin
        if (good_q2[c] && ahead_q[c] == {1'b0, rank}) {hit, pick} |= {1'b1, PickBits'(c)};
      end
    end

    always_ff @(posedge clk_i) begin
      pick_q <= pick;
      hit_q  <= hit || wipe_i;
      // In the wipe the row just counts; otherwise it follows the head.
      row_q  <= (wipe_i ? row_q : head_q[BankBits+:RowBits]) + RowBits'(wrapped || wipe_i);
      if (rst_i && !wipe_i) row_q <= '0;
    end

    rs_mux #(.Width(Width), .Inputs(Candidates)) u_pick (
      .select_i(pick_q),
      .in_i    (window_q3),
      .out_o   (value)
    );

    rs_ram #(.Width(Width), .Depth(2 ** RowBits)) u_ram (
      .clk_i,
      .write_i     (hit_q),
      .write_addr_i(row_q),
      .write_data_i(value),
      .read_i      (!out_valid_o || out_ready_i),
      .read_addr_i (tail_q[BankBits+:RowBits]),
      .read_data_o (row[b])
    );
  end

  // ---- Read out.
  rs_chase #(.Width(PosBits - LaneBits)) u_chase (
    .clk_i, .jump_i(rst_i), .head_i(head_q[PosBits-1:LaneBits]), .at_i(tail_q), .step_i(read),
    .behind_o(stored)
  );

  assign read = stored && (!out_valid_o || out_ready_i);

  always_ff @(posedge clk_i) begin
    if (read) tail_q <= tail_q + 1'b1;
    out_valid_o <= read || (out_valid_o && !out_ready_i);
    if (rst_i) {tail_q, out_valid_o} <= '0;
  end

  if (Banks == Lanes) begin : gen_whole_row
    assign out_data_o = row;
  end else begin : gen_part_row
    logic [BankBits-1:LaneBits] part_q;

    always_ff @(posedge clk_i) begin
      if (!out_valid_o || out_ready_i) part_q <= tail_q[BankBits-1:LaneBits];
    end

    rs_mux #(.Width(Lanes * Width), .Inputs(Banks / Lanes)) u_part (
      .select_i(part_q),
      .in_i    (row),
      .out_o   (out_data_o)
    );
  end
endmodule
