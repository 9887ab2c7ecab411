// SPDX-License-Identifier: Apache-2.0
//
// The stream-port core: the wire protocol around rs_datapath, which is generated from a machine, as
// is rs_params_pkg. docs/protocol.md describes the ports, and docs/root-of-trust.md the optional
// ones.
module rs_core
  import rs_job_pkg::*;
  import rs_protocol_pkg::*;
  import rs_params_pkg::*;
(
  input  logic        aclk,
  input  logic        aresetn,
  input  logic        zeroize,
  output logic        busy,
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
  input  logic [63:0] s_axis_tdata,
  input  logic [7:0]  s_axis_tkeep,
  input  logic        s_axis_tlast,
  input  logic        s_axis_tvalid,
  output logic        s_axis_tready,
  output logic [63:0] m_axis_tdata,
  output logic [7:0]  m_axis_tkeep,
  output logic        m_axis_tlast,
  output logic        m_axis_tvalid,
  input  logic        m_axis_tready
);
  // From the port
  logic       hold;           // no command is running
  logic       wipe;
  program_t   first;          // the command's first program
  level_t     level;
  slot_t      slot;
  logic       shared;         // its secrets cross in shares
  logic       forget;         // the wipe is for reset or zeroize
  logic [7:0] empty;          // the key slots that hold no key
  halves_t    halves;
  word_t      word;
  logic       field_valid;    // `word` belongs to a field
  message_t   message;        // or to the message
  word_t      side_word;      // of a field from a side port
  logic       side_valid;
  logic       received;       // the whole command is in
  logic       payload_ready;

  // The same, a cycle later, in step with `clear`
  logic       hold_q, wipe_q, field_valid_q, received_q;
  halves_t    halves_q;
  word_t      word_q;
  message_t   message_q;
  logic       digest_given_q;

  // From rs_phases
  logic        clear;       // the datapath's reset
  logic        retry;
  program_t    program_index;
  phase_t      phase;
  logic [15:0] kappa;       // the retry loop's counter
  logic        fault, exhausted;
  logic        upset;       // a bit of its state has flipped

  // To and from the datapath
  control_t                control;
  report_t                 report;
  logic                    drained_q;
  logic                    stall;
  logic                    payload_valid;
  word_t                   payload;
  logic [TimelineRows-1:0] working;

  // Which units are busy, for the simulator's timeline. Nothing in the design reads it.
  logic [TimelineRows+1:0] activity  /*verilator public_flat_rd*/;
  assign activity = {m_axis_tvalid && m_axis_tready, working, s_axis_tvalid && s_axis_tready};

  sides_in_t  sides_in;
  sides_out_t sides_out;
  logic       unused;

  assign unused = ^sides_out;

  always_comb begin
    sides_in = '0;
`ifdef WITH_ENTROPY_PORT
    sides_in.entropy       = s_axis_entropy_tdata;
    sides_in.entropy_valid = s_axis_entropy_tvalid;
    sides_in.entropy_error = entropy_error;
    s_axis_entropy_tready  = sides_out.entropy_ready;
`endif
`ifdef WITH_SECRET_PORT
    sides_in.seed          = s_axis_seed_tdata;
    sides_in.seed_last     = s_axis_seed_tlast;
    sides_in.seed_bound    = s_axis_seed_tuser;
    sides_in.seed_valid    = s_axis_seed_tvalid;
    s_axis_seed_tready     = sides_out.seed_ready;
    m_axis_secret_tdata    = sides_out.secret;
    m_axis_secret_tvalid   = sides_out.secret_valid;
    sides_in.secret_ready  = m_axis_secret_tready;
`endif
  end

  rs_port #(
    .MessageForms(MessageForms), .Identity(Identity), .Slots(KeySlots), .Flush(FlushCycles),
    .Masked(Masked != 0), .Extras(Extras), .CommandCount($size(Commands)), .Commands(Commands)
  ) u_port (
    .clk_i          (aclk),
    .rst_i          (!aresetn),
    .zeroize_i      (zeroize),
    .busy_o         (busy),
    .s_valid_i      (s_axis_tvalid),
    .s_ready_o      (s_axis_tready),
    .s_data_i       (s_axis_tdata),
    .s_keep_i       (s_axis_tkeep),
    .s_last_i       (s_axis_tlast),
    .m_valid_o      (m_axis_tvalid),
    .m_ready_i      (m_axis_tready),
    .m_data_o       (m_axis_tdata),
    .m_keep_o       (m_axis_tkeep),
    .m_last_o       (m_axis_tlast),
    .sides_i        (sides_in),
    .sides_o        (sides_out),
    .hold_o         (hold),
    .wipe_o         (wipe),
    .program_o      (first),
    .level_o        (level),
    .slot_o         (slot),
    .shared_o       (shared),
    .forget_o       (forget),
    .empty_o        (empty),
    .halves_o       (halves),
    .field_valid_o  (field_valid),
    .received_o     (received),
    .word_o         (word),
    .side_word_o    (side_word),
    .side_valid_o   (side_valid),
    .message_o      (message),
    .stall_i        (stall),
    .fault_i        (fault),
    .exhausted_i    (exhausted),
    .upset_i        (upset || report.upset),
    .drained_i      (drained_q),
    .sent_i         (report.sent),
    .passed_i       (report.passed),
    .payload_valid_i(payload_valid),
    .payload_ready_o(payload_ready),
    .payload_i      (payload)
  );

  rs_phases #(
    .Programs(Programs), .Phases(Phases), .Step(CounterStep), .Attempts(AttemptCap),
    .Laps(Laps != 0)
  ) u_phases (
    .clk_i      (aclk),
    .rst_i      (hold),
    .first_i    (first),
    .level_i    (level),
    .idle_i     (report.idle && received_q),
    .bad_i      (report.bad),
    .reject_i   (report.reject),
    .clear_o    (clear),
    .retry_o    (retry),
    .program_o  (program_index),
    .phase_o    (phase),
    .counter_o  (kappa),
    .fault_o    (fault),
    .exhausted_o(exhausted),
    .upset_o    (upset)
  );

  always_ff @(posedge aclk) begin
    hold_q         <= hold;
    wipe_q         <= wipe;
    field_valid_q  <= field_valid;
    received_q     <= received;
    drained_q      <= report.idle && received_q;
    halves_q       <= halves;
    word_q         <= word;
    message_q      <= message;
    digest_given_q <= MessageForms[FormExternalMu] && message_q.form == FormExternalMu;
  end

  assign control = '{
    hold:          hold_q,
    program_index: program_index,
    phase:         phase,
    level:         Levels > 1 ? level : '0,
    slot:          slot,
    empty:         empty,
    halves:        halves_q,
    counter:       kappa,
    retry:         retry,
    digest_given:  digest_given_q,
    shared:        shared,
    forget:        forget
  };

  rs_datapath u_datapath (
    .clk_i          (aclk),
    .rst_i          (clear),
    .wipe_i         (wipe_q),
    .control_i      (control),
    .report_o       (report),
    .field_valid_i  (field_valid_q || side_valid),
    .field_i        (side_valid ? side_word : word_q),
    .word_i         (word_q),
    .message_i      (message_q),
    .stall_o        (stall),
    .payload_valid_o(payload_valid),
    .payload_ready_i(payload_ready),
    .payload_o      (payload),
    .busy_o         (working)
  );
endmodule
