// SPDX-License-Identifier: Apache-2.0
//
// Takes one command packet (docs/protocol.md): decodes its header, passes its fields on, and drains
// it to tlast whatever happens. status_o holds the first fault until the response has been sent.
//
// Latency: start_o follows the header by 2 cycles, and word_valid_o a field word by 2. Field words
//          cannot be stalled. s_ready_o is a register.
module rs_receiver
  import rs_protocol_pkg::*;
#(
  parameter logic [7:0]  ParameterSet       = 8'd0,
  parameter int unsigned Programs           = 1,
  parameter command_t    Commands[Programs] = '{default: '0}
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        s_valid_i,
  output logic        s_ready_o,
  input  logic [63:0] s_data_i,
  input  logic [7:0]  s_keep_i,
  input  logic        s_last_i,
  input  logic        open_i,     // a new packet may begin
  input  logic        wiping_i,
  input  logic        bad_key_i,
  input  logic        sent_i,     // the response has left
  output logic        pending_o,  // from a packet's first word until sent_i
  output logic        start_o,
  output logic [2:0]  program_o,
  output logic        word_valid_o,
  output logic [63:0] word_o,
  output logic        ended_o,    // tlast has passed, and status_o says whether the packet was good
  output logic        failed_o,
  output status_e     status_o,
  output logic [7:0]  operation_o,
  output logic [15:0] tag_o
);
  // ---- The port's registers. Data is kept for one cycle only, so that none lingers.
  header_t word_q;
  logic    accept, within_q, whole_q, partial_q, ragged_q, last_q;

  assign accept = s_valid_i && s_ready_o;

  always_ff @(posedge clk_i) begin
    word_q    <= accept ? s_data_i : '0;
    whole_q   <= accept && s_keep_i == '1;
    partial_q <= accept && s_keep_i != '1 && s_keep_i != '0;
    ragged_q  <= !s_last_i || (s_keep_i[7:1] & ~s_keep_i[6:0]) != '0;
    last_q    <= accept && s_last_i;
    s_ready_o <= accept ? !s_last_i : within_q || (open_i && !pending_o);
    if (accept) {pending_o, within_q} <= {1'b1, !s_last_i};
    if (sent_i) pending_o <= 1'b0;
    if (rst_i) {s_ready_o, pending_o, within_q, whole_q, partial_q, last_q} <= '0;
  end

  // ---- The header.
  logic [2:0] index;
  logic [9:0] words, left_q;
  logic       built, identify, headed_q, complete, is_header;
  status_e    header_status_q;

  assign identify  = word_q.operation == OpIdentify;
  assign is_header = whole_q && !headed_q;

  always_comb begin
    {built, index, words} = '0;
    for (int p = 0; p < Programs; p++) begin
      if (word_q.operation == Commands[p].operation) begin
        {built, index, words} = {1'b1, 3'(p), Commands[p].request_words};
      end
    end
  end

  // ---- Faults are found in one cycle and ranked in the next.
  logic bad_keep_q, long_q, end_q;
  logic plain, supported;

  assign complete  = headed_q && left_q == '0;
  assign plain     = {word_q.key_source, word_q.message_form, word_q.chip_random, word_q.more,
                      word_q.store, word_q.slot, word_q.context_bytes} == '0;
  assign supported = plain && (identify || (built && word_q.parameter_set == ParameterSet));

  always_ff @(posedge clk_i) begin
    start_o         <= is_header && built;
    word_valid_o    <= whole_q && headed_q && !complete;
    word_o          <= word_q;
    header_status_q <= !is_header                                  ? StatusOk :
                       {word_q.reserved0, word_q.reserved1} != '0  ? StatusReservedBits :
                       !known_operation(word_q.operation)          ? StatusUnknownOperation :
                       !supported                                  ? StatusUnsupported : StatusOk;
    bad_keep_q      <= partial_q && ragged_q;
    long_q          <= (whole_q || partial_q) && complete;
    end_q           <= last_q;
    if (whole_q && !complete) left_q <= left_q - 1'b1;
    if (is_header) begin
      {headed_q, program_o, left_q} <= {1'b1, index, words};
      {operation_o, tag_o}          <= {word_q.operation, word_q.tag};
    end
    if (end_q) ended_o <= 1'b1;

    if (!failed_o) begin
      failed_o <= 1'b1;
      if (header_status_q != StatusOk) status_o <= header_status_q;
      else if (bad_keep_q) status_o <= StatusBadKeep;
      else if (long_q) status_o <= StatusTooLong;
      else if (end_q && !complete) status_o <= StatusTooShort;
      else if (pending_o && wiping_i) status_o <= StatusZeroized;
      else if (ended_o && bad_key_i) status_o <= StatusInvalidKey;
      else failed_o <= 1'b0;
    end

    if (rst_i || sent_i) begin
      {headed_q, ended_o, failed_o, operation_o, tag_o} <= '0;
      {start_o, word_valid_o, bad_keep_q, long_q, end_q} <= '0;
      status_o        <= StatusOk;
      header_status_q <= StatusOk;
    end
    if (rst_i) program_o <= '0;
  end
endmodule
