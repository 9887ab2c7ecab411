// SPDX-License-Identifier: Apache-2.0
//
// Puts the wire protocol (docs/protocol.md) around any datapath.
//
// A command passes through four parts:
//
//   1. rs_receiver checks the header, and hands the fields to the datapath as they arrive.
//   2. rs_wiper releases the datapath's reset, so the program runs while the fields still come.
//   3. rs_transmitter sends the status word and the payload, once the command has ended and every
//      check has passed.
//   4. rs_wiper resets the datapath and wipes it; rs_slot_table says which key slots to spare.
//
// An error skips to step 4 at once, while the receiver drains the rest of the command.
//
// A Masked core refuses every command on a secret until a `reseed` has succeeded. That one has no
// payload, and is answered once its program has drained.
//
// With Extras, rs_side_fields adds the fields that the host has left out, and rs_secret_out takes a
// shared secret that the host is not to see.
//
// upset_i fails the command with StatusFault. No word that reaches payload_i with it, or later,
// gets to the host: if the status word has left, an empty word closes the response.
//
// With a Flush, commands overlap. rs_turn takes each one over from the receiver, which goes on to
// the next; rs_halves gives that one the other half of the word store; and step 4 holds the
// datapath only for the Flush, after which the deep memories are swept beside the next command.
//
// Latency:    2 cycles from the host to word_o; at least 2 from payload_i to the host.
// Throughput: 1 word a cycle each way. One command runs at a time.
// Wipe:       1 cycle once hold_o is high and payload_i is zero. A word on offer to the host stays
//             until it is taken.
module rs_port
  import rs_job_pkg::halves_t;
  import rs_protocol_pkg::*;
#(
  parameter logic [3:0]       MessageForms           = 4'h0,  // bit n: form n is supported
  parameter logic [2:0][63:0] Identity               = '0,    // the payload of `identify`
  parameter int unsigned      Slots                  = 0,     // key slots
  parameter int unsigned      Flush                  = 0,     // cycles; 0 for no overlap
  parameter bit               Masked                 = 1'b0,
  parameter extras_t          Extras                 = '0,
  parameter int unsigned      CommandCount           = 1,
  parameter command_t         Commands[CommandCount] = '{default: '0}  // all that the core can run
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        zeroize_i,        // abandon the command, and wipe everything
  output logic        busy_o,           // a command or a wipe is under way
  // Commands, as an AXI4-Stream.
  input  logic        s_valid_i,
  output logic        s_ready_o,
  input  logic [63:0] s_data_i,
  input  logic [7:0]  s_keep_i,
  input  logic        s_last_i,
  // Responses, likewise.
  output logic        m_valid_o,
  input  logic        m_ready_i,
  output logic [63:0] m_data_o,
  output logic [7:0]  m_keep_o,
  output logic        m_last_o,
  // The entropy port and the secret port.
  input  sides_in_t   sides_i,
  output sides_out_t  sides_o,
  // To the datapath.
  output logic        hold_o,           // its reset; program_o is settled before this falls
  output logic        wipe_o,
  output logic [6:0]  program_o,        // the command's first program
  output logic [1:0]  level_o,          // which of the core's parameter sets it uses
  output logic [2:0]  slot_o,           // and which key slot
  output logic        shared_o,         // its secrets cross in shares
  output logic        forget_o,         // the wipe is for reset or zeroize
  output logic [7:0]  empty_o,          // the slots that hold no key, which a wipe overwrites
  output halves_t     halves_o,         // of the word store; zero without a Flush
  output logic [63:0] word_o,
  output logic        field_valid_o,    // word_o belongs to a field; it cannot be stalled
  output logic [63:0] side_word_o,      // a word of a field from a side port, which needs no
  output logic        side_valid_o,     // further register; never within a cycle of the host's
  output logic        received_o,       // every field has come
  output message_t    message_o,        // if valid, word_o belongs to the message
  // From the datapath.
  input  logic        stall_i,          // hold the message back
  input  logic        fault_i,          // a check failed; at most a cycle after payload_valid_i
  input  logic        exhausted_i,      // and the cause is the cap on signing attempts
  input  logic        upset_i,          // a bit of the sequencer flipped in the previous cycle
  input  logic        drained_i,        // the program has ended
  input  logic        sent_i,           // the word unit has offered a payload word
  input  logic        passed_i,         // a comparison has run to its end, and found no difference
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

  localparam bit Overlaps = Flush != 0;

  // The command that the receiver has, and the one being served. Without overlap they are one.
  request_t incoming, served;
  logic     receiving, serving;  // its first word has come
  logic     named, start;        // for one cycle: it has a program
  logic     forget;              // the receiver is done with it
  logic     erase, reseed;
  logic     seeded_q, unseeded;  // the latter if `incoming` needs masks that are not

  // The progress of the command being served.
  logic finished;  // the last word of a good response is on offer
  logic stop;      // or it has failed
  logic sent;      // the response has left
  logic alone;     // nothing of an earlier command is left

  // The wipe.
  logic wiping;      // the datapath is held for it
  logic wiping_all;  // and its cause is reset or zeroize
  logic sweeping;    // any part of it is under way
  logic open;        // the receiver may begin a command

  status_e  fault_status, slot_status;
  message_t message;
  logic     field_valid;
  logic     listening;  // the datapath runs the receiver's command, and so takes its message
  logic     alarm_q;    // upset_i has come during this command
  logic     fault;      // the datapath fails the command
  logic     failed_q, granted_q, zeroize_q;
  logic     unused;

  // The side ports.
  logic    received;               // the host's own fields have come
  logic    fetching, fetch_first;  // others have not
  status_e fetch_status;
  logic    bound;                  // the command's seed was
  logic    secret_due, secret_push, secret_last;

  assign program_o  = served.command.first_program;
  assign level_o    = served.command.level;
  assign slot_o     = served.slot;
  assign shared_o   = served.command.shared;
  assign forget_o   = wiping_all;
  assign received_o = served.received;
  assign erase      = Slots > 0 && served.operation == OpErase;
  assign reseed     = Masked && served.operation == OpReseed;
  assign unseeded   = Masked && incoming.command.needs_masks && !seeded_q;
  assign fault      = fault_i || (alarm_q && !finished);
  assign stop       = finished || (served.failed && alone && !failed_q);
  assign unused     = ^served.command;  // the receiver alone reads some of it

  // The fields of a command that has failed must not follow the sweep of its half.
  assign field_valid_o = field_valid && !(Overlaps && incoming.failed);

  assign incoming.received      = received && !fetching;
  assign incoming.form          = message.form;
  assign incoming.context_bytes = message.context_bytes;

  assign message_o = '{
    valid:         message.valid && listening,
    ends:          message.ends && listening,
    bytes:         message.bytes,
    form:          served.form,
    context_bytes: served.context_bytes
  };

  always_comb begin
    if (alarm_q) fault_status = StatusFault;
    else if (exhausted_i) fault_status = StatusAttemptCap;
    else if (served.command.operation == OpVerify) fault_status = StatusInvalidSignature;
    else fault_status = StatusInvalidKey;
  end

  always_ff @(posedge clk_i) begin
    zeroize_q <= zeroize_i;
    seeded_q  <= !rst_i && !zeroize_q && (seeded_q || (finished && reseed && !wiping));
    failed_q  <= served.failed && alone;
    // One copy is enough: a flip that lowers it would be the second.
    alarm_q   <= (alarm_q || upset_i) && !hold_o && !finished;
    // Success needs this evidence as well as the absence of a fault. One flipped bit could fake a
    // payload word or hide a fault, but cannot also show that the comparison ran and passed.
    granted_q <= sent_i && (passed_i || !served.command.checks);
    busy_o    <= rst_i || zeroize_q || sweeping || receiving || serving ||
                 (s_valid_i && s_ready_o) || sides_o.secret_valid;
  end

  rs_receiver #(
    .MessageForms(MessageForms),
    .Slots       (Slots),
    .Masked      (Masked),
    .Extras      (Extras),
    .CommandCount(CommandCount),
    .Commands    (Commands)
  ) u_receiver (
    .clk_i, .rst_i,
    .s_valid_i, .s_ready_o, .s_data_i, .s_keep_i, .s_last_i, .word_o, .stall_i,
    .open_i        (open && !zeroize_q),
    .listening_i   (listening),
    .zeroized_i    (Overlaps ? wiping_all : wiping),
    .fault_i       (!Overlaps && fault),
    .fault_status_i(fault_status),
    .slot_status_i (unseeded ? StatusNotSeeded : slot_status),
    .fetching_i    (fetching),
    .fetch_first_i (fetch_first),
    .fetch_status_i(fetch_status),
    .forget_i      (forget),
    .pending_o     (receiving),
    .start_o       (named),
    .field_valid_o (field_valid),
    .message_o     (message),
    .command_o     (incoming.command),
    .slot_o        (incoming.slot),
    .received_o    (received),
    .ended_o       (incoming.ended),
    .failed_o      (incoming.failed),
    .status_o      (incoming.status),
    .operation_o   (incoming.operation),
    .tag_o         (incoming.tag)
  );

  if (Extras.entropy_port || Extras.secret_port) begin : gen_side_fields
    rs_side_fields u_sides (
      .clk_i, .rst_i,
      .start_i        (named),
      .command_i      (incoming.command),
      .received_i     (received),
      .failed_i       (incoming.failed),
      .busy_o         (fetching),
      .first_o        (fetch_first),
      .status_o       (fetch_status),
      .bound_o        (bound),
      .valid_o        (side_valid_o),
      .word_o         (side_word_o),
      .seed_valid_i   (sides_i.seed_valid),
      .seed_ready_o   (sides_o.seed_ready),
      .seed_data_i    (sides_i.seed),
      .seed_last_i    (sides_i.seed_last),
      .seed_bound_i   (sides_i.seed_bound),
      .entropy_valid_i(sides_i.entropy_valid),
      .entropy_ready_o(sides_o.entropy_ready),
      .entropy_data_i (sides_i.entropy),
      .entropy_error_i(sides_i.entropy_error)
    );
  end else begin : gen_no_side_fields
    assign {fetching, fetch_first, bound}              = '0;
    assign {side_valid_o, side_word_o}                 = '0;
    assign {sides_o.seed_ready, sides_o.entropy_ready} = '0;
    assign fetch_status                                = StatusOk;
  end

  // No command begins behind one that changes a slot. So the table is up to date when a header is
  // checked against it, and the receiver still shows that command when it finishes.
  logic changes_slot;

  assign changes_slot = served.command.store || erase;

  // A response that finishes during a wipe was overtaken by zeroize, and must not fill its slot.
  rs_slot_table #(.Slots(Slots)) u_slots (
    .clk_i, .empty_o,
    .rst_i     (rst_i || zeroize_q),
    .uses_i    (incoming.command.key_source == KeySlot),
    .stores_i  (incoming.command.store),
    .erases_i  (erase),
    .secret_i  (incoming.command.secret),
    .level_i   ({incoming.command.part, incoming.command.level}),
    .locks_i   (incoming.command.locks),
    .binds_i   (bound),
    .reveals_i (incoming.command.answers && !incoming.command.diverts),
    .erasing_i (incoming.operation == OpErase),
    .slot_i    (incoming.slot),
    .finished_i(finished && changes_slot && !wiping),
    .status_o  (slot_status)
  );

  if (Overlaps) begin : gen_overlap
    logic following, clean;

    assign listening = following && !hold_o;
    assign open      = clean && !(served.ended && changes_slot);

    rs_turn u_turn (
      .clk_i, .rst_i,
      .pending_i     (receiving),
      .start_i       (named),
      .request_i     (incoming),
      .release_o     (forget),
      .following_o   (following),
      .wiping_i      (wiping),
      .sweeping_i    (sweeping),
      .zeroized_i    (wiping_all),
      .fault_i       (fault),
      .fault_status_i(fault_status),
      .sent_i        (sent),
      .pending_o     (serving),
      .start_o       (start),
      .request_o     (served),
      .alone_o       (alone)
    );

    rs_halves u_halves (
      .clk_i, .rst_i, .halves_o,
      .zeroize_i   (zeroize_q),
      .release_i   (forget),
      .holding_i   (served.ended),
      .stop_i      (stop),
      .cycles_i    (served.command.wipe_cycles),
      .hold_i      (hold_o),
      .wipe_i      (wipe_o),
      .wiping_i    (wiping),
      .wiping_all_i(wiping_all),
      .sweeping_o  (sweeping),
      .clean_o     (clean)
    );
  end else begin : gen_in_turn
    assign served    = incoming;
    assign serving   = receiving;
    assign start     = named;
    assign forget    = sent;
    assign alone     = 1'b1;
    assign listening = 1'b1;
    assign sweeping  = wiping;
    assign open      = !wiping;
    assign halves_o  = '0;
  end

  // The buffer keeps the host's ready out of the datapath. Its delay also lets fault_i catch up
  // with the first payload word, and alarm_q with any.
  logic [63:0] payload;
  logic        payload_valid, payload_ready;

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
    .clk_i, .rst_i, .fault_i,
    .m_valid_o, .m_ready_i, .m_data_o, .m_keep_o, .m_last_o,
    .payload_valid_i(payload_valid && !alarm_q),
    .payload_ready_o(payload_ready),
    .payload_i      (payload),
    .ended_i        (served.ended && (!reseed || served.failed || drained_i)),
    .failed_i       (served.failed),
    .may_end_i      (alone),
    .granted_i      (granted_q),
    .bare_i         (erase || reseed),
    .status_i       (served.status),
    .operation_i    (served.operation),
    .tag_i          (served.tag),
    .payload_words_i(served.command.response_words),
    .diverts_i      (served.command.diverts),
    .secret_held_i  (sides_o.secret_valid),
    .secret_due_o   (secret_due),
    .secret_push_o  (secret_push),
    .secret_last_o  (secret_last),
    .finished_o     (finished),
    .sent_o         (sent)
  );

  // Until zeroize has failed the command, a word may still be pushed. The wipe outlasts that.
  if (Extras.secret_port) begin : gen_secret_out
    rs_secret_out u_secret (
      .clk_i,
      .clear_i  (rst_i || zeroize_q || wiping_all),
      .filling_i(secret_due),
      .push_i   (secret_push),
      .last_i   (secret_last),
      .word_i   (payload),
      .valid_o  (sides_o.secret_valid),
      .ready_i  (sides_i.secret_ready),
      .secret_o (sides_o.secret)
    );
  end else begin : gen_no_secret_out
    logic unused_secret;

    assign {sides_o.secret_valid, sides_o.secret} = '0;
    assign unused_secret = ^{sides_i, secret_due, secret_push, secret_last};
  end

  // A command can fail before its header comes, if its packet opens with other words. It must not
  // start then, for the one stop that its failure causes has passed. One that fills a slot holds
  // the datapath for its whole wipe, since a slot's memory has no sweeper.
  rs_wiper #(.Longest(longest_wipe())) u_wiper (
    .clk_i, .rst_i, .hold_o, .wipe_o,
    .zeroize_i   (zeroize_q),
    .start_i     (start && !served.failed),
    .halt_i      (Overlaps && served.failed),
    .stop_i      (stop),
    .cycles_i    (Overlaps && !served.command.store ? 14'(Flush) : served.command.wipe_cycles),
    .wiping_o    (wiping),
    .wiping_all_o(wiping_all)
  );
endmodule
