// SPDX-License-Identifier: Apache-2.0
//
// The registers of the DMA engine, and the queue of transfers that software writes through them.
//
// While halted_i, transfers are dropped but not refused: software cannot foresee a bus error or the
// zeroize pin, and nothing may run once one transfer of a command has been lost.
//
// Latency: answer_o and empty_o are combinational in the access. A transfer is on offer 2 cycles
//          after it is written.
// Wipe:    none needed; it holds addresses and lengths.
module rs_dma_queue
  import rs_bus_pkg::*;
  import rs_registers_pkg::*;
#(
  parameter int unsigned MemoryBits = 32
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  flush_i,  // empties the queue; also high for a cycle after rst_i
  input  logic                  halted_i,
  input  write_t                write_i,
  input  offset_t               read_offset_i,
  output answer_t               answer_o,
  input  logic [1:0][31:0]      status_word_i,
  output logic                  empty_o,
  output logic                  valid_o,
  input  logic                  done_i,  // the transfer on offer; only with valid_o
  output logic [MemoryBits-1:0] address_o,
  output dma_queue_t            transfer_o
);
  logic [MemoryBits-1:0] address_q;
  logic [4:0]            count_q;  // transfers that are not done
  logic                  room, write, push;

  always_comb begin
    case (write_i.offset)
      AddressDmaAddress:     answer_o.write_ok = 1'b1;
      AddressDmaAddressHigh: answer_o.write_ok = {write_i.data, 32'd0} >> MemoryBits == '0;
      AddressDmaQueue:       answer_o.write_ok = (room && !flush_i) || halted_i;
      default:               answer_o.write_ok = 1'b0;
    endcase
    case (read_offset_i)
      AddressDmaStatusLow:  {answer_o.read_ok, answer_o.read_data} = {1'b1, status_word_i[0]};
      AddressDmaStatusHigh: {answer_o.read_ok, answer_o.read_data} = {1'b1, status_word_i[1]};
      default:              {answer_o.read_ok, answer_o.read_data} = '0;
    endcase
  end

  assign write   = write_i.valid && write_i.whole && answer_o.write_ok;
  assign push    = write && write_i.offset == AddressDmaQueue && !halted_i;
  assign empty_o = count_q == '0 && !push;

  always_ff @(posedge clk_i) begin
    count_q <= flush_i ? '0 : count_q + 5'(push) - 5'(done_i);
    if (write && write_i.offset == AddressDmaAddress) address_q <= MemoryBits'(write_i.data);
    if (write && write_i.offset == AddressDmaAddressHigh) begin
      address_q <= MemoryBits'({write_i.data, address_q[31:0]});
    end
    if (rst_i) address_q <= '0;
  end

  rs_fifo #(.Width(MemoryBits + $bits(dma_queue_t)), .Depth(16)) u_fifo (
    .clk_i,
    .rst_i      (flush_i),
    .wipe_i     (1'b0),
    .room_o     (room),
    .push_i     (push),
    .push_data_i({address_q, dma_queue_t'(write_i.data)}),
    .out_valid_o(valid_o),
    .out_ready_i(done_i),
    .out_data_o ({address_o, transfer_o})
  );
endmodule
