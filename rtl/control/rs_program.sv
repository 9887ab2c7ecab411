// SPDX-License-Identifier: Apache-2.0
//
// Hands a unit its jobs. Each program runs from its place in Entries to a row of Jobs that is not
// valid, so programs that end alike share rows. rst_i selects a program; rewind_i restarts at a
// row.
//
// The last rows of a program may be a loop. Once it has finished, again_i takes it back to its
// place in Returns.
//
// upset_o tells of a flipped bit in any register here. The job and the row have a parity bit each,
// and the other registers are compared with what they should hold. The parities are odd, so that
// synthesis finds no register to merge them with.
//
// Latency:    a job follows done_i by 1 cycle, and the end of rst_i, rewind_i or again_i by 1.
// Throughput: 1 job a cycle.
module rs_program
  import rs_job_pkg::*;
#(
  parameter int unsigned      Width       = 2,  // of a job, whose top bit is `valid`
  parameter int unsigned      Depth       = 1,
  parameter logic [Width-1:0] Jobs[Depth] = '{default: '0},
  parameter entries_t         Entries     = '0,
  parameter entries_t         Returns     = '0,
  // Bits that every job has set, and that the unit ignores between jobs. They are wired high, so
  // that synthesis sees a constant.
  parameter logic [Width-1:0] Steady      = '0,
  // For each bit of a job, the highest that equals it in every row. They share that one's register.
  // Synthesis would merge them anyway, and a flip of what counts twice would keep the parity.
  // Width or more names no register: the bit is zero in every row, and is wired low.
  parameter logic [Width-1:0][7:0] Twins  = '0,
  // A long table may be given here in place of Jobs, and then goes into block RAM. A word is a
  // row's parity, and below it the bits that have a register, side by side.
  parameter int unsigned      RamWidth    = 1,
  parameter int unsigned      RamDepth    = 1,  // with a row after the last, if pc_q can name one
  parameter logic [RamWidth-1:0] Ram[RamDepth] = '{default: '0}
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  program_t         program_i,   // settled a cycle before the last of rst_i
  input  logic             rewind_i,
  input  row_t             row_i,
  input  logic             again_i,     // only with finished_o
  input  logic             done_i,
  output logic [Width-1:0] job_o,       // but for Steady, zero while there is none
  output logic             finished_o,  // the program has reached its end
  output logic             upset_o      // a bit has flipped; no later than 1 cycle after job_o
);
  localparam int unsigned PcWidth = Depth > 1 ? $clog2(Depth) : 1;
  localparam int unsigned Numbers = 2 ** $bits(program_t);
  localparam int unsigned Pages   = (Depth + 63) / 64;

  // The table is cut into pages, since elaborators take quadratic time over one long constant.
  typedef logic [63:0][Width-1:0] page_t;

  function automatic page_t page(int unsigned p);
    for (int i = 0; i < 64; i++) page[i] = 64 * p + i < Depth ? Jobs[(64*p+i)%Depth] : '0;
  endfunction

  function automatic logic [63:0] column(page_t rows, int unsigned b);
    for (int i = 0; i < 64; i++) column[i] = 1'(rows[i] >> b);
  endfunction

  function automatic logic [Width-1:0] stored();
    for (int b = 0; b < Width; b++) stored[b] = 32'(Twins[b]) == b;
  endfunction

  localparam logic [Width-1:0] Stored = stored();  // the bits of job_q that are read

  function automatic int unsigned place(int unsigned b);
    place = 0;
    for (int below = 0; below < b; below++) place += 32'(Stored[below]);
  endfunction

  function automatic logic [63:0] parities(page_t rows);
    for (int i = 0; i < 64; i++) parities[i] = ~^(rows[i] & Stored);
  endfunction

  function automatic logic [Numbers-1:0][PcWidth-1:0] narrowed(entries_t rows);
    for (int p = 0; p < Numbers; p++) narrowed[p] = PcWidth'(rows[p]);
  endfunction

  logic [Width:0]     next;     // row pc_q, below its parity
  logic [Width-1:0]   job_q;
  logic [PcWidth-1:0] pc_q;     // the row after job_q's
  logic [PcWidth-1:0] entry, entry_q;
  logic [PcWidth-1:0] back, back_q;
  logic               fetch_q;  // the first job is not yet loaded
  logic               stale_q;  // entry_q or back_q was not what its table says

  (* keep, dont_touch = "true", preserve, syn_preserve = 1 *)
  logic job_parity_q, pc_parity_q, fetch_parity_q;

  for (genvar b = 0; b < Width; b++) begin : gen_job
    localparam int unsigned Twin = 32'(Twins[b]);

    assign job_o[b] = (Twin < Width && job_q[Twin%Width]) || Steady[b];
  end

  assign finished_o = !job_q[Width-1] && !fetch_q;

  rs_rom #(.Width(PcWidth), .Depth(Numbers), .Words(narrowed(Entries))) u_entries (
    .addr_i(program_i),
    .data_o(entry)
  );

  rs_rom #(.Width(PcWidth), .Depth(Numbers), .Words(narrowed(Returns))) u_returns (
    .addr_i(program_i),
    .data_o(back)
  );

  if (RamDepth == 1) begin : gen_logic
    logic [Pages-1:0][Width:0] paged;  // `next`, if each page were the right one

    for (genvar p = 0; p < Pages; p++) begin : gen_page
      localparam page_t       Rows     = page(p);
      localparam logic [63:0] Parities = parities(Rows);

      assign paged[p][Width] = 1'(Parities >> 6'(pc_q));

      for (genvar b = 0; b < Width; b++) begin : gen_bit
        localparam logic [63:0] Column = column(Rows, b);
        assign paged[p][b] = 1'(Column >> 6'(pc_q));
      end
    end

    if (Pages == 1) begin : gen_short
      assign next = paged[0];
    end else begin : gen_long
      rs_mux #(.Width(Width + 1), .Inputs(Pages)) u_page (
        .select_i(pc_q[PcWidth-1:6]),
        .in_i    (paged),
        .out_o   (next)
      );
    end
  end else begin : gen_ram
    logic [PcWidth-1:0] pc_d;

    (* rom_style = "block" *)
    logic [RamWidth-1:0] word_q;  // the RAM's read register, which moves with pc_q

    assign pc_d = rst_i ? entry_q : rewind_i ? PcWidth'(row_i) : again_i ? back_q : pc_q + 1'b1;

    always_ff @(posedge clk_i) begin
      if (rst_i || rewind_i || again_i || fetch_q || done_i) word_q <= Ram[pc_d];
    end

    assign next[Width] = word_q[RamWidth-1];

    for (genvar b = 0; b < Width; b++) begin : gen_bit
      assign next[b] = Stored[b] && word_q[place(b)];
    end
  end

  always_ff @(posedge clk_i) begin
    // Registered, or synthesis mixes rst_i, which comes from far, into the look-up.
    entry_q <= entry;
    back_q  <= back;
    fetch_q <= rst_i || rewind_i || again_i;
    if (fetch_q || done_i) begin
      job_q <= next[Width-1:0];
      pc_q  <= pc_q + 1'b1;
    end
    if (again_i) pc_q <= back_q;
    if (rewind_i) pc_q <= PcWidth'(row_i);
    if (rst_i) pc_q <= entry_q;
    if (rst_i || rewind_i) job_q <= '0;
  end

  always_ff @(posedge clk_i) begin
    fetch_parity_q <= !(rst_i || rewind_i || again_i);
    if (fetch_q || done_i) begin
      job_parity_q <= next[Width];
      pc_parity_q  <= ~^(pc_q + 1'b1);
    end
    if (again_i) pc_parity_q <= ~^back_q;
    if (rewind_i) pc_parity_q <= ~^(PcWidth'(row_i));
    if (rst_i) pc_parity_q <= ~^entry_q;
    if (rst_i || rewind_i) job_parity_q <= 1'b1;

    // program_i changes a cycle before rst_i at the soonest, so that is not taken for a flip.
    stale_q <= entry_q != entry || back_q != back;
    upset_o <= (stale_q && !rst_i) ||
               ~^{job_q & Stored, job_parity_q, pc_q, pc_parity_q, fetch_q, fetch_parity_q};
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  DoneHasJob_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 done_i |-> job_q[Width-1]);
  RowInRange_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 rewind_i |-> 32'(row_i) < Depth);
`endif
endmodule
