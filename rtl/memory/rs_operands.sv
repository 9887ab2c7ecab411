// SPDX-License-Identifier: Apache-2.0
//
// Holds the polynomials that rs_mac will stream, as a FIFO or as a store that jobs read from.
//
// Without Kept it is a plain FIFO. With Kept, the n-th polynomial written stays as operand n, and
// each job streams one operand, as often as the program likes: signing multiplies by the same
// matrix in every attempt. A job may start before its operand is complete, and then follows the
// writer beat by beat. The store has Banks copies, one for each key slot that it serves.
//
// Latency:    3 or 4 cycles.
// Throughput: 1 beat a cycle each way. The store never stalls its input.
// Wipe:       Depth + 2 cycles, or for the store BankDepth + 2 if that is less. A store that Sweeps
//             needs only 32 of wipe_i; its rs_sweeper clears the other rows that were written.
module rs_operands
  import rs_job_pkg::*;
#(
  parameter int unsigned InWidth   = 48,
  parameter int unsigned OutWidth  = 48,     // half, once or twice InWidth
  parameter int unsigned Beats     = 64,     // of a polynomial, at the output
  parameter int unsigned Depth     = 256,    // beats that it holds, in each bank
  parameter int unsigned BankDepth = Depth,  // of the RAM within a bank, as rs_banked_ram
  parameter bit          Kept      = 1'b0,
  parameter bit          Sweeps    = 1'b0,
  parameter int unsigned Banks     = 1
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                wipe_i,
  input  logic [Banks-1:0]    wipe_banks_i,  // the banks that wipe_i overwrites
  input  slot_t               bank_i,        // the bank in use
  input  logic                filled_i,      // an earlier command has written all of it
  input  logic                rewind_i,      // resets the reader, but keeps the operands
  input  recall_job_t         job_i,
  output logic                done_o,
  input  logic                in_valid_i,
  output logic                in_ready_o,
  input  logic [InWidth-1:0]  in_data_i,
  output logic                out_valid_o,
  input  logic                out_ready_i,
  output logic [OutWidth-1:0] out_data_o,
  output logic                idle_o         // every beat taken is in the RAM
);
  // ---- Into the RAM, at the output's width.
  logic [OutWidth-1:0] entry;
  logic                entry_valid, entry_ready;
  logic                moved_q;  // a beat was taken, or a job ended, in the previous cycle
  logic                half_q;   // u_widen holds the first half of an entry

  assign idle_o = !moved_q && !half_q;

  always_ff @(posedge clk_i) begin
    moved_q <= (in_valid_i && in_ready_o) || done_o;
    half_q  <= OutWidth > InWidth && !rst_i && (half_q ^ (in_valid_i && in_ready_o));
  end

  rs_resize #(.InWidth(InWidth), .OutWidth(OutWidth)) u_widen (
    .clk_i, .rst_i, .in_valid_i, .in_ready_o, .in_data_i,
    .out_valid_o(entry_valid),
    .out_ready_i(entry_ready),
    .out_data_o (entry)
  );

  // ---- Out of its read register, which a block RAM makes too slow to feed a multiplier.
  logic [OutWidth-1:0] held;
  logic                held_valid, held_ready;

  rs_skid #(.Width(OutWidth)) u_out (
    .clk_i, .out_valid_o, .out_ready_i, .out_data_o,
    .rst_i     (rst_i || rewind_i),
    .in_valid_i(held_valid),
    .in_ready_o(held_ready),
    .in_data_i (held)
  );

  if (!Kept) begin : gen_fifo
    logic unused;

    assign unused = ^{job_i, wipe_banks_i, bank_i, filled_i};
    assign done_o = 1'b0;

    rs_fifo #(.Width(OutWidth), .Depth(Depth)) u_fifo (
      .clk_i, .rst_i, .wipe_i,
      .room_o     (entry_ready),
      .push_i     (entry_valid && entry_ready),
      .push_data_i(entry),
      .out_valid_o(held_valid),
      .out_ready_i(held_ready),
      .out_data_o (held)
    );
  end else begin : gen_kept
    localparam int unsigned BeatBits  = $clog2(Beats);
    localparam int unsigned AddrWidth = $clog2(Depth);

    logic [Banks-1:0][OutWidth-1:0] rows;     // what each bank has read
    logic [AddrWidth:0]             head_q;   // entries written; the top bit means all of them
    logic [BeatBits-1:0]            beat_q;   // of the job's operand
    logic [AddrWidth:0]             wanted;   // the address of that beat
    logic                           written;  // which may be read
    logic                           free;     // the read register can take it
    logic                           read;

    assign entry_ready = 1'b1;  // the compiler has checked that every operand fits
    assign wanted      = (AddrWidth + 1)'({job_i.operand, beat_q});
    assign free        = !held_valid || held_ready;
    assign read        = written && free;
    assign done_o      = read && beat_q == '1;

    // The pointers never wrap, and may be a whole bank apart; hence the zero above each.
    rs_chase #(.Width(AddrWidth + 2)) u_chase (
      .clk_i,
      .jump_i  (!job_i.valid || done_o || rst_i),
      .head_i  ({1'b0, head_q[AddrWidth] || filled_i, head_q[AddrWidth-1:0]}),
      .at_i    ({1'b0, wanted}),
      .step_i  (read),
      .behind_o(written)
    );

    typedef struct packed {
      logic [Banks-1:0]     banks;
      logic                 wipes;
      logic [AddrWidth-1:0] addr;
      logic [OutWidth-1:0]  data;
    } write_t;

    write_t wish;   // of the input or the wipe
    write_t write;

    assign wish = '{
      banks: wipe_i ? wipe_banks_i : Banks'(entry_valid) << bank_i,
      wipes: wipe_i,
      addr:  head_q[AddrWidth-1:0],
      data:  entry
    };

    if (Sweeps && Depth > 32) begin : gen_sweeper
      write_t               wish_q;
      logic                 entry_q;  // wish_q is an entry
      logic [AddrWidth-1:0] top_q;    // the last row that the command wrote
      logic [AddrWidth-1:0] row;
      logic                 sweep, unused_meets;

      // The sweeper and the write run a cycle late, since entry_valid comes at the end of its own.
      // No read waits for that: `written` is a cycle behind head_q too.
      always_ff @(posedge clk_i) begin
        wish_q  <= wish;
        entry_q <= entry_valid;
        if (entry_q) top_q <= wish_q.addr;
        // A wipe that reaches the last row, as the one after reset does, leaves nothing to sweep.
        if (wish_q.wipes && wish_q.addr == AddrWidth'(Depth - 1)) top_q <= '0;
      end

      rs_sweeper #(.Depth(Depth)) u_sweeper (
        .clk_i,
        .wipe_i (wish_q.wipes),
        .top_i  (top_q),
        .write_i(entry_q),
        .head_i (wish_q.addr),
        .sweep_o(sweep),
        .meets_o(unused_meets),
        .addr_o (row)
      );

      assign write = '{sweep ? '1 : wish_q.banks, wish_q.wipes, row, sweep ? '0 : wish_q.data};
    end else begin : gen_no_sweeper
      assign write = wish;
    end

    for (genvar b = 0; b < Banks; b++) begin : gen_bank
      rs_banked_ram #(.Width(OutWidth), .Depth(Depth), .BankDepth(BankDepth)) u_ram (
        .clk_i,
        .write_i     (write.banks[b]),
        .all_i       (write.wipes),
        .write_addr_i(write.addr),
        .write_data_i(write.data),
        .read_i      (free),
        .read_addr_i (wanted[AddrWidth-1:0]),
        .read_data_o (rows[b])
      );
    end

    always_comb begin
      held = rows[0];
      for (int b = 1; b < Banks; b++) if (32'(bank_i) == b) held = rows[b];
    end

    always_ff @(posedge clk_i) begin
      if (entry_valid || wipe_i) head_q <= head_q + 1'b1;
      if (read) beat_q <= beat_q + 1'b1;
      if (free) held_valid <= read;
      if (rst_i || rewind_i) begin
        beat_q     <= '0;
        held_valid <= 1'b0;
      end
      if (rst_i && !wipe_i) head_q <= '0;
    end

`ifndef SYNTHESIS
    rs_check_job u_check_job (
      .clk_i, .rst_i(rst_i || rewind_i), .valid_i(job_i.valid), .done_i(done_o)
    );
`endif
  end
endmodule
