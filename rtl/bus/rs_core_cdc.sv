// SPDX-License-Identifier: Apache-2.0
//
// Puts rs_core on a clock of its own, core_clk, behind the same streams on aclk.
//
// The clocks may have any ratio and phase. Each has a reset and a zeroize, synchronous to it, and
// one cycle of any of the four is enough. Each of them empties and wipes both queues, and resets
// and wipes the core. After aresetn the streams start afresh. After the other three they stay
// framed, as the protocol has it for zeroize: rs_cdc_framer answers in the core's place.
//
// Any side ports go straight to the core, and so are on core_clk.
//
// The order matters. The host's side must stop reading responses before the core's side disturbs
// their queue. So an alarm on the core's side stops the core at once, but reaches the queues only
// by way of the host's side:
//
//   core_resetn, core_zeroize -> u_to_host -+-> u_to_core -> core_flush
//                       aresetn, zeroize ---+        `-----> host_flush, before it and beyond it
//
// Latency:    at equal clocks, up to 4 cycles more for a command and 5 more for a response.
// Throughput: 1 word each way in each cycle of the slower clock; fewer for a masked core.
// Wipe:       the core's, and that of rs_cdc_queue. Both clocks must run. busy covers all of it.
module rs_core_cdc (
  input  logic        aclk,
  input  logic        aresetn,
  input  logic        zeroize,
  output logic        busy,
  input  logic [63:0] s_axis_tdata,
  input  logic [7:0]  s_axis_tkeep,
  input  logic        s_axis_tlast,
  input  logic        s_axis_tvalid,
  output logic        s_axis_tready,
  output logic [63:0] m_axis_tdata,
  output logic [7:0]  m_axis_tkeep,
  output logic        m_axis_tlast,
  output logic        m_axis_tvalid,
  input  logic        m_axis_tready,
  input  logic        core_clk,
  input  logic        core_resetn,
`ifdef WITH_ENTROPY_PORT
  input  logic [63:0] s_axis_entropy_tdata,
  input  logic        s_axis_entropy_tvalid,
  output logic        s_axis_entropy_tready,
  input  logic        entropy_error,
`endif
`ifdef WITH_SECRET_PORT
  input  logic [63:0] s_axis_seed_tdata,
  input  logic        s_axis_seed_tlast,
  input  logic        s_axis_seed_tuser,
  input  logic        s_axis_seed_tvalid,
  output logic        s_axis_seed_tready,
  output logic [255:0] m_axis_secret_tdata,
  output logic        m_axis_secret_tvalid,
  input  logic        m_axis_secret_tready,
`endif
  input  logic        core_zeroize
);
  typedef struct packed {
    logic        last;
    logic [7:0]  keep;
    logic [63:0] data;
  } beat_t;

  // ---- Reset and zeroize.
  logic core_alarmed;  // on core_clk: its own alarm is on its way to the host's side
  logic alarm;         // on aclk: that alarm has come
  logic host_flush, core_flush;

  rs_cdc_alarm u_to_host (
    .near_clk_i    (core_clk),
    .near_alarm_i  (!core_resetn || core_zeroize),
    .near_pending_o(core_alarmed),
    .far_clk_i     (aclk),
    .far_alarm_o   (alarm)
  );

  rs_cdc_alarm u_to_core (
    .near_clk_i    (aclk),
    .near_alarm_i  (!aresetn || zeroize || alarm),
    .near_pending_o(host_flush),
    .far_clk_i     (core_clk),
    .far_alarm_o   (core_flush)
  );

  // ---- The queues. The host's ends are `sent` and `answer`, and the core's `tx` and `rx`.
  beat_t sent, tx, rx, answer;
  logic  sent_write, sent_room, sent_clean;
  logic  tx_valid, tx_ready, tx_waiting;
  logic  rx_write, rx_room, rx_clean;
  logic  answer_valid, answer_ready, answer_waiting;

  // Around a masked core, each direction holds four words at most. Beside a queue's RAM is its
  // output register, and for responses the framer's too.
  localparam int unsigned CommandLimit  = rs_sharing_pkg::Masked ? 3 : 0;
  localparam int unsigned ResponseLimit = rs_sharing_pkg::Masked ? 2 : 0;

  assign sent = '{last: s_axis_tlast, keep: s_axis_tkeep, data: s_axis_tdata};

  rs_cdc_queue #(.Width($bits(beat_t)), .Limit(CommandLimit)) u_command_queue (
    .in_clk_i     (aclk),
    .in_flush_i   (host_flush),
    .in_write_i   (sent_write),
    .in_data_i    (sent),
    .in_room_o    (sent_room),
    .in_clean_o   (sent_clean),
    .out_clk_i    (core_clk),
    .out_flush_i  (core_flush),
    .out_valid_o  (tx_valid),
    .out_ready_i  (tx_ready),
    .out_data_o   (tx),
    .out_waiting_o(tx_waiting)
  );

  rs_cdc_queue #(.Width($bits(beat_t)), .Limit(ResponseLimit)) u_response_queue (
    .in_clk_i     (core_clk),
    .in_flush_i   (core_flush),
    .in_write_i   (rx_write),
    .in_data_i    (rx),
    .in_room_o    (rx_room),
    .in_clean_o   (rx_clean),
    .out_clk_i    (aclk),
    .out_flush_i  (host_flush),
    .out_valid_o  (answer_valid),
    .out_ready_i  (answer_ready),
    .out_data_o   (answer),
    .out_waiting_o(answer_waiting)
  );

  // ---- The core's side. A core that is held in reset does not wipe. So it is reset for one cycle
  // as an alarm begins, to drop its streams, and sees zeroize while the alarm lasts. It is reset
  // again at the end, since it may have had no sound clock or state until then.
  logic halt, halt_q;
  logic resetn_q;
  logic stopped;     // the core's outputs mean nothing
  logic rx_valid;
  logic rx_ready_q;
  logic core_busy;
  logic working_q;   // something on this side holds a word, or may

  assign halt     = core_alarmed || core_flush;
  assign stopped  = halt || halt_q || !resetn_q;
  assign rx_write = rx_valid && rx_ready_q && !stopped;

  always_ff @(posedge core_clk) begin
    halt_q     <= halt;
    resetn_q   <= halt == halt_q;
    rx_ready_q <= rx_room;
    working_q  <= stopped || tx_waiting || core_busy || !rx_clean;
  end

  rs_core u_core (
    .aclk         (core_clk),
    .aresetn      (resetn_q),
    .zeroize      (halt_q),
    .busy         (core_busy),
    .s_axis_tdata (tx.data),
    .s_axis_tkeep (tx.keep),
    .s_axis_tlast (tx.last),
    .s_axis_tvalid(tx_valid),
    .s_axis_tready(tx_ready),
    .m_axis_tdata (rx.data),
    .m_axis_tkeep (rx.keep),
    .m_axis_tlast (rx.last),
    .m_axis_tvalid(rx_valid),
    .m_axis_tready(rx_ready_q),
    .*  // any side ports
  );

  // ---- The host's side. `busy` has no gap as a word changes sides: a queue is not clean until the
  // reading has crossed back, by when the reader's own sign of it is up.
  logic working;

  rs_cdc_sync u_working (.clk_i(aclk), .in_i(working_q), .out_o(working));

  rs_cdc_framer u_framer (
    .clk_i        (aclk),
    .rst_i        (!aresetn),
    .lost_i       (host_flush),
    .working_i    (working || !sent_clean || answer_waiting),
    .busy_o       (busy),
    .s_valid_i    (s_axis_tvalid),
    .s_ready_o    (s_axis_tready),
    .s_data_i     (s_axis_tdata),
    .s_keep_i     (s_axis_tkeep),
    .s_last_i     (s_axis_tlast),
    .queue_room_i (sent_room),
    .queue_write_o(sent_write),
    .queue_valid_i(answer_valid),
    .queue_ready_o(answer_ready),
    .queue_data_i (answer.data),
    .queue_keep_i (answer.keep),
    .queue_last_i (answer.last),
    .m_valid_o    (m_axis_tvalid),
    .m_ready_i    (m_axis_tready),
    .m_data_o     (m_axis_tdata),
    .m_keep_o     (m_axis_tkeep),
    .m_last_o     (m_axis_tlast)
  );
endmodule
