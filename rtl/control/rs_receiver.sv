// SPDX-License-Identifier: Apache-2.0
//
// Takes one command (docs/protocol.md): decodes its header, passes its fields and message on, and
// drains it to its last tlast whatever happens. status_o holds the first fault until the response
// has been sent.
//
// Latency: start_o follows the header by 2 cycles, and word_o any later word. s_ready_o is a
//          register; stall_i holds back only words that have not yet been accepted.
module rs_receiver
  import rs_protocol_pkg::*;
#(
  parameter logic [3:0]  MessageForms           = 4'h0,  // bit n: form n is supported
  parameter int unsigned Slots                  = 0,
  parameter int unsigned CommandCount           = 1,
  parameter command_t    Commands[CommandCount] = '{default: '0}
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        s_valid_i,
  output logic        s_ready_o,
  input  logic [63:0] s_data_i,
  input  logic [7:0]  s_keep_i,
  input  logic        s_last_i,
  input  logic        open_i,     // a new command may begin
  input  logic        stall_i,
  input  logic        wiping_i,
  input  logic        fault_i,
  input  status_e     fault_status_i,
  input  status_e     slot_status_i,  // of command_o and slot_o
  input  logic        sent_i,     // the response has left
  output logic        pending_o,  // from a command's first word until sent_i
  output logic        start_o,
  output command_t    command_o,  // zero if the header names none of Commands
  output logic [2:0]  slot_o,
  output logic [63:0] word_o,
  output logic        field_valid_o,
  output logic        received_o,  // every field
  output message_t    message_o,
  output logic        ended_o,    // the command is over, and status_o says whether it was good
  output logic        failed_o,
  output status_e     status_o,
  output logic [7:0]  operation_o,
  output logic [15:0] tag_o
);
  // ---- The port's registers. Data is kept for one cycle only, so that none lingers.
  header_t    word_q;
  logic [2:0] kept_q;
  logic       accept, within_q, whole_q, partial_q, ragged_q, last_q, end_q, resume;

  assign accept = s_valid_i && s_ready_o;

  always_ff @(posedge clk_i) begin
    word_q    <= accept ? s_data_i : '0;
    kept_q    <= 3'($countones(s_keep_i));
    whole_q   <= accept && s_keep_i == '1;
    partial_q <= accept && s_keep_i != '1 && s_keep_i != '0;
    ragged_q  <= !s_last_i || (s_keep_i[7:1] & ~s_keep_i[6:0]) != '0;
    last_q    <= accept && s_last_i;
    end_q     <= last_q;
    s_ready_o <= !stall_i && (accept ? !s_last_i : within_q || (open_i && !pending_o));
    if (accept) {pending_o, within_q} <= {1'b1, !s_last_i};
    if (resume) within_q <= 1'b1;
    if (sent_i) pending_o <= 1'b0;
    if (rst_i) {s_ready_o, pending_o, within_q, whole_q, partial_q, last_q, end_q} <= '0;
  end

  // ---- The header.
  command_t command;
  logic     built, has_message, message_ok, slot_ok, plain, erase, supported;
  status_e  verdict;

  always_comb begin
    {built, command} = '0;
    for (int c = 0; c < CommandCount; c++) begin
      if (word_q.operation == Commands[c].operation && word_q.store == Commands[c].store &&
          word_q.parameter_set == Commands[c].parameter_set &&
          word_q.key_source == Commands[c].key_source) begin
        {built, command} |= {1'b1, Commands[c]};
      end
    end
  end

  // The port answers these two itself, whatever the parameter set.
  assign erase       = Slots > 0 && word_q.operation == OpErase;
  assign plain       = (word_q.operation == OpIdentify || erase) &&
                       {word_q.key_source, word_q.store} == '0;
  assign has_message = command.message;
  assign slot_ok     = word_q.slot == '0 ||
                       (32'(word_q.slot) + 1 <= Slots &&
                        (erase || word_q.store || word_q.key_source == KeySlot));
  assign message_ok = !has_message ?
                      {word_q.message_form, word_q.more, word_q.context_bytes} == '0 :
                      MessageForms[word_q.message_form] &&
                      (word_q.message_form inside {FormPure, FormPreHash} ||
                       word_q.context_bytes == '0) &&
                      !(word_q.message_form == FormExternalMu && word_q.more);
  assign supported  = !word_q.chip_random && message_ok && slot_ok && (plain || built);
  assign verdict    = {word_q.reserved0, word_q.reserved1} != '0 ? StatusReservedBits :
                      !known_operation(word_q.operation)         ? StatusUnknownOperation :
                      !supported                                 ? StatusUnsupported : StatusOk;

  // ---- After it: the fields, then the context or mu, then a message of any length, in parts.
  header_t    expected;  // of a later part
  count_t     fields_q;
  logic [5:0] extra_q;
  logic       headed_q, free_q, more_q, between_q, is_header, body, past_fields, complete, repeats;

  assign is_header   = whole_q && !headed_q;
  assign body        = headed_q && !between_q;
  assign past_fields = fields_q == '0;
  assign complete    = headed_q && past_fields && extra_q == '0;
  assign resume      = end_q && more_q && !between_q;
  assign expected    = '{operation: operation_o, parameter_set: command_o.parameter_set,
                         key_source: command_o.key_source, slot: 8'(slot_o), tag: tag_o,
                         message_form: message_o.form, context_bytes: message_o.context_bytes,
                         more: word_q.more, default: '0};
  assign repeats     = word_q == expected;
  assign received_o  = past_fields;

  // Faults are found in one cycle and ranked in the next.
  status_e header_status_q;
  logic    bad_keep_q, long_q, stray_q;

  always_ff @(posedge clk_i) begin
    start_o         <= is_header && built;
    word_o          <= word_q;
    field_valid_o   <= whole_q && body && !past_fields;
    message_o.valid <= body && past_fields &&
                       (complete ? free_q && (whole_q || partial_q) : whole_q);
    message_o.bytes <= partial_q ? 4'(kept_q) :
                       extra_q == 6'd1 && message_o.context_bytes[2:0] != '0 ?
                       4'(message_o.context_bytes[2:0]) : 4'd8;
    message_o.ends  <= end_q && free_q && !more_q;
    header_status_q <= is_header ? verdict : StatusOk;
    bad_keep_q      <= partial_q && (ragged_q || (more_q && !between_q));
    long_q          <= (whole_q || partial_q) && complete && !free_q;
    stray_q         <= whole_q && between_q && !repeats;

    if (whole_q && body && !past_fields) fields_q <= fields_q - 1'b1;
    if (whole_q && body && past_fields && !complete) extra_q <= extra_q - 1'b1;
    if (whole_q && between_q) {between_q, more_q} <= {1'b0, repeats && word_q.more};
    if (is_header) begin
      {headed_q, command_o, fields_q} <= {1'b1, command, command.request_words};
      slot_o                          <= word_q.slot[2:0] & 3'(2 ** $clog2(Slots) - 1);
      {operation_o, tag_o}            <= {word_q.operation, word_q.tag};
      message_o.form                  <= word_q.message_form;
      message_o.context_bytes         <= word_q.context_bytes;
      free_q  <= has_message && word_q.message_form != FormExternalMu;
      more_q  <= has_message && word_q.more && verdict == StatusOk;
      extra_q <= !has_message ? '0 : word_q.message_form == FormExternalMu ? 6'd8 :
                 6'((9'(word_q.context_bytes) + 9'd7) >> 3);
    end
    if (resume) between_q <= 1'b1;
    else if (end_q) ended_o <= 1'b1;

    if (!failed_o) begin
      failed_o <= 1'b1;
      if (header_status_q != StatusOk) status_o <= header_status_q;
      else if (start_o && slot_status_i != StatusOk) status_o <= slot_status_i;
      else if (bad_keep_q) status_o <= StatusBadKeep;
      else if (long_q) status_o <= StatusTooLong;
      else if (stray_q || (end_q && between_q)) status_o <= StatusBadContinuation;
      else if (end_q && !complete) status_o <= StatusTooShort;
      else if (pending_o && wiping_i) status_o <= StatusZeroized;
      else if (ended_o && fault_i) status_o <= fault_status_i;
      else failed_o <= 1'b0;
    end

    if (rst_i || sent_i) begin
      {headed_q, ended_o, failed_o, operation_o, tag_o, message_o} <= '0;
      {start_o, field_valid_o, bad_keep_q, long_q, stray_q}        <= '0;
      status_o        <= StatusOk;
      header_status_q <= StatusOk;
    end
    if (rst_i || sent_i || MessageForms == '0) {free_q, more_q, between_q, extra_q} <= '0;
    if (rst_i) {command_o, slot_o, fields_q} <= '0;
  end
endmodule
