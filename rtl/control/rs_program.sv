// SPDX-License-Identifier: Apache-2.0
//
// Hands a unit its jobs. Each program runs from its place in Entries to a row of Jobs that is not
// valid, so programs that end alike share rows. rst_i selects a program; rewind_i restarts at a
// row.
//
// The last rows of a program may be a loop. Once it has finished, again_i takes it back to its
// place in Returns.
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
  parameter logic [Width-1:0] Steady      = '0
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  program_t         program_i,  // settled a cycle before the last of rst_i
  input  logic             rewind_i,
  input  row_t             row_i,
  input  logic             again_i,    // only with finished_o
  input  logic             done_i,
  output logic [Width-1:0] job_o,      // but for Steady, zero while there is none
  output logic             finished_o  // the program has reached its end
);
  localparam int unsigned PcWidth = Depth > 1 ? $clog2(Depth) : 1;
  localparam int unsigned Pages   = (Depth + 63) / 64;

  // The table is cut into pages, since elaborators take quadratic time over one long constant.
  typedef logic [63:0][Width-1:0] page_t;

  function automatic page_t page(int unsigned p);
    for (int i = 0; i < 64; i++) page[i] = 64 * p + i < Depth ? Jobs[(64*p+i)%Depth] : '0;
  endfunction

  function automatic logic [63:0] column(page_t rows, int unsigned b);
    for (int i = 0; i < 64; i++) column[i] = 1'(rows[i] >> b);
  endfunction

  function automatic logic [63:0][PcWidth-1:0] narrowed(entries_t rows);
    for (int p = 0; p < 64; p++) narrowed[p] = PcWidth'(rows[p]);
  endfunction

  logic [Pages-1:0][Width-1:0] paged;    // row pc_q of each page
  logic [Width-1:0]            next, job_q;
  logic [PcWidth-1:0]          pc_q;     // the row after job_q's
  logic [PcWidth-1:0]          entry, entry_q;
  logic [PcWidth-1:0]          back, back_q;
  logic                        fetch_q;  // the first job is not yet loaded

  assign job_o      = job_q | Steady;
  assign finished_o = !job_q[Width-1] && !fetch_q;

  rs_rom #(.Width(PcWidth), .Depth(64), .Words(narrowed(Entries))) u_entries (
    .addr_i(program_i),
    .data_o(entry)
  );

  rs_rom #(.Width(PcWidth), .Depth(64), .Words(narrowed(Returns))) u_returns (
    .addr_i(program_i),
    .data_o(back)
  );

  for (genvar p = 0; p < Pages; p++) begin : gen_page
    localparam page_t Rows = page(p);

    for (genvar b = 0; b < Width; b++) begin : gen_bit
      localparam logic [63:0] Column = column(Rows, b);
      assign paged[p][b] = 1'(Column >> 6'(pc_q));
    end
  end

  if (Pages == 1) begin : gen_short
    assign next = paged[0];
  end else begin : gen_long
    rs_mux #(.Width(Width), .Inputs(Pages)) u_page (
      .select_i(pc_q[PcWidth-1:6]),
      .in_i    (paged),
      .out_o   (next)
    );
  end

  always_ff @(posedge clk_i) begin
    // Registered, or synthesis mixes rst_i, which comes from far, into the look-up.
    entry_q <= entry;
    back_q  <= back;
    fetch_q <= rst_i || rewind_i || again_i;
    if (fetch_q || done_i) begin
      job_q <= next;
      pc_q  <= pc_q + 1'b1;
    end
    if (again_i) pc_q <= back_q;
    if (rewind_i) pc_q <= PcWidth'(row_i);
    if (rst_i) pc_q <= entry_q;
    if (rst_i || rewind_i) job_q <= '0;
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
