// SPDX-License-Identifier: Apache-2.0
//
// Keeps the host's streams framed when all that lies behind them is lost.
//
// Words pass unchanged, while it notes each command that is owed a response. After lost_i it stands
// in for the core, and does what the core does on zeroize (docs/protocol.md):
//
//   - a response that has begun is ended by an empty word, after the word on offer;
//   - a command that has begun is drained, through the last packet of its message;
//   - each command that is owed a response gets StatusZeroized, in order.
//
// Only then does it let a new command in. So no word from after a loss joins one from before it.
//
// At most two commands are owed a response, which is as many as a core takes. The core answers each
// packet of a message whose header it refuses. So that those responses are not put down to a later
// command, none follows a command of several packets until everything is idle.
//
// Latency:    none for commands, and 1 cycle for responses. Every output to the host is a register.
// Throughput: 1 word a cycle each way. s_ready_o is low for a cycle after each packet.
// Wipe:       none needed. It keeps only headers, and the word on offer.
module rs_cdc_framer
  import rs_protocol_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        lost_i,         // for at least two cycles
  input  logic        working_i,      // the queues or the core hold something
  output logic        busy_o,
  // Commands. Their words go straight from the host to a queue.
  input  logic        s_valid_i,
  output logic        s_ready_o,
  input  header_t     s_data_i,       // any word; its type lets a header's fields be named
  input  logic [7:0]  s_keep_i,
  input  logic        s_last_i,
  input  logic        queue_room_i,   // for a word in this cycle, and another in the next
  output logic        queue_write_o,
  // Responses, from a queue and to the host.
  input  logic        queue_valid_i,
  output logic        queue_ready_o,
  input  logic [63:0] queue_data_i,
  input  logic [7:0]  queue_keep_i,
  input  logic        queue_last_i,
  output logic        m_valid_o,
  input  logic        m_ready_i,
  output logic [63:0] m_data_o,
  output logic [7:0]  m_keep_o,
  output logic        m_last_o
);
  typedef struct packed {
    logic [7:0]  operation;
    logic [15:0] tag;
  } echo_t;

  logic        standing_in, standing_in_q;
  echo_t [1:0] echoes_q;    // of the commands, by their number modulo 2
  logic [1:0]  received_q;  // commands that have ended, modulo 4
  logic [1:0]  answered_q;  // and those of them that have been answered
  logic [1:0]  owed;

  assign standing_in = standing_in_q || lost_i;
  assign owed        = received_q - answered_q;

  // ---- Commands.
  logic in_packet_q;  // a packet has begun and not ended
  logic headed_q;     // its header has passed,
  logic more_q;       // and says that another packet follows
  logic continued_q;  // the last packet said so
  logic chained_q;    // a command of several packets may still be at work
  logic open;         // a command has begun and not ended
  logic accept, is_header, more, admit;
  logic unused_header;

  assign open          = in_packet_q || continued_q;
  assign accept        = s_valid_i && s_ready_o;
  assign is_header     = s_keep_i == '1 && !headed_q;
  assign more          = is_header ? s_data_i.more : more_q;
  assign admit         = open || accept || (owed != 2'd2 && !chained_q && !standing_in);
  assign queue_write_o = accept && !standing_in;
  assign unused_header = ^s_data_i;

  always_ff @(posedge clk_i) begin
    s_ready_o <= admit && (standing_in || queue_room_i) && !(accept && s_last_i);
    // A core is busy between the packets of a message, unless it has refused it.
    if (!busy_o) begin
      continued_q <= 1'b0;
      chained_q   <= 1'b0;
    end

    if (accept) begin
      in_packet_q <= !s_last_i;
      headed_q    <= !s_last_i && (headed_q || is_header);
      more_q      <= !s_last_i && more;
      if (!open) echoes_q[received_q[0]] <= '0;  // for a packet with no whole header
      if (is_header) echoes_q[received_q[0]] <= '{operation: s_data_i.operation, tag: s_data_i.tag};
      if (s_last_i) continued_q <= more;
      if (s_last_i && more) chained_q <= 1'b1;
      if (s_last_i && !more) received_q <= received_q + 1'b1;
    end

    if (rst_i) begin
      s_ready_o   <= 1'b0;
      in_packet_q <= 1'b0;
      headed_q    <= 1'b0;
      more_q      <= 1'b0;
      continued_q <= 1'b0;
      chained_q   <= 1'b0;
      received_q  <= '0;
    end
  end

  // ---- Responses. At most one of three things goes into the output register when it is free.
  logic      answering_q;  // a response has begun and not ended
  logic      pass;         // the queue's word
  logic      cut;          // an empty word
  logic      refuse;       // a status word
  logic      last;
  response_t refusal;

  assign queue_ready_o = !m_valid_o || m_ready_i;
  assign pass          = !standing_in && queue_valid_i;
  assign cut           = standing_in && answering_q;
  assign refuse        = standing_in && !answering_q && owed != '0;
  assign last          = (pass && queue_last_i) || cut || refuse;
  assign refusal       = '{
    status:        StatusZeroized,
    operation:     echoes_q[answered_q[0]].operation,
    payload_bytes: '0,
    tag:           echoes_q[answered_q[0]].tag
  };

  always_ff @(posedge clk_i) begin
    if (queue_ready_o) begin
      m_valid_o <= pass || cut || refuse;
      m_data_o  <= pass ? queue_data_i : refuse ? refusal : '0;
      m_keep_o  <= pass ? queue_keep_i : {8{refuse}};
      m_last_o  <= last;
      if (pass || cut) answering_q <= !last;
      if (last && owed != '0) answered_q <= answered_q + 1'b1;
    end

    if (rst_i) begin
      m_valid_o   <= 1'b0;
      m_data_o    <= '0;
      m_keep_o    <= '0;
      m_last_o    <= 1'b0;
      answering_q <= 1'b0;
      answered_q  <= '0;
    end
  end

  // ---- Both.
  logic unfinished;

  assign unfinished = in_packet_q || owed != '0 || answering_q;

  always_ff @(posedge clk_i) begin
    standing_in_q <= rst_i || lost_i || (standing_in_q && (unfinished || continued_q));
    busy_o        <= rst_i || standing_in || accept || unfinished || m_valid_o || working_i;
  end
endmodule
