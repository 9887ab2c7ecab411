// SPDX-License-Identifier: Apache-2.0
//
// Samples values below Q by rejection (FIPS 203, Algorithm 7; FIPS 204, Algorithms 30 and 31).
//
// It tests several candidates a cycle, so the survivors come with gaps. To close them, value number
// p is written to bank p mod Banks, row p / Banks. The survivors of one cycle have consecutive
// numbers, so no two want the same bank; and a row, read across the banks, is in order. The banks
// are also the output's FIFO.
//
// The input is one squeeze at a time, up to in_last_i. Once the polynomial is complete, the rest of
// the squeeze is dropped. If it is not complete by the end, the next squeeze carries on with it.
// rs_sampler_outcome reports which.
//
// Throughput: Candidates in and Lanes out a cycle. Timing and addresses depend on which candidates
//             are rejected, never on the values kept.
// Wipe:       35 cycles for the 32 rows and the read registers, whatever comes in; and 5 for clean
//             input to pass down the pipeline.
module rs_uniform_sampler
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q          = 3329,
  parameter  int unsigned N          = 256,
  parameter  int unsigned Lanes      = 4,
  parameter  int unsigned Candidates = 5,       // tested a cycle, at most
  localparam int unsigned Width      = $clog2(Q),
  parameter  int unsigned Stride     = Width,   // a candidate is the low Width of so many bits
  parameter  per_level_t  Bound      = {3{Q}}   // in place of Q, if it differs by level
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  level_t                      level_i,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [63:0]                 in_data_i,
  input  logic                        in_last_i,  // of the squeeze
  output logic                        enough_o,   // for one cycle: the squeeze was enough,
  output logic                        starved_o,  // or was not
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        busy_o
);
  localparam int unsigned BankBits = $clog2(Candidates > Lanes ? Candidates : Lanes);
  localparam int unsigned Banks    = 2 ** BankBits;
  localparam int unsigned LaneBits = $clog2(Lanes);
  localparam int unsigned RowBits  = 5;              // 32 rows: the depth of a RAM in LUTs
  localparam int unsigned PosBits  = $clog2(N) + 1;  // the top bit flips with each polynomial
  localparam int unsigned PickBits = $clog2(Candidates);

  // A cut reaches head_q in four cycles, and room_q is one older, so five cuts may be uncounted.
  // There is room for two more than that.
  localparam int unsigned Uncounted = 4 + 1;
  localparam int unsigned Limit     = (Banks << RowBits) - (Uncounted + 2) * Candidates;

  if (Candidates < 2 || Banks << RowBits > N) begin : gen_check_candidates
    $fatal(1, "rs_uniform_sampler: cannot take %0d candidates a cycle", Candidates);
  end

  logic [PosBits-1:0]        head_q;  // values accepted
  logic [PosBits-1:LaneBits] tail_q;  // beats read
  logic                      room_q;
  logic                      full_q;  // the polynomial is complete

  // ---- Cut the candidates.
  logic [Candidates-1:0][Width-1:0] window;
  logic [Candidates-1:0]            present;
  logic                             taking, needs_word;

  assign in_ready_o = taking && (full_q || (room_q && needs_word));
  assign busy_o     = present[0];

  rs_cutter #(.Width(Width), .Stride(Stride), .Count(Candidates)) u_cutter (
    .clk_i, .in_data_i,
    .rst_i       (rst_i || enough_o),
    .step_i      (room_q && !full_q),
    .needs_word_o(needs_word),
    .in_valid_i  (in_valid_i && taking),
    .present_o   (present),
    .values_o    (window)
  );

  // ---- Test them, and count the survivors.
  logic [Candidates-1:0][Width-1:0] window_q, window_q2, window_q3;
  logic [Candidates-1:0]            good_q, good_q2;
  logic [Candidates:0][BankBits:0]  ahead_d, ahead_q;     // survivors before each one; then in all
  logic                             tested_q, counted_q;  // good_q and ahead_q belong to a cut

  // Counted in gates: a chain of adders this small would be slower.
  always_comb begin
    ahead_d = '0;
    for (int c = 0; c < Candidates; c++) begin
      logic carry;
      carry = good_q[c];
      for (int b = 0; b <= BankBits; b++) begin
        ahead_d[c+1][b] = ahead_d[c][b] ^ carry;
        carry &= ahead_d[c][b];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    for (int c = 0; c < Candidates; c++) begin
      good_q[c] <= present[c] && window[c] < Width'(at_level(Bound, level_i));
    end
    tested_q  <= present[0];
    window_q  <= window;

    good_q2   <= good_q;
    ahead_q   <= ahead_d;
    counted_q <= tested_q;
    window_q2 <= window_q;

    window_q3 <= wipe_i ? '0 : window_q2;
    if (rst_i) begin
      good_q    <= '0;
      tested_q  <= 1'b0;
      good_q2   <= '0;
      ahead_q   <= '0;
      counted_q <= 1'b0;
    end
  end

  // ---- Advance the head, and stop it at the polynomial's end. Values past the N-th are still
  // written, but where the next polynomial will overwrite them.
  logic [PosBits-1:0] head;
  logic               completes, resumes;

  assign head      = head_q + PosBits'(ahead_q[Candidates]);
  assign completes = head[PosBits-1] != head_q[PosBits-1];

  always_ff @(posedge clk_i) begin
    if (!full_q) begin
      full_q <= completes;
      head_q <= completes ? head & PosBits'(N) : head;
    end
    if (resumes) full_q <= 1'b0;
    room_q <= PosBits'(head_q - {tail_q, LaneBits'(0)}) < PosBits'(Limit);
    if (rst_i) begin
      full_q <= 1'b0;
      head_q <= '0;
      room_q <= 1'b0;
    end
  end

  // Unless it is full, the sampler first uses up the candidates that the last word still holds.
  rs_sampler_outcome u_outcome (
    .clk_i, .rst_i, .enough_o, .starved_o,
    .last_i   (in_valid_i && in_ready_o && in_last_i),
    .drained_i((full_q || needs_word) && !present[0] && !tested_q && !counted_q),
    .full_i   (full_q),
    .taking_o (taking),
    .resumes_o(resumes)
  );

  // ---- Each bank looks for the survivor that belongs in it.
  logic [Banks-1:0][Width-1:0] row;

  for (genvar b = 0; b < Banks; b++) begin : gen_bank
    logic [BankBits:0]   distance;        // b - head, signed
    logic [BankBits-1:0] rank;            // so it wants the survivor that has this many before it,
    logic                wrapped;         // and in the row after the head's if it lies below
    logic                hit, hit_q;      // there is such a one:
    logic [PickBits-1:0] pick_d, pick_q;  // this candidate
    logic [RowBits-1:0]  row_q;
    logic [Width-1:0]    value;

    // A table, since a subtractor this small would be slower.
    always_comb begin
      distance = '0;
      for (int h = 0; h < Banks; h++) begin
        if (32'(head_q[BankBits-1:0]) == h) distance = (BankBits + 1)'(b - h);
      end
    end

    assign rank    = distance[BankBits-1:0];
    assign wrapped = distance[BankBits];

    always_comb begin
      hit    = 1'b0;
      pick_d = '0;
      for (int c = 0; c < Candidates; c++) begin
        if (good_q2[c] && ahead_q[c] == {1'b0, rank}) begin
          hit    = 1'b1;
          pick_d = pick_d | PickBits'(c);
        end
      end
    end

    always_ff @(posedge clk_i) begin
      pick_q <= pick_d;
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

  // ---- Read out. A value is written a cycle after head_q counts it, which u_chase's delay covers.
  logic stored, read;

  assign read = stored && (!out_valid_o || out_ready_i);

  rs_chase #(.Width(PosBits - LaneBits)) u_chase (
    .clk_i,
    .jump_i  (rst_i),
    .head_i  (head_q[PosBits-1:LaneBits]),
    .at_i    (tail_q),
    .step_i  (read),
    .behind_o(stored)
  );

  always_ff @(posedge clk_i) begin
    if (read) tail_q <= tail_q + 1'b1;
    out_valid_o <= read || (out_valid_o && !out_ready_i);
    if (rst_i) begin
      tail_q      <= '0;
      out_valid_o <= 1'b0;
    end
  end

  if (Banks == Lanes) begin : gen_whole_row
    assign out_data_o = row;
  end else begin : gen_part_row
    logic [BankBits-1:LaneBits] part_q;  // which beat of the row is on offer

    always_ff @(posedge clk_i) begin
      if (!out_valid_o || out_ready_i) part_q <= tail_q[BankBits-1:LaneBits];
    end

    rs_mux #(.Width(Lanes * Width), .Inputs(Banks / Lanes)) u_part (
      .select_i(part_q),
      .in_i    (row),
      .out_o   (out_data_o)
    );
  end

`ifndef SYNTHESIS
  rs_check_stream #(.Width(Lanes * Width)) u_check_out (
    .clk_i, .rst_i, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_data_o)
  );
`endif
endmodule
