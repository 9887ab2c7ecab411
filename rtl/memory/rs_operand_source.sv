// SPDX-License-Identifier: Apache-2.0
//
// Where rs_mac's streamed polynomials wait: in the working memory, which every wipe clears, or in
// one of Slots resident keys. A program that fills its key slot writes there, and one that reads
// its slot takes all its operands from there.
//
// Between jobs the slots' read register shows polynomial 0 of the command's slot, and goes on
// showing it after the wipe. So that polynomial must be public, which the compiler checks.
//
// Latency: as rs_operands.
// Wipe:    as rs_operands, for the working memory and for the slots in empty_i.
module rs_operand_source
  import rs_job_pkg::*;
#(
  parameter int unsigned InWidth   = 48,
  parameter int unsigned OutWidth  = 48,
  parameter int unsigned Beats     = 64,    // of a polynomial, at the output
  parameter int unsigned Depth     = 256,   // of the working memory, in such beats
  parameter bit          Kept      = 1'b0,  // jobs recall from the working memory; else a FIFO
  parameter bit          Sweeps    = 1'b0,  // the working memory does, as rs_operands says
  parameter int unsigned BankDepth = 2**20, // of either memory, as rs_banked_ram
  parameter int unsigned Slots     = 0,
  parameter int unsigned SlotDepth = 64
) (
  input  logic                clk_i,
  input  logic                rst_i,     // between commands
  input  logic                wipe_i,
  input  logic                rewind_i,  // between programs
  input  phase_t              phase_i,
  input  slot_t               slot_i,
  input  logic [7:0]          empty_i,   // the slots that a wipe overwrites
  input  recall_job_t         job_i,
  output logic                done_o,
  input  logic                in_valid_i,
  output logic                in_ready_o,
  input  logic [InWidth-1:0]  in_data_i,
  output logic                out_valid_o,
  input  logic                out_ready_i,
  output logic [OutWidth-1:0] out_data_o,
  output logic                idle_o     // every beat taken is in a RAM
);
  // The outputs of one rs_operands.
  typedef struct packed {
    logic                done, ready, valid, idle;
    logic [OutWidth-1:0] data;
  } side_t;

  side_t work, resident;
  logic  fills, reads;

  assign fills       = Slots > 0 && phase_i.fills_slot;
  assign reads       = Slots > 0 && phase_i.reads_slot;
  assign done_o      = work.done || resident.done;
  assign in_ready_o  = fills ? resident.ready : work.ready;
  assign out_valid_o = work.valid || resident.valid;
  assign out_data_o  = reads ? resident.data : work.data;
  assign idle_o      = work.idle && resident.idle;

  rs_operands #(
    .InWidth(InWidth), .OutWidth(OutWidth), .Beats(Beats), .Depth(Depth), .Kept(Kept),
    .BankDepth(BankDepth), .Sweeps(Sweeps)
  ) u_work (
    .clk_i,
    .rst_i,
    .wipe_i,
    .wipe_banks_i(1'b1),
    .bank_i      ('0),
    .filled_i    (1'b0),
    .rewind_i,
    .job_i       (reads ? '0 : job_i),
    .done_o      (work.done),
    .in_valid_i  (in_valid_i && !fills),
    .in_ready_o  (work.ready),
    .in_data_i,
    .out_valid_o (work.valid),
    .out_ready_i,
    .out_data_o  (work.data),
    .idle_o      (work.idle)
  );

  if (Slots > 0) begin : gen_slots
    rs_operands #(
      .InWidth(InWidth), .OutWidth(OutWidth), .Beats(Beats), .Depth(SlotDepth), .Kept(1'b1),
      .BankDepth(BankDepth), .Banks(Slots)
    ) u_slots (
      .clk_i,
      .rst_i,
      .wipe_i,
      .wipe_banks_i(Slots'(empty_i)),
      .bank_i      (slot_i),
      .filled_i    (reads),
      .rewind_i,
      .job_i       (reads ? job_i : '0),
      .done_o      (resident.done),
      .in_valid_i  (in_valid_i && fills),
      .in_ready_o  (resident.ready),
      .in_data_i,
      .out_valid_o (resident.valid),
      .out_ready_i,
      .out_data_o  (resident.data),
      .idle_o      (resident.idle)
    );
  end else begin : gen_no_slots
    assign resident = '{idle: 1'b1, default: '0};
  end

  logic unused;
  assign unused = ^{phase_i, slot_i, empty_i};
endmodule
