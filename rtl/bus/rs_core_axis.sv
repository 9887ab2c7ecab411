// SPDX-License-Identifier: Apache-2.0
//
// Gives rs_core streams of 8, 16, 32 or 128 bits.
//
// The protocol and the rules for tkeep and zeroize are the core's, counted in beats of this width.
//
// Latency: none added. Each stream passes through an adapter combinationally, so s_axis_tready
//          depends on s_axis_tvalid, s_axis_tkeep and s_axis_tlast.
module rs_core_axis #(
  parameter int unsigned HostBits = 32
) (
  input  logic                  aclk,
  input  logic                  aresetn,
  input  logic                  zeroize,
  output logic                  busy,
`ifdef WITH_ENTROPY_PORT
  input  logic [63:0]           s_axis_entropy_tdata,
  input  logic                  s_axis_entropy_tvalid,
  output logic                  s_axis_entropy_tready,
  input  logic                  entropy_error,
`endif
`ifdef WITH_SECRET_PORT
  input  logic [63:0]           s_axis_seed_tdata,
  input  logic                  s_axis_seed_tlast,
  input  logic                  s_axis_seed_tuser,
  input  logic                  s_axis_seed_tvalid,
  output logic                  s_axis_seed_tready,
  output logic [255:0]          m_axis_secret_tdata,
  output logic                  m_axis_secret_tvalid,
  input  logic                  m_axis_secret_tready,
`endif
  input  logic [HostBits-1:0]   s_axis_tdata,
  input  logic [HostBits/8-1:0] s_axis_tkeep,
  input  logic                  s_axis_tlast,
  input  logic                  s_axis_tvalid,
  output logic                  s_axis_tready,
  output logic [HostBits-1:0]   m_axis_tdata,
  output logic [HostBits/8-1:0] m_axis_tkeep,
  output logic                  m_axis_tlast,
  output logic                  m_axis_tvalid,
  input  logic                  m_axis_tready
);
  localparam int unsigned HostBytes = HostBits / 8;

  // The core's own streams: tx takes commands to it, and rx brings responses.
  logic [63:0] tx_data, rx_data;
  logic [7:0]  tx_keep, rx_keep;
  logic        tx_last, rx_last;
  logic        tx_valid, rx_valid;
  logic        tx_ready, rx_ready;

  if (HostBits == 8 || HostBits == 16 || HostBits == 32) begin : gen_narrow_host
    // Bytes cleared here lie behind a header that the core has taken, so it answers ZEROIZED.
    rs_axis_widen #(.InBytes(HostBytes), .OutBytes(8)) u_commands (
      .clk_i(aclk), .rst_i(!aresetn), .clear_i(zeroize),
      .in_valid_i(s_axis_tvalid), .in_ready_o(s_axis_tready),
      .in_data_i(s_axis_tdata), .in_keep_i(s_axis_tkeep), .in_last_i(s_axis_tlast),
      .out_valid_o(tx_valid), .out_ready_i(tx_ready),
      .out_data_o(tx_data), .out_keep_o(tx_keep), .out_last_o(tx_last)
    );
    rs_axis_narrow #(.InBytes(8), .OutBytes(HostBytes)) u_responses (
      .clk_i(aclk), .rst_i(!aresetn),
      .in_valid_i(rx_valid), .in_ready_o(rx_ready),
      .in_data_i(rx_data), .in_keep_i(rx_keep), .in_last_i(rx_last),
      .out_valid_o(m_axis_tvalid), .out_ready_i(m_axis_tready),
      .out_data_o(m_axis_tdata), .out_keep_o(m_axis_tkeep), .out_last_o(m_axis_tlast)
    );
  end else if (HostBits == 128) begin : gen_wide_host
    rs_axis_narrow #(.InBytes(HostBytes), .OutBytes(8)) u_commands (
      .clk_i(aclk), .rst_i(!aresetn),
      .in_valid_i(s_axis_tvalid), .in_ready_o(s_axis_tready),
      .in_data_i(s_axis_tdata), .in_keep_i(s_axis_tkeep), .in_last_i(s_axis_tlast),
      .out_valid_o(tx_valid), .out_ready_i(tx_ready),
      .out_data_o(tx_data), .out_keep_o(tx_keep), .out_last_o(tx_last)
    );
    // After zeroize the core closes the packet, which puts a held word on offer. Clearing it
    // instead could hand the host a payload of the right length with zeros in it.
    rs_axis_widen #(.InBytes(8), .OutBytes(HostBytes)) u_responses (
      .clk_i(aclk), .rst_i(!aresetn), .clear_i(1'b0),
      .in_valid_i(rx_valid), .in_ready_o(rx_ready),
      .in_data_i(rx_data), .in_keep_i(rx_keep), .in_last_i(rx_last),
      .out_valid_o(m_axis_tvalid), .out_ready_i(m_axis_tready),
      .out_data_o(m_axis_tdata), .out_keep_o(m_axis_tkeep), .out_last_o(m_axis_tlast)
    );
  end else begin : gen_check_width
    $fatal(1, "rs_core_axis: HostBits must be 8, 16, 32 or 128, got %0d", HostBits);
  end

  rs_core u_core (
    .aclk, .aresetn, .zeroize, .busy,
    .s_axis_tdata(tx_data), .s_axis_tkeep(tx_keep), .s_axis_tlast(tx_last),
    .s_axis_tvalid(tx_valid), .s_axis_tready(tx_ready),
    .m_axis_tdata(rx_data), .m_axis_tkeep(rx_keep), .m_axis_tlast(rx_last),
    .m_axis_tvalid(rx_valid), .m_axis_tready(rx_ready),
    .*  // any side ports
  );
endmodule
