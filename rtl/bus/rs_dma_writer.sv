// SPDX-License-Identifier: Apache-2.0
//
// Writes a queue of words to consecutive addresses over AXI4. Only kept bytes get a strobe.
//
// Bursts end at multiples of 64 bytes, so none crosses 4 KiB. One starts only when all its words
// are queued, so a slow core never holds the bus.
//
// Latency: 3 cycles from a full burst to its first beat. Every AXI output is a register.
// Wipe:    with stop_i a beat on offer stays until it is taken, as AXI requires. The rest of its
//          burst is zeros without strobes. wdata_o is zero when it is not valid.
module rs_dma_writer
  import rs_bus_pkg::*;
#(
  parameter int unsigned MemoryBits = 32,
  parameter int unsigned LevelBits  = 7
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  stop_i,     // stays high until idle_o
  input  logic                  start_i,    // only while idle_o
  input  logic [MemoryBits-1:2] address_i,
  input  logic [LevelBits-1:0]  level_i,    // words in the queue
  input  logic                  all_in_i,   // no more will join them
  output logic                  idle_o,     // every burst has been answered
  output logic                  error_o,    // this answer is an error
  input  logic                  valid_i,
  output logic                  pop_o,
  input  lanes_t                word_i,
  output logic [MemoryBits-1:0] awaddr_o,
  output logic [7:0]            awlen_o,
  output logic                  awvalid_o,
  input  logic                  awready_i,
  output logic [31:0]           wdata_o,
  output logic [3:0]            wstrb_o,
  output logic                  wlast_o,
  output logic                  wvalid_o,
  input  logic                  wready_i,
  input  logic [1:0]            bresp_i,
  input  logic                  bvalid_i
);
  logic [4:0] beats_q;    // of the present burst, that have not been put on offer
  logic [2:0] due_q;      // bursts that have started and not been answered
  logic       ready_q;    // the next burst can start. Until it does, the queue only grows.
  logic       reaches_q;  // it goes up to the boundary

  logic [4:0] to_boundary;  // words
  logic       reaches;
  logic [4:0] words;        // of the next burst
  logic       begin_burst;
  logic       offer;        // the next beat

  assign to_boundary = 5'd16 - 5'(awaddr_o[5:2]);
  assign reaches     = level_i >= LevelBits'(to_boundary);
  assign words       = reaches_q ? to_boundary : 5'(level_i);
  assign begin_burst = ready_q && !stop_i;

  assign offer   = beats_q != '0 && (valid_i || stop_i) && (!wvalid_o || wready_i);
  assign pop_o   = offer && !stop_i;
  assign idle_o  = due_q == '0;
  assign error_o = bvalid_i && bresp_i != '0;

  always_ff @(posedge clk_i) begin
    due_q     <= due_q + 3'(begin_burst) - 3'(bvalid_i);
    reaches_q <= reaches;
    ready_q   <= (reaches || (all_in_i && level_i != '0)) && !ready_q && !stop_i &&
                 beats_q == '0 && !awvalid_o && due_q != '1;
    if (begin_burst) begin
      awvalid_o <= 1'b1;
      awlen_o   <= 8'(words) - 1'b1;
      beats_q   <= words;
    end
    // Only a buffer's last burst stops short of the boundary.
    if (awvalid_o && awready_i) begin
      awvalid_o <= 1'b0;
      awaddr_o  <= {awaddr_o[MemoryBits-1:6] + 1'b1, 6'd0};
    end
    if (start_i) awaddr_o <= {address_i, 2'b00};

    if (wready_i) begin
      wvalid_o <= 1'b0;
      wdata_o  <= '0;
      wstrb_o  <= '0;
    end
    if (offer) begin
      wvalid_o <= 1'b1;
      wlast_o  <= beats_q == 5'd1;
      beats_q  <= beats_q - 1'b1;
    end
    if (pop_o) begin
      wdata_o <= word_i.data;
      wstrb_o <= word_i.keep;
    end

    if (rst_i) begin
      awvalid_o <= 1'b0;
      awaddr_o  <= '0;
      awlen_o   <= '0;
      wvalid_o  <= 1'b0;
      wdata_o   <= '0;
      wstrb_o   <= '0;
      wlast_o   <= 1'b0;
      ready_q   <= 1'b0;
      beats_q   <= '0;
      due_q     <= '0;
    end
  end
endmodule
