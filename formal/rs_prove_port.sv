// SPDX-License-Identifier: Apache-2.0
//
// The stream rules of rs_port, with a real core's commands. Nothing is assumed of the host, of
// zeroize or of the datapath: every input is free.
module rs_prove_port
  import rs_params_pkg::*;
(
  input logic        clk_i,
  input logic        rst_i,
  input logic        zeroize_i,
  input logic        s_valid_i,
  input logic [63:0] s_data_i,
  input logic [7:0]  s_keep_i,
  input logic        s_last_i,
  input logic        m_ready_i,
  input logic        stall_i,
  input logic        fault_i,
  input logic        exhausted_i,
  input logic        sent_i,
  input logic        passed_i,
  input logic        payload_valid_i,
  input logic [63:0] payload_i
);
  logic [63:0] m_data_o;
  logic [7:0]  m_keep_o;
  logic        s_ready_o, m_valid_o, m_last_o;

  rs_port #(
    .MessageForms(MessageForms), .Identity(Identity), .Slots(KeySlots),
    .CommandCount($size(Commands)), .Commands(Commands)
  ) u_dut (
    .*, .busy_o(), .hold_o(), .wipe_o(), .program_o(), .level_o(), .slot_o(), .empty_o(), .word_o(),
    .field_valid_o(), .received_o(), .message_o(), .payload_ready_o()
  );

  rs_rule_reset u_reset (.*);
  rs_rule_offer #(.Width(73)) u_offer (
    .*, .valid_i(m_valid_o), .ready_i(m_ready_i), .data_i({m_data_o, m_keep_o, m_last_o})
  );

  // As the host sees it: a command is unanswered, its packet has ended, its response has begun.
  logic owed_q, closed_q, begun_q;

  always_ff @(posedge clk_i) begin
    if (s_valid_i && s_ready_o) {owed_q, closed_q} <= {1'b1, s_last_i};
    if (m_valid_o && m_ready_i) {owed_q, begun_q} <= {2{!m_last_o}};
    if (rst_i) {owed_q, begun_q} <= '0;
  end

  logic [3:0] stage;  // of a pending command
  logic       opened, sending;

  assign stage   = {u_dut.u_receiver.within_q, u_dut.u_receiver.last_q, u_dut.u_receiver.end_q,
                    u_dut.ended};
  assign opened  = u_dut.u_transmitter.opened_q;
  assign sending = u_dut.u_transmitter.sending_q;

  always_comb begin
    if (!rst_i) begin
      ZeroWhenIdle_A: assert (m_valid_o || {m_data_o, m_keep_o, m_last_o} == '0);
      OnlyAnswers_A: assert (!m_valid_o || (owed_q && closed_q));
      OneAtATime_A: assert (!s_ready_o || !(m_valid_o || begun_q));
      WholeWords_A: assert (!m_valid_o || m_keep_o == '1 ||
                            (begun_q && m_last_o && {m_data_o, m_keep_o} == '0));

      Pending_I: assert (u_dut.pending == (owed_q || u_dut.sent) && !(owed_q && u_dut.sent));
      Stage_I: assert ($countones(stage) == 32'(u_dut.pending) && (stage[2:0] == 0 || closed_q));
      Ready_I: assert (!s_ready_o || stage[2:0] == 0);
      Opened_I: assert (opened == (m_valid_o || begun_q || u_dut.sent) && (!opened || stage[0]));
      Sending_I: assert (sending == (m_valid_o ? !m_last_o : begun_q));
      Sent_I: assert (!u_dut.sent || !(m_valid_o || begun_q));
    end
  end
endmodule
