// SPDX-License-Identifier: Apache-2.0
//
// The wire protocol (docs/protocol.md) around any datapath: it starts the program that a command
// names, feeds it the fields, frames what it sends, and has it wiped.
module rs_port
  import rs_protocol_pkg::*;
#(
  parameter logic [3:0]       MessageForms           = 4'h0,
  parameter logic [2:0][63:0] Identity               = '0,
  parameter int unsigned      Slots                  = 0,
  parameter int unsigned      CommandCount           = 1,
  parameter command_t         Commands[CommandCount] = '{default: '0}
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        zeroize_i,
  output logic        busy_o,
  input  logic        s_valid_i,
  output logic        s_ready_o,
  input  logic [63:0] s_data_i,
  input  logic [7:0]  s_keep_i,
  input  logic        s_last_i,
  output logic        m_valid_o,
  input  logic        m_ready_i,
  output logic [63:0] m_data_o,
  output logic [7:0]  m_keep_o,
  output logic        m_last_o,
  output logic        hold_o,     // the datapath's reset; program_o is settled before it falls
  output logic        wipe_o,
  output logic [5:0]  program_o,
  output logic [1:0]  level_o,
  output logic [2:0]  slot_o,
  output logic [7:0]  empty_o,    // the slots that hold no key
  output logic [63:0] word_o,
  output logic        field_valid_o,
  output logic        received_o,
  output message_t    message_o,
  input  logic        stall_i,
  input  logic        fault_i,    // a check failed; at most a cycle after payload_valid_i
  input  logic        exhausted_i,  // and the fault is the cap on attempts
  input  logic        sent_i,     // as in rs_job_pkg::report_t
  input  logic        passed_i,
  input  logic        payload_valid_i,
  output logic        payload_ready_o,
  input  logic [63:0] payload_i
);
  function automatic int unsigned longest_wipe();
    longest_wipe = 0;
    for (int c = 0; c < CommandCount; c++) begin
      if (32'(Commands[c].wipe_cycles) > longest_wipe) longest_wipe = 32'(Commands[c].wipe_cycles);
    end
  endfunction

  command_t    command;
  status_e     status, fault_status, slot_status;
  logic [63:0] payload;
  logic        payload_valid, payload_ready;
  logic [15:0] tag;
  logic [7:0]  operation;
  logic        zeroize_q, failed_q, granted_q, wiping, pending, start, ended, failed, finished;
  logic        sent, erase, unused;

  assign program_o    = command.first_program;
  assign level_o      = command.level;
  assign erase        = Slots > 0 && operation == OpErase;
  assign fault_status = exhausted_i                   ? StatusAttemptCap :
                        command.operation == OpVerify ? StatusInvalidSignature : StatusInvalidKey;
  assign unused       = ^command;  // some of it is for the receiver alone

  always_ff @(posedge clk_i) begin
    zeroize_q <= zeroize_i;
    failed_q  <= failed;
    granted_q <= sent_i && (passed_i || !command.checks);
    busy_o    <= rst_i || zeroize_q || wiping || pending || (s_valid_i && s_ready_o);
  end

  rs_receiver #(
    .MessageForms(MessageForms), .Slots(Slots), .CommandCount(CommandCount), .Commands(Commands)
  ) u_receiver (
    .clk_i, .rst_i, .s_valid_i, .s_ready_o, .s_data_i, .s_keep_i, .s_last_i,
    .slot_o, .word_o, .field_valid_o, .received_o, .message_o, .stall_i, .fault_i,
    .fault_status_i(fault_status),
    .slot_status_i (slot_status),
    .open_i        (!wiping && !zeroize_q),
    .wiping_i      (wiping),
    .sent_i        (sent),
    .pending_o     (pending),
    .start_o       (start),
    .command_o     (command),
    .ended_o       (ended),
    .failed_o      (failed),
    .status_o      (status),
    .operation_o   (operation),
    .tag_o         (tag)
  );

  rs_slot_table #(.Slots(Slots)) u_slots (
    .clk_i, .empty_o,
    .rst_i     (rst_i || zeroize_q),
    .uses_i    (command.key_source == KeySlot),
    .stores_i  (command.store),
    .erases_i  (erase),
    .secret_i  (command.secret),
    .level_i   (command.level),
    .slot_i    (slot_o),
    .finished_i(finished && !wiping),
    .status_o  (slot_status)
  );

  rs_skid #(.Width(64)) u_payload (
    .clk_i,
    .rst_i      (hold_o),
    .in_valid_i (payload_valid_i),
    .in_ready_o (payload_ready_o),
    .in_data_i  (payload_i),
    .out_valid_o(payload_valid),
    .out_ready_i(payload_ready),
    .out_data_o (payload)
  );

  rs_transmitter #(.Identity(Identity)) u_transmitter (
    .clk_i, .rst_i, .fault_i, .m_valid_o, .m_ready_i, .m_data_o, .m_keep_o, .m_last_o,
    .payload_valid_i(payload_valid),
    .payload_ready_o(payload_ready),
    .payload_i      (payload),
    .ended_i        (ended),
    .failed_i       (failed),
    .granted_i      (granted_q),
    .erase_i        (erase),
    .status_i       (status),
    .operation_i    (operation),
    .tag_i          (tag),
    .payload_words_i(command.response_words),
    .finished_o     (finished),
    .sent_o         (sent)
  );

  // A packet that has failed may still be followed by its header, if it opened with empty words.
  rs_wiper #(.Longest(longest_wipe())) u_wiper (
    .clk_i, .rst_i, .hold_o, .wipe_o,
    .zeroize_i(zeroize_q),
    .start_i  (start && !failed),
    .stop_i   (finished || (failed && !failed_q)),
    .cycles_i (command.wipe_cycles),
    .wiping_o (wiping)
  );
endmodule
