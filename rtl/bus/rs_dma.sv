// SPDX-License-Identifier: Apache-2.0
//
// Runs queued transfers between memory and the core, one after another.
//
//   SEND:  rs_dma_reader -> rs_dma_buffer -> the core
//   STORE: the core      -> rs_dma_buffer -> rs_dma_writer
//
// It stands between rs_registers and rs_mailbox, and lets software through only while it is done.
//
// A bus error or a response of the wrong length restarts the core, so that a command with a hole in
// it never runs. Any restart empties the queue; bursts that have begun are completed without data.
//
// For a masked core the buffer is wiped after every transfer. So a share never meets its mask here,
// if each has a transfer of its own.
//
// Throughput: 4 bytes a cycle within a burst.
// Wipe:       up to 66 cycles after the last transfer, or after a restart whatever the bus does.
//             Only a write beat on offer outlasts that. STATUS.DMA_DONE waits for both.
module rs_dma
  import rs_bus_pkg::*;
  import rs_registers_pkg::*;
  import rs_sharing_pkg::Masked;
#(
  parameter int unsigned MemoryBits = 32
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  // To and from rs_registers
  input  write_t                write_i,
  input  offset_t               read_offset_i,
  output answer_t               answer_o,
  output status_t               status_o,
  input  logic                  clear_i,
  input  logic                  halted_i,
  input  to_core_t              software_i,
  output from_core_t            software_o,
  // To and from rs_mailbox
  output to_core_t              core_o,
  input  from_core_t            core_i,
  // AXI4; RREADY and BREADY are always high
  output logic [MemoryBits-1:0] m_axi_araddr,
  output logic [7:0]            m_axi_arlen,
  output logic [2:0]            m_axi_arsize,
  output logic                  m_axi_arvalid,
  input  logic                  m_axi_arready,
  input  logic [31:0]           m_axi_rdata,
  input  logic [1:0]            m_axi_rresp,
  input  logic                  m_axi_rlast,
  input  logic                  m_axi_rvalid,
  output logic [MemoryBits-1:0] m_axi_awaddr,
  output logic [7:0]            m_axi_awlen,
  output logic                  m_axi_awvalid,
  input  logic                  m_axi_awready,
  output logic [31:0]           m_axi_wdata,
  output logic [3:0]            m_axi_wstrb,
  output logic                  m_axi_wlast,
  output logic                  m_axi_wvalid,
  input  logic                  m_axi_wready,
  input  logic [1:0]            m_axi_bresp,
  input  logic                  m_axi_bvalid
);
  localparam int unsigned CountBits = 28;

  typedef enum logic [3:0] {
    Idle,
    Read,    // SEND: the buffer is being read
    Status,  // STATUS: the status word is awaited
    Take,    // STORE and SKIP: the payload is being taken
    Flush,   // an empty word brings the last bytes out of the shifter
    Drain,   // until they have reached the core or the memory
    Close,   // SEND: the half word that pads the last word, or ends the packet
    Finish,  // the transfer leaves the queue
    Wipe
  } state_e;

  state_e               state_q;
  logic                 stopping_q;    // from a restart, until the wipe ends and the bus is quiet
  logic [CountBits-1:0] left_q;        // bytes to take
  logic [1:0][31:0]     status_word_q;
  logic                 ended_q;       // a command has just ended
  logic                 last_q;        // STATUS.DMA_LAST
  logic                 done_q;        // STATUS.DMA_DONE
  logic                 error_q;       // STATUS.DMA_ERROR
  logic                 cut_q;         // STATUS.DMA_CUT
  logic                 fault_q;       // either has just happened; no word gets out this soon

  // ---- The transfer at the head of the queue.
  logic [MemoryBits-1:0] address;
  dma_queue_t            transfer;
  logic                  queue_empty, queued, start, sends, stores;
  logic                  wiped;  // the buffer holds nothing

  assign start  = state_q == Idle && queued && (wiped || !Masked);
  assign sends  = queued && transfer.action == ActionSend;
  assign stores = queued && transfer.action == ActionStore;

  rs_dma_queue #(.MemoryBits(MemoryBits)) u_queue (
    .clk_i, .rst_i, .write_i, .read_offset_i, .answer_o,
    .flush_i      (stopping_q),
    .halted_i     (halted_i || error_q || cut_q),
    .status_word_i(status_word_q),
    .empty_o      (queue_empty),
    .valid_o      (queued),
    .done_i       (state_q == Finish),
    .address_o    (address),
    .transfer_o   (transfer)
  );

  // ---- The response.
  logic   room;
  logic   take;        // half a word
  logic   partial;     // fewer than its four bytes are wanted
  logic   final_word;  // of this transfer
  logic   wrong_end;   // the response does not end where the transfers say
  logic   cut;
  lanes_t taken;

  assign take       = core_i.rx_valid && (state_q == Status || (state_q == Take && room));
  assign partial    = left_q >> 2 == '0;
  assign final_word = left_q >> 4 == '0 && left_q[3:0] <= (core_i.rx_high ? 4'd4 : 4'd8);
  assign taken      = kept(partial ? ~(4'hf << left_q[1:0]) : 4'hf, core_i.rx_data);
  assign wrong_end  = state_q == Take && core_i.rx_last != (transfer.last && final_word);
  assign cut        = take && (core_i.rx_empty || wrong_end);

  // ---- The data path.
  logic       reader_idle, writer_idle, read_error, write_error;
  logic       read_valid, buffered, write_pop, send_pop;
  lanes_t     read_word, buffered_word;
  logic [6:0] level;
  logic       late, all_in;

  assign all_in = state_q == Drain && !late;

  rs_dma_reader #(.MemoryBits(MemoryBits), .CountBits(CountBits)) u_reader (
    .clk_i, .rst_i,
    .stop_i   (stopping_q),
    .start_i  (start && sends),
    .address_i(address),
    .bytes_i  (transfer.bytes),
    .idle_o   (reader_idle),
    .error_o  (read_error),
    .room_i   (room),
    .valid_o  (read_valid),
    .word_o   (read_word),
    .araddr_o (m_axi_araddr),
    .arlen_o  (m_axi_arlen),
    .arsize_o (m_axi_arsize),
    .arvalid_o(m_axi_arvalid),
    .arready_i(m_axi_arready),
    .rdata_i  (m_axi_rdata),
    .rresp_i  (m_axi_rresp),
    .rlast_i  (m_axi_rlast),
    .rvalid_i (m_axi_rvalid)
  );

  // The buffer's first byte is in lane address[1:0] of memory, and in lane 0 of the packet. Outside
  // Read the reader's word is empty, which is what Flush needs.
  rs_dma_buffer u_buffer (
    .clk_i, .rst_i,
    .wipe_i (state_q == Wipe),
    .wiped_o(wiped),
    .shift_i(stores ? address[1:0] : -address[1:0]),
    .room_o (room),
    .push_i (read_valid || (take && stores) || state_q == Flush),
    .in_i   (state_q == Take ? taken : read_word),
    .late_o (late),
    .level_o(level),
    .valid_o(buffered),
    .pop_i  (send_pop || write_pop),
    .out_o  (buffered_word)
  );

  rs_dma_writer #(.MemoryBits(MemoryBits), .LevelBits($bits(level))) u_writer (
    .clk_i, .rst_i,
    .stop_i   (stopping_q),
    .start_i  (start && stores),
    .address_i(address[MemoryBits-1:2]),
    .level_i  (stores ? level : '0),
    .all_in_i (all_in),
    .idle_o   (writer_idle),
    .error_o  (write_error),
    .valid_i  (buffered),
    .pop_o    (write_pop),
    .word_i   (buffered_word),
    .awaddr_o (m_axi_awaddr),
    .awlen_o  (m_axi_awlen),
    .awvalid_o(m_axi_awvalid),
    .awready_i(m_axi_awready),
    .wdata_o  (m_axi_wdata),
    .wstrb_o  (m_axi_wstrb),
    .wlast_o  (m_axi_wlast),
    .wvalid_o (m_axi_wvalid),
    .wready_i (m_axi_wready),
    .bresp_i  (m_axi_bresp),
    .bvalid_i (m_axi_bvalid)
  );

  // ---- The command. Only a buffer's last half word can be partial: it ends the packet, or else
  // its zeros count as padding.
  lanes_t sent;
  logic   must_close;

  assign sent       = state_q == Close ? '0 : buffered_word;
  assign send_pop   = sends && buffered && core_i.tx_ready && !stopping_q;
  assign must_close = sends && (transfer.last ? transfer.bytes[1:0] == '0 : core_i.tx_high);

  // ---- Who has the core.
  logic bus_error;

  assign bus_error = (read_error || write_error) && !stopping_q;
  assign status_o  =
      '{dma_done: done_q, dma_error: error_q, dma_cut: cut_q, dma_last: last_q, default: 1'b0};

  always_comb begin
    software_o = core_i;
    if (!done_q) software_o = '0;
  end

  always_comb begin
    core_o         = software_i;
    core_o.restart = software_i.restart || fault_q;
    if (!done_q) begin
      core_o.tx_push = send_pop || (state_q == Close && core_i.tx_ready);
      core_o.tx      = '{keep: transfer.last ? sent.keep : '1, data: sent.data};
      core_o.tx_last = transfer.last && sent.keep != '1;
      core_o.rx_pop  = take;
    end
  end

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle: begin
        if (start) begin
          left_q <= transfer.bytes;
          if (sends) state_q <= Read;
          else if (transfer.action == ActionStatus) state_q <= Status;
          // An error has no payload, but software queued for one before it could know.
          else state_q <= last_q || transfer.bytes == '0 ? Finish : Take;
        end else if ((queue_empty || Masked) && !wiped) begin
          state_q <= Wipe;
        end
      end
      Read: if (reader_idle) state_q <= Flush;
      Status: begin
        if (take) begin
          status_word_q[core_i.rx_high] <= core_i.rx_data;
          last_q                        <= core_i.rx_last;
          if (core_i.rx_high) state_q <= Finish;
        end
      end
      Take: begin
        if (take) begin
          left_q <= partial ? '0 : left_q - 4;
          if (core_i.rx_high && final_word) state_q <= Flush;
        end
      end
      Flush:  state_q <= Drain;
      Drain:  if (all_in && level == '0 && writer_idle) state_q <= must_close ? Close : Finish;
      Close:  if (core_i.tx_ready) state_q <= Finish;
      Finish: state_q <= Idle;
      default: begin  // Wipe
        if (wiped && reader_idle && writer_idle) begin
          state_q    <= Idle;
          stopping_q <= 1'b0;
        end
      end
    endcase

    ended_q <= core_o.tx_push && core_o.tx_last;
    if (ended_q) last_q <= 1'b0;
    done_q  <= state_q == Idle && queue_empty && wiped;
    // What software has just given up is no fault of its next command.
    error_q <= (bus_error && !software_i.restart) || (error_q && !clear_i);
    cut_q   <= (cut && !software_i.restart) || (cut_q && !clear_i);
    fault_q <= bus_error || cut;

    if (core_o.restart || rst_i) begin
      state_q       <= Wipe;
      stopping_q    <= 1'b1;
      done_q        <= 1'b0;
      status_word_q <= '0;
      last_q        <= 1'b0;
    end
    if (rst_i) begin
      error_q <= 1'b0;
      cut_q   <= 1'b0;
      fault_q <= 1'b0;
    end
  end
endmodule
