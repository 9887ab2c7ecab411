// SPDX-License-Identifier: Apache-2.0
//
// Takes one command from the host, checks it, and passes its fields and its message on.
//
// This is the only module that parses what the host sends (docs/protocol.md). Whatever is wrong
// with a command, it is drained to its last tlast and gets exactly one response. status_o holds the
// first error until forget_i.
//
// Two state machines share the work. state_q follows the packets, and looks at nothing but tlast
// until one has ended:
//
//   Idle       no command. The first word, even an empty one, opens one.
//   Open       inside a packet, or between two packets of a message. Words are accepted.
//   LastWord   the word with tlast is in word_q, and is being checked.
//   Closing    the packet is over. Back to Open if its header promised `more`.
//   Waiting    only with side ports or hashing: for the fields that the host has left out, and for
//              the datapath to hear of the end of a message.
//   Answering  the command is over. No word is accepted until forget_i.
//
// expect_q says what the next whole word means:
//
//   Header        the command's header.
//   Body          a field while fields_left_q > 0; then the message's prefix (the context, or an
//                 external mu) while prefix_left_q > 0; then the message, if there is one.
//   Continuation  the header of a later packet, which must repeat the first.
//
// Latency:    start_o follows the header by 2 cycles, and word_o any later word.
// Throughput: 1 word a cycle. s_ready_o is a register, so a word may still be accepted in the cycle
//             in which stall_i rises.
// Wipe:       2 cycles after the last word. Data registers are zero unless a word is passing.
module rs_receiver
  import rs_protocol_pkg::*;
#(
  parameter logic [3:0]  MessageForms           = 4'h0,  // bit n: form n is supported
  parameter int unsigned Slots                  = 0,     // key slots
  parameter bit          Masked                 = 1'b0,  // it knows `reseed` and `shared`
  parameter extras_t     Extras                 = '0,
  parameter int unsigned CommandCount           = 1,
  parameter command_t    Commands[CommandCount] = '{default: '0}  // all that the core can run
) (
  input  logic        clk_i,
  input  logic        rst_i,
  // The host's AXI4-Stream.
  input  logic        s_valid_i,
  output logic        s_ready_o,
  input  logic [63:0] s_data_i,
  input  logic [7:0]  s_keep_i,
  input  logic        s_last_i,
  // From the rest of the port, and from the datapath.
  input  logic        open_i,          // a new command may begin
  input  logic        stall_i,         // the message's buffer is nearly full
  input  logic        listening_i,     // the datapath is ready for this command's message
  input  logic        zeroized_i,      // a wipe has overtaken the command
  input  logic        fault_i,         // one of the datapath's checks has failed
  input  status_e     fault_status_i,  // and this is the status for it
  input  status_e     slot_status_i,   // whether command_o may run, and use slot_o
  input  logic        fetching_i,      // rs_side_fields is busy,
  input  logic        fetch_first_i,   // with words that go before the host's
  input  status_e     fetch_status_i,
  input  logic        forget_i,        // the response has left, or rs_turn has taken over
  // The command.
  output logic        pending_o,       // from its first word until forget_i
  output logic        start_o,         // for one cycle: its header names one of Commands
  output command_t    command_o,       // that one; zero if there is none
  output logic [2:0]  slot_o,
  output logic [63:0] word_o,
  output logic        field_valid_o,   // word_o belongs to a field
  output logic        received_o,      // every field has come
  output message_t    message_o,       // if valid, word_o belongs to the message or its prefix
  // What the response needs.
  output logic        ended_o,         // the command is over, and has been checked
  output logic        failed_o,        // status_o is an error
  output status_e     status_o,
  output logic [7:0]  operation_o,
  output logic [15:0] tag_o
);
  // Bit 3 is ended_o and bit 2 is pending_o, so both come straight from registers.
  typedef enum logic [3:0] {
    Idle      = 4'b0000,
    Open      = 4'b0100,
    LastWord  = 4'b0101,
    Closing   = 4'b0110,
    Waiting   = 4'b0111,
    Answering = 4'b1100
  } state_e;

  typedef enum logic [1:0] {
    Header       = 2'b00,
    Body         = 2'b01,
    Continuation = 2'b11
  } expect_e;

  localparam int unsigned MuWords = 8;  // mu has 64 bytes: FIPS 204, Algorithm 7, line 6
  // A command may have no field from the host, or need others before those.
  localparam bit Waits = Extras.hashing || Extras.entropy_port || Extras.secret_port;

  state_e  state_q;
  expect_e expect_q;
  logic    more_q;  // this packet's header was sound, and says that another packet follows

  // ---- Packets.
  logic accept, closing, resume;
  logic early;       // the message would come too soon
  logic owes_end_q;  // Waiting: the message has ended, and message_o has yet to say so

  assign accept    = s_valid_i && s_ready_o;
  assign pending_o = state_q[2];
  assign ended_o   = state_q[3];
  assign closing   = state_q == Closing;
  // A packet that ends before its header, as an empty one does, gives the message up.
  assign resume    = closing && more_q && expect_q != Continuation;

  // After the header of such a command the host is held back at once, for the three cycles until
  // `early` and fetch_first_i can say whether it must wait longer.
  header_t    offered;
  logic       is_header, pauses, paused, unused;
  logic [1:0] paused_q;

  assign offered = s_data_i;
  assign pauses  = (Extras.hashing && is_hash(offered.operation)) ||
                   (Extras.entropy_port && offered.chip_random) ||
                   (Extras.secret_port && offered.secret_in);
  assign paused  = accept && pauses && expect_q == Header && !is_header;
  assign unused  = ^offered;

  always_ff @(posedge clk_i) begin
    paused_q <= {paused_q[0], paused};
    case (state_q)
      Idle, Open: if (accept) state_q <= s_last_i ? LastWord : Open;
      LastWord:   state_q <= Closing;
      Closing:    state_q <= resume ? Open : Waits ? Waiting : Answering;
      Waiting:    if (!Waits) state_q <= Closing;
                  else if (failed_o || !(fetching_i || owes_end_q)) state_q <= Answering;
      Answering:  if (forget_i) state_q <= Idle;
      default:    state_q <= Closing;  // only a flipped bit leads here
    endcase
    s_ready_o <= !stall_i && !early && !paused && paused_q == '0 && !fetch_first_i &&
                 (accept ? !s_last_i : state_q == Open || (open_i && !pending_o));
    if (rst_i) begin
      state_q   <= Idle;
      s_ready_o <= 1'b0;
    end
  end

  // ---- The word accepted in the previous cycle. One with no byte kept is neither whole nor
  // partial, and so is ignored.
  header_t    word_q;     // any word; its type lets a header's fields be named
  logic       whole_q;    // it has all eight bytes
  logic       partial_q;  // it has one to seven,
  logic [2:0] bytes_q;    // namely so many,
  logic       ragged_q;   // and either is not its packet's last, or has a gap below a kept byte

  always_ff @(posedge clk_i) begin
    word_q    <= accept ? s_data_i : '0;
    whole_q   <= accept && s_keep_i == '1;
    partial_q <= accept && s_keep_i != '1 && s_keep_i != '0;
    bytes_q   <= 3'($countones(s_keep_i));
    ragged_q  <= !s_last_i || (s_keep_i[7:1] & ~s_keep_i[6:0]) != '0;
    if (rst_i) begin
      whole_q   <= 1'b0;
      partial_q <= 1'b0;
    end
  end

  // ---- word_q, read as a header. All of this counts only if is_header.
  command_t command;
  logic     built;  // the header names one of Commands

  // At most one entry matches, so an OR does the work of a multiplexer.
  always_comb begin
    built   = 1'b0;
    command = '0;
    for (int c = 0; c < CommandCount; c++) begin
      if (word_q.operation == Commands[c].operation && word_q.store == Commands[c].store &&
          (word_q.parameter_set == Commands[c].parameter_set ||
           Commands[c].operation == OpReseed) &&
          word_q.key_source == Commands[c].key_source &&
          (word_q.shared == Commands[c].shared || !Masked)) begin
        built   = 1'b1;
        command = command | Commands[c];
      end
    end
  end

  // The same, as far as the header asks for it. A `sized` one has its size in these two fields.
  command_t    asked;
  logic [15:0] size;
  logic [7:0]  context_bytes;

  assign size          = {word_q.context_bytes, word_q.slot};
  assign context_bytes = command.sized ? '0 : word_q.context_bytes;

  always_comb begin
    asked = command;
    if (!word_q.chip_random) asked.random_words = '0;
    if (!word_q.secret_in) asked.seed_words = '0;
    if (!word_q.secret_out) asked.diverts = 1'b0;
    if (!word_q.lock) asked.locks = 1'b0;
    if (command.sized) asked.response_words = count_t'(size);
    asked.request_words -= count_t'(asked.random_words) + count_t'(asked.seed_words);
  end

  logic    erase, for_port, slot_ok, message_ok, extras_ok, supported, reserved, known;
  status_e header_status;

  // The port answers `identify` and `erase` itself, whatever the parameter set.
  assign erase    = Slots > 0 && word_q.operation == OpErase;
  assign for_port = (word_q.operation == OpIdentify || erase) &&
                    word_q.key_source == '0 && !word_q.store && !(Masked && word_q.shared);

  // A header field that the command does not use must be zero. The bound is slot < Slots, in a form
  // that lints when Slots is 0.
  assign slot_ok = word_q.slot == '0 || command.sized ||
                   (32'(word_q.slot) + 1 <= Slots &&
                    (erase || word_q.store || word_q.key_source == KeySlot));

  always_comb begin
    if (Extras.hashing && is_hash(word_q.operation)) begin
      message_ok = word_q.message_form == FormInternal && command.sized == (size != '0);
    end else if (command.message) begin
      message_ok = MessageForms[word_q.message_form] &&
                   (word_q.message_form inside {FormPure, FormPreHash} ||
                    word_q.context_bytes == '0) &&
                   !(word_q.message_form == FormExternalMu && word_q.more);
    end else begin
      message_ok = {word_q.message_form, word_q.more, word_q.context_bytes} == '0;
    end
  end

  // A key for a slot has one field, which can come from only one port.
  assign extras_ok = (!word_q.chip_random || command.random_words != '0) &&
                     (!Extras.secret_port || !word_q.secret_in ||
                      (command.seed_words != '0 && !(word_q.chip_random && command.store))) &&
                     (!Extras.secret_port || !word_q.secret_out || command.diverts) &&
                     (!Extras.slot_lock || !word_q.lock || command.locks);
  assign supported = extras_ok && message_ok && slot_ok && (for_port || built);
  assign reserved  = word_q.reserved1 != '0 || (word_q.shared && !Masked) ||
                     ((word_q.secret_in || word_q.secret_out) && !Extras.secret_port) ||
                     (word_q.lock && !Extras.slot_lock);
  assign known     = known_operation(word_q.operation, Masked) ||
                     (Extras.hashing && is_hash(word_q.operation));

  always_comb begin
    if (reserved) header_status = StatusReservedBits;
    else if (!known) header_status = StatusUnknownOperation;
    else if (!supported) header_status = StatusUnsupported;
    else header_status = StatusOk;
  end

  // ---- word_q, read as the header of a later packet: only `more` may differ from the first.
  header_t continuation;
  logic    repeats;

  assign continuation = '{
    operation:     operation_o,
    parameter_set: command_o.parameter_set,
    key_source:    command_o.key_source,
    message_form:  message_o.form,
    chip_random:   command_o.random_words != '0,
    more:          word_q.more,
    shared:        command_o.shared,
    slot:          command_o.sized ? 8'(command_o.response_words) : 8'(slot_o),
    context_bytes: command_o.sized ? 8'(command_o.response_words >> 8) : message_o.context_bytes,
    secret_in:     command_o.seed_words != '0,
    tag:           tag_o,
    default:       '0
  };
  assign repeats = word_q == continuation;

  // ---- Where in the command word_q lies. The lengths of the fields come from Commands, never from
  // the host, so no command can write past its fields.
  count_t     fields_left_q;  // words
  logic [5:0] prefix_left_q;  // words: at most 32, for a context of 255 bytes
  logic       unbounded_q;    // a message of any length follows the prefix
  logic       complete;       // every word that the header calls for has come
  logic       is_continuation, is_field, is_prefix, is_message;

  assign received_o      = fields_left_q == '0;
  assign complete        = expect_q != Header && received_o && prefix_left_q == '0;
  assign is_header       = whole_q && expect_q == Header;
  assign is_continuation = whole_q && expect_q == Continuation;
  assign is_field        = whole_q && expect_q == Body && !received_o;
  assign is_prefix       = whole_q && expect_q == Body && received_o && !complete;
  assign is_message      = (whole_q || partial_q) && expect_q == Body && complete && unbounded_q;

  // Two more words than fields_left_q shows may be accepted, so this leaves at least one field out.
  // A hash has none, so its first packet may have ended before it can wait.
  assign early = !listening_i && !failed_o && command_o.message && fields_left_q < 4 &&
                 (expect_q == Body || (Extras.hashing && expect_q == Continuation));

  logic message_ends;

  assign message_ends = closing && unbounded_q && !more_q;

  always_ff @(posedge clk_i) begin
    start_o         <= is_header && built;
    word_o          <= word_q;
    field_valid_o   <= is_field;
    message_o.valid <= is_prefix || is_message;
    message_o.ends  <= Waits ? owes_end_q && listening_i : message_ends;
    owes_end_q      <= Waits && (message_ends || (owes_end_q && !listening_i));
    if (partial_q) begin
      message_o.bytes <= 4'(bytes_q);
    end else if (prefix_left_q == 6'd1 && message_o.context_bytes[2:0] != '0) begin
      message_o.bytes <= 4'(message_o.context_bytes[2:0]);  // the context's padding is not hashed
    end else begin
      message_o.bytes <= 4'd8;
    end

    if (is_field) fields_left_q <= fields_left_q - 1'b1;
    if (is_prefix) prefix_left_q <= prefix_left_q - 1'b1;
    if (is_continuation) begin
      expect_q <= Body;
      more_q   <= repeats && word_q.more;
    end
    if (is_header) begin
      expect_q                <= Body;
      command_o               <= asked;
      operation_o             <= word_q.operation;
      tag_o                   <= word_q.tag;
      slot_o                  <= word_q.slot[2:0] & 3'(2 ** $clog2(Slots) - 1);
      message_o.form          <= word_q.message_form;
      message_o.context_bytes <= context_bytes;
      fields_left_q           <= asked.request_words;
      unbounded_q             <= command.message && word_q.message_form != FormExternalMu;
      more_q                  <= command.message && word_q.more && header_status == StatusOk;
      if (!command.message) prefix_left_q <= '0;
      else if (word_q.message_form == FormExternalMu) prefix_left_q <= 6'(MuWords);
      else prefix_left_q <= 6'((9'(context_bytes) + 9'd7) >> 3);
    end
    if (resume) expect_q <= Continuation;

    if (rst_i || forget_i) begin
      expect_q      <= Header;
      start_o       <= 1'b0;
      field_valid_o <= 1'b0;
      message_o     <= '0;
      owes_end_q    <= 1'b0;
      operation_o   <= '0;
      tag_o         <= '0;
    end
    // In a core that takes no messages these are constants, and synthesis drops them.
    if (rst_i || forget_i || MessageForms == '0) begin
      unbounded_q   <= 1'b0;
      more_q        <= 1'b0;
      prefix_left_q <= '0;
    end
    // These stay until the next header, for the slot table and the wipe that follows.
    if (rst_i) begin
      command_o     <= '0;
      slot_o        <= '0;
      fields_left_q <= '0;
    end
  end

  // ---- Errors are found in one cycle and ranked in the next. The first one stays.
  status_e header_status_q;
  logic    bad_keep_q, too_long_q, bad_continuation_q;
  logic    erases_q;  // the header was of `erase`, which has no start_o, and may find a lock

  always_ff @(posedge clk_i) begin
    header_status_q    <= is_header ? header_status : StatusOk;
    // Only the last packet of a message may end in a partial word.
    bad_keep_q         <= partial_q && (ragged_q || (more_q && expect_q != Continuation));
    too_long_q         <= (whole_q || partial_q) && complete && !unbounded_q;
    bad_continuation_q <= is_continuation && !repeats;
    erases_q           <= Extras.slot_lock && is_header && erase;

    if (!failed_o) begin
      failed_o <= 1'b1;  // unless the last branch is reached
      if (header_status_q != StatusOk) status_o <= header_status_q;
      else if ((start_o || erases_q) && slot_status_i != StatusOk) status_o <= slot_status_i;
      else if (bad_keep_q) status_o <= StatusBadKeep;
      else if (too_long_q) status_o <= StatusTooLong;
      else if (bad_continuation_q) status_o <= StatusBadContinuation;
      else if (closing && expect_q == Continuation) status_o <= StatusBadContinuation;
      else if (closing && !complete) status_o <= StatusTooShort;
      else if (pending_o && zeroized_i) status_o <= StatusZeroized;
      else if (pending_o && fetch_status_i != StatusOk) status_o <= fetch_status_i;
      // The datapath's checks wait for the end, so that an error of framing always outranks them.
      else if (ended_o && fault_i) status_o <= fault_status_i;
      else failed_o <= 1'b0;
    end

    if (rst_i || forget_i) begin
      header_status_q    <= StatusOk;
      bad_keep_q         <= 1'b0;
      too_long_q         <= 1'b0;
      bad_continuation_q <= 1'b0;
      erases_q           <= 1'b0;
      failed_o           <= 1'b0;
      status_o           <= StatusOk;
    end
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  always @(posedge clk_i) begin
    if (!rst_i && !unknown) begin
      ReadyOnlyForACommand_A: assert (!s_ready_o || state_q inside {Idle, Open});
      AnswerComesLast_A: assert (!forget_i || state_q == Answering);
    end
  end
`endif
endmodule
