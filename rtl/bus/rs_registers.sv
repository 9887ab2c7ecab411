// SPDX-License-Identifier: Apache-2.0
//
// The 32-bit registers of every bus wrapper (rs_registers_pkg), with a level interrupt.
//
// Software writes a command and reads its response half a word at a time. An access that cannot be
// carried out changes nothing, is refused and sets STATUS.ERROR; none ever waits.
//
// zeroize_i and CONTROL.ZEROIZE reset the core, which also drops the word that it offers. After the
// pin, data accesses are ignored until CONTROL.CLEAR, but not refused: software cannot foresee the
// pin, and the rest of its command must not pass for a new one.
//
// Latency: answer_o and core_o are combinational in the access. irq_o follows STATUS by 1 cycle.
// Wipe:    none needed; no data is held.
module rs_registers
  import rs_bus_pkg::*;
  import rs_registers_pkg::*;
#(
  parameter bit Dma = 1'b0  // the wrapper has an rs_dma; if not, tie the dma_ inputs to zero
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       zeroize_i,
  output logic       irq_o,
  input  write_t     write_i,
  input  read_t      read_i,
  output answer_t    answer_o,
  output to_core_t   core_o,
  input  from_core_t core_i,
  input  answer_t    dma_answer_i,  // for the engine's own registers
  input  status_t    dma_status_i,  // its bits of STATUS
  output logic       clear_o,       // CONTROL.CLEAR is written
  output logic       halted_o       // STATUS has ERROR or ZEROIZED
);
  localparam status_t Built =
      '{dma_done: Dma, dma_error: Dma, dma_cut: Dma, dma_last: Dma, default: 1'b1};

  logic    zeroize_q;   // the pin, a cycle ago
  logic    zeroized_q;  // STATUS.ZEROIZED
  logic    error_q;     // STATUS.ERROR
  status_t enabled_q;   // IRQ_ENABLE
  status_t status;
  logic    rx_valid;    // software may see the response word

  logic unused_halves;  // software counts them itself
  assign unused_halves = core_i.tx_high ^ core_i.rx_high;

  assign rx_valid = core_i.rx_valid && !zeroized_q;
  assign status   = dma_status_i | status_t'{
    tx_ready: core_i.tx_ready,
    rx_valid: rx_valid,
    rx_last:  rx_valid && core_i.rx_last,
    rx_empty: rx_valid && core_i.rx_empty,
    idle:     core_i.idle,
    error:    error_q,
    zeroized: zeroized_q,
    default:  1'b0
  };

  always_comb begin
    answer_o = dma_answer_i;
    case (write_i.offset)
      AddressTxData, AddressTxEnd:      answer_o.write_ok = core_i.tx_ready || zeroized_q;
      AddressControl, AddressIrqEnable: answer_o.write_ok = 1'b1;
      default: ;
    endcase
    if (!write_i.whole) answer_o.write_ok = 1'b0;

    case (read_i.offset)
      AddressId:        {answer_o.read_ok, answer_o.read_data} = {1'b1, Id};
      AddressStatus:    {answer_o.read_ok, answer_o.read_data} = {1'b1, 32'(status)};
      AddressIrqEnable: {answer_o.read_ok, answer_o.read_data} = {1'b1, 32'(enabled_q)};
      AddressRxData: begin
        answer_o.read_ok   = rx_valid || zeroized_q;
        answer_o.read_data = rx_valid ? core_i.rx_data : '0;
      end
      default: ;
    endcase
  end

  logic     write;    // one that is carried out
  control_t control;  // zero unless CONTROL is written
  tx_end_t  ending;
  logic     tx_last;

  assign write   = write_i.valid && answer_o.write_ok;
  assign control = write && write_i.offset == AddressControl ? control_t'(write_i.data) : '0;
  assign ending  = tx_end_t'(write_i.data);
  assign tx_last = write_i.offset == AddressTxEnd;

  // TX_DATA brings four bytes of a command. TX_END brings up to three, and ends the packet.
  assign core_o = '{
    restart: control.zeroize || (zeroize_i && !zeroize_q),
    tx_push: write && (tx_last || write_i.offset == AddressTxData) && !zeroized_q,
    tx:      tx_last ? kept(~(4'hf << ending.bytes), 32'(ending.data)) : kept('1, write_i.data),
    tx_last: tx_last,
    rx_pop:  read_i.valid && read_i.offset == AddressRxData && rx_valid
  };

  assign clear_o  = control.clear;
  assign halted_o = error_q || zeroized_q;

  always_ff @(posedge clk_i) begin
    zeroize_q  <= zeroize_i;
    zeroized_q <= zeroize_i || (zeroized_q && !control.clear);
    error_q    <= (write_i.valid && !answer_o.write_ok) || (read_i.valid && !answer_o.read_ok) ||
                  (error_q && !control.clear);
    irq_o      <= (status & enabled_q) != '0;
    if (write && write_i.offset == AddressIrqEnable) enabled_q <= status_t'(write_i.data) & Built;
    if (rst_i) begin
      zeroize_q  <= 1'b0;
      zeroized_q <= 1'b0;
      error_q    <= 1'b0;
      irq_o      <= 1'b0;
      enabled_q  <= '0;
    end
  end
endmodule
