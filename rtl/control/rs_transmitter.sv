// SPDX-License-Identifier: Apache-2.0
//
// Sends one response packet (docs/protocol.md): the status word, then the payload.
//
// Success is held back until the first payload word is on offer, by when every check has run. It
// also needs positive evidence: if a flipped bit opens the response without granted_i, the status
// is StatusFault and no payload follows.
//
//   Waiting  for the command to end, and for its outcome.
//   Sending  the status word is out, and payload words are owed. A failure, which by then can only
//            be zeroize, closes the packet with an empty word.
//   Done     the last word is in the output register. Back to Waiting once it has left.
//
// With diverts_i, the payload's last four words are a shared secret that goes to rs_secret_out. The
// host gets zeros in their place, so the response has its usual form.
//
// Latency:    1 cycle. Every output to the host is a register.
// Throughput: 1 word a cycle; payload_ready_o depends combinationally on m_ready_i.
// Wipe:       none needed. m_data_o is zero whenever no word is on offer.
module rs_transmitter
  import rs_protocol_pkg::*;
#(
  parameter logic [2:0][63:0] Identity = '0  // the payload of `identify`
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        ended_i,          // the whole command has come
  input  logic        failed_i,         // status_i is an error
  input  logic        may_end_i,        // the response's last word may go out
  input  logic        fault_i,          // a check has failed; failed_i will follow
  input  logic        granted_i,        // the datapath has sent a word, and its comparison passed
  input  logic        bare_i,           // the command has no payload
  input  status_e     status_i,
  input  logic [7:0]  operation_i,      // echoed
  input  logic [15:0] tag_i,            // echoed
  input  count_t      payload_words_i,
  input  logic        payload_valid_i,
  output logic        payload_ready_o,
  input  logic [63:0] payload_i,
  input  logic        diverts_i,
  input  logic        secret_held_i,    // the last shared secret has yet to be taken
  output logic        secret_due_o,     // the next payload words are a shared secret's
  output logic        secret_push_o,    // payload_i is one of them,
  output logic        secret_last_o,    // and the last
  output logic        finished_o,       // for one cycle: a good response's last word is on offer
  output logic        sent_o,           // for one cycle: any response's last word has left
  output logic        m_valid_o,
  input  logic        m_ready_i,
  output logic [63:0] m_data_o,
  output logic [7:0]  m_keep_o,
  output logic        m_last_o
);
  // Sending lies two flipped bits from Waiting, so no single one can skip the status word.
  typedef enum logic [1:0] {
    Waiting = 2'b00,
    Done    = 2'b01,
    Sending = 2'b11
  } state_e;

  localparam int unsigned IdentityWords = 3;
  localparam count_t      SecretWords   = 4;

  state_e state_q;
  count_t words_q;     // of the whole payload
  count_t left_q;      // payload words still to send
  logic   last_q;      // left_q is 1
  logic   aside_q;     // they are all of a shared secret that is diverted
  logic   identify_q;  // the payload is Identity

  // The datapath has a part in this command. This repeats what identify_q says, and is kept apart
  // from it so that one flipped bit cannot both open a response and excuse it from granted_i.
  (* keep, dont_touch = "true", preserve, syn_preserve = 1 *)
  logic keyed_q;

  // ---- The status word.
  response_t response;
  logic      success, no_payload;

  assign success    = !failed_i && (!keyed_q || (granted_i && !fault_i));
  assign no_payload = !success || bare_i;
  assign response   = '{
    status:        success || status_i != StatusOk ? status_i : StatusFault,
    operation:     operation_i,
    payload_bytes: no_payload ? '0 : 24'({words_q, 3'b000}),
    tag:           tag_i
  };

  // ---- What goes into the output register when it is free: at most one of three things.
  logic free, sending, flowing;
  logic open;   // the status word
  logic next;   // a payload word
  logic abort;  // an empty word

  assign free    = !m_valid_o || m_ready_i;
  assign sending = state_q == Sending;
  assign flowing = sending && (may_end_i || !last_q) && !(aside_q && secret_held_i);
  assign open    = state_q == Waiting && ended_i && (may_end_i || !no_payload) &&
                   (failed_i || identify_q || bare_i || (payload_valid_i && !fault_i));
  assign next    = flowing && !failed_i && (identify_q || payload_valid_i);
  assign abort   = sending && failed_i;

  assign payload_ready_o = free && flowing;
  assign secret_due_o    = sending && aside_q;
  assign secret_push_o   = free && next && aside_q;
  assign secret_last_o   = last_q;

  always_ff @(posedge clk_i) begin
    identify_q <= operation_i == OpIdentify;
    keyed_q    <= operation_i != OpIdentify && !bare_i;
    words_q    <= operation_i == OpIdentify ? count_t'(IdentityWords) : payload_words_i;
    finished_o <= free && ((next && last_q) || (open && no_payload && !failed_i));
    sent_o     <= m_valid_o && m_ready_i && m_last_o;

    if (free) begin
      m_valid_o <= open || next || abort;
      m_keep_o  <= {8{open || next}};
      m_last_o  <= (open && no_payload) || (next && last_q) || abort;
      if (!sending) m_data_o <= response;
      else if (identify_q) m_data_o <= Identity[2'(IdentityWords)-left_q[1:0]];
      else m_data_o <= payload_i;
      if (!open && !next) m_data_o <= '0;
      if (secret_due_o) m_data_o <= '0;

      if (open) begin
        state_q <= no_payload ? Done : Sending;
        left_q  <= words_q;
        last_q  <= words_q == 1;
        aside_q <= diverts_i && words_q == SecretWords;
      end
      if (next) begin
        left_q  <= left_q - 1'b1;
        last_q  <= left_q == 2;
        aside_q <= diverts_i && left_q <= SecretWords + 1'b1;
      end
      if ((next && last_q) || abort) state_q <= Done;
    end

    if (sent_o || rst_i) begin
      state_q <= Waiting;
      left_q  <= '0;
      last_q  <= 1'b0;
      aside_q <= 1'b0;
    end
    if (rst_i) begin
      finished_o <= 1'b0;
      sent_o     <= 1'b0;
      m_valid_o  <= 1'b0;
      m_data_o   <= '0;
      m_keep_o   <= '0;
      m_last_o   <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  rs_check_stream #(.Width($bits({m_data_o, m_keep_o, m_last_o}))) u_check_out (
    .clk_i, .rst_i, .valid_i(m_valid_o), .ready_i(m_ready_i),
    .data_i({m_data_o, m_keep_o, m_last_o})
  );

  ChecksComeFirst_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                      sending |-> !fault_i);
`endif
endmodule
