// SPDX-License-Identifier: Apache-2.0
//
// Multiplies or divides the width of a stream by a power of two. The low part goes first.
//
// Latency:    none. Valid, ready and data pass through combinationally.
// Throughput: 1 beat a cycle on the narrow side.
// Wipe:       1 cycle of rst_i.
module rs_resize #(
  parameter int unsigned InWidth  = 24,
  parameter int unsigned OutWidth = 48
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                in_valid_i,
  output logic                in_ready_o,
  input  logic [InWidth-1:0]  in_data_i,
  output logic                out_valid_o,
  input  logic                out_ready_i,
  output logic [OutWidth-1:0] out_data_o
);
  localparam int unsigned Narrow = InWidth < OutWidth ? InWidth : OutWidth;
  localparam int unsigned Wide   = InWidth < OutWidth ? OutWidth : InWidth;
  localparam int unsigned Bits   = $clog2(Wide / Narrow);
  localparam int unsigned Parts  = 2 ** Bits;

  if (Wide != Parts * Narrow) begin : gen_check_widths
    $fatal(1, "rs_resize: cannot join widths %0d and %0d", InWidth, OutWidth);
  end else if (OutWidth == InWidth) begin : gen_same
    logic unused;

    assign unused      = clk_i || rst_i;
    assign in_ready_o  = out_ready_i;
    assign out_valid_o = in_valid_i;
    assign out_data_o  = in_data_i;
  end else if (OutWidth > InWidth) begin : gen_widen
    logic [Parts-2:0][InWidth-1:0] low_q;
    logic [Bits-1:0]               part_q;  // so many are stored

    // The top part is not stored: it waits at the input until the whole beat is taken.
    assign in_ready_o  = part_q != '1 || out_ready_i;
    assign out_valid_o = part_q == '1 && in_valid_i;
    assign out_data_o  = {in_data_i, low_q};

    always_ff @(posedge clk_i) begin
      for (int p = 0; p < Parts - 1; p++) if (32'(part_q) == p) low_q[p] <= in_data_i;
      if (rst_i) low_q <= '0;
      part_q <= rst_i ? '0 : part_q + Bits'(in_valid_i && in_ready_o);
    end
  end else begin : gen_narrow
    logic [Parts-1:0][OutWidth-1:0] parts;
    logic [Bits-1:0]                part_q;  // so many have gone

    // Nothing is stored: the beat waits at the input until its top part is taken.
    assign in_ready_o  = part_q == '1 && out_ready_i;
    assign out_valid_o = in_valid_i;
    assign parts       = in_data_i;
    assign out_data_o  = parts[part_q];

    always_ff @(posedge clk_i) part_q <= rst_i ? '0 : part_q + Bits'(in_valid_i && out_ready_i);
  end
endmodule
