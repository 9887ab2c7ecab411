// SPDX-License-Identifier: Apache-2.0
//
// The stream rules of rs_port, with a real core's commands. Nothing is assumed of the host, of
// zeroize or of the datapath: every input is free. With a Flush, two commands may be in flight.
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
  input logic        upset_i,
  input logic        drained_i,
  input logic        sent_i,
  input logic        passed_i,
  input logic        payload_valid_i,
  input logic [63:0] payload_i
);
  logic [63:0] m_data_o;
  logic [7:0]  m_keep_o;
  logic        s_ready_o, m_valid_o, m_last_o, busy_o, hold_o;

  rs_job_pkg::halves_t halves_o;

  rs_port #(
    .MessageForms(MessageForms), .Identity(Identity), .Slots(KeySlots), .Flush(FlushCycles),
    .Masked(Masked != 0), .Extras(Extras), .CommandCount($size(Commands)), .Commands(Commands)
  ) u_dut (
    .*, .wipe_o(), .program_o(), .level_o(), .slot_o(), .empty_o(), .word_o(), .field_valid_o(),
    .received_o(), .message_o(), .payload_ready_o(), .shared_o(), .forget_o(), .sides_i('0),
    .sides_o(), .side_word_o(), .side_valid_o()
  );

  rs_rule_reset u_reset (.*);
  rs_rule_offer #(.Width(73)) u_offer (
    .*, .valid_i(m_valid_o), .ready_i(m_ready_i), .data_i({m_data_o, m_keep_o, m_last_o})
  );

  // The encodings of the receiver's and the transmitter's states. Yosys cannot reach their enums.
  localparam logic [3:0] Idle = 4'b0000, Open = 4'b0100, LastWord = 4'b0101, Closing = 4'b0110;
  localparam logic [3:0] Answering = 4'b1100;
  localparam logic [1:0] Waiting = 2'b00, Done = 2'b01, Sending = 2'b11;

  logic [3:0] receiver;
  logic [1:0] transmitter;
  logic [3:0] stage;  // of a pending command, one-hot
  logic       opened, sending;

  assign receiver    = u_dut.u_receiver.state_q;
  assign transmitter = u_dut.u_transmitter.state_q;
  assign stage       = {receiver == Open, receiver == LastWord, receiver == Closing,
                        receiver == Answering};
  assign sending     = transmitter == Sending;
  assign opened      = sending || transmitter == Done;

  // ---- As the host sees it. Only where a message can span packets does this rest on the
  // receiver's word for where a command begins; see PacketIsCommand_A.
  localparam bit Overlaps = FlushCycles != 0;

  logic [1:0]  owed_q;                // commands begun, and not yet answered
  logic        closed_q;              // the last word taken ended a packet
  logic        begun_q;               // a response has begun
  logic        heard_q;               // the newest command has had its header
  logic [15:0] newest_q, earlier_q;   // the tags of the last two commands; zero without a header
  logic [15:0] oldest;                // of those unanswered
  logic        accept, opens, answered;

  rs_protocol_pkg::header_t   header;
  rs_protocol_pkg::response_t response;

  assign header   = s_data_i;
  assign response = m_data_o;
  assign accept   = s_valid_i && s_ready_o;
  assign opens    = accept && receiver == Idle;
  assign answered = m_valid_o && m_ready_i && m_last_o;
  assign oldest   = owed_q == 2 ? earlier_q : newest_q;

  always_ff @(posedge clk_i) begin
    owed_q <= owed_q + 2'(opens) - 2'(answered);
    if (accept) closed_q <= s_last_i;
    if (m_valid_o && m_ready_i) begun_q <= !m_last_o;
    if (opens) begin
      earlier_q <= newest_q;
      newest_q  <= '0;
      heard_q   <= 1'b0;
    end
    if (accept && s_keep_i == '1 && (opens || !heard_q)) begin
      newest_q <= header.tag;
      heard_q  <= 1'b1;
    end
    if (rst_i) begin
      owed_q   <= '0;
      closed_q <= 1'b1;
      begun_q  <= 1'b0;
    end
  end

  // ---- Within the port.
  logic holding;     // rs_turn has taken a command over
  logic wants_head;  // the receiver has not yet decoded a header

  assign holding    = Overlaps && u_dut.served.ended;
  assign wants_head = u_dut.u_receiver.expect_q == '0;

  always_comb begin
    if (!rst_i) begin
      ZeroWhenIdle_A: assert (m_valid_o || {m_data_o, m_keep_o, m_last_o} == '0);
      OnlyAnswers_A: assert (!m_valid_o || owed_q == 2 || (owed_q == 1 && closed_q));
      InFlight_A: assert (32'(owed_q) <= 1 + 32'(Overlaps));
      OneAtATime_A: assert (Overlaps || !s_ready_o || !(m_valid_o || begun_q));
      PacketIsCommand_A: assert (MessageForms != '0 || !accept || opens == closed_q);
      InOrder_A: assert (!m_valid_o || begun_q || response.tag == oldest);
      WholeWords_A: assert (!m_valid_o || m_keep_o == '1 ||
                            (begun_q && m_last_o && {m_data_o, m_keep_o} == '0));
      Busy_A: assert (busy_o || owed_q == '0);
      // The host never writes to the half in which an earlier command runs.
      HalvesApart_A: assert (hold_o || (halves_o.running != halves_o.filling) == holding);

      Owed_I: assert (3'(u_dut.receiving) + 3'(holding) == 3'(owed_q) + 3'(u_dut.sent));
      Stage_I: assert ($countones(stage) == 32'(u_dut.receiving) && (stage[3] || closed_q));
      States_I: assert ((stage != 0 || receiver == Idle) && (opened || transmitter == Waiting));
      Ready_I: assert (!s_ready_o || stage[2:0] == 0);
      Opened_I: assert (opened == (m_valid_o || begun_q || u_dut.sent));
      Ended_I: assert (!opened || u_dut.served.ended);
      Serving_I: assert (u_dut.serving ? holding || u_dut.receiving : !holding);
      Sending_I: assert (sending == (m_valid_o ? !m_last_o : begun_q));
      Sent_I: assert (!u_dut.sent || !(m_valid_o || begun_q));
      OnePacket_I: assert (MessageForms != '0 ||
                           (!u_dut.u_receiver.more_q && !(stage[3] && closed_q)));

      Word_I: assert (!u_dut.u_receiver.whole_q || stage[3:2] != 0);
      NoHeader_I: assert (wants_head ? u_dut.incoming.tag == '0 && !u_dut.u_receiver.more_q
                                     : u_dut.receiving);
      if (u_dut.receiving) begin
        Heard_I: assert (heard_q == (!wants_head || u_dut.u_receiver.whole_q));
        Newest_I: assert (newest_q == (wants_head && heard_q ? u_dut.u_receiver.word_q.tag
                                                             : u_dut.incoming.tag));
      end
      Held_I: assert (!holding || u_dut.served.tag == (u_dut.receiving ? earlier_q : newest_q));
    end
  end

  // Why a command that runs is one that is being served, which HalvesApart_A needs.
  if (Overlaps) begin : gen_turn
    logic named, due, started;

    assign named   = u_dut.named || u_dut.gen_overlap.u_turn.named_q;
    assign due     = u_dut.serving && u_dut.gen_overlap.u_turn.due_q;
    assign started = u_dut.gen_overlap.u_turn.started_q;

    // The port answers the other two by itself.
    function automatic logic has_program(logic [7:0] operation);
      return !(operation inside {rs_protocol_pkg::OpIdentify, rs_protocol_pkg::OpErase});
    endfunction

    always_comb begin
      if (!rst_i) begin
        Wiper_I: assert (hold_o >= u_dut.wiping && u_dut.wiping >= u_dut.wiping_all);
        Named_I: assert (!named || (!wants_head && has_program(u_dut.incoming.operation)));
        Due_I: assert (!due || has_program(u_dut.served.operation));
        Copied_I: assert (!u_dut.forget || u_dut.served.operation == u_dut.incoming.operation);
        Started_I: assert (!opened || !due || started || u_dut.served.failed);
        Running_I: assert (hold_o || (u_dut.serving && started && !u_dut.sent &&
                                      (transmitter != Done || u_dut.finished)));
      end
    end
  end
endmodule
