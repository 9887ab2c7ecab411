// SPDX-License-Identifier: Apache-2.0
//
// Stands in for rs_core where a test looks at the words that a wrapper holds, so it holds none
// itself. It drops what it is sent, in fits and starts, and answers with numbered words for ever.
module rs_core (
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
  input  logic        m_axis_tready
);
  logic [5:0] cycle_q;
  logic [7:0] number_q;

  assign busy          = 1'b0;
  assign s_axis_tready = cycle_q[5] && s_axis_tdata != '1;  // unread, a queue would not be built
  assign m_axis_tvalid = !zeroize;
  assign m_axis_tdata  = m_axis_tready ? {56'h72_6577_736e_6121, number_q} : '0;  // "!answer"
  assign m_axis_tkeep  = '1;
  assign m_axis_tlast  = 1'b0;

  always_ff @(posedge aclk) begin
    cycle_q <= cycle_q + 1'b1;
    if (m_axis_tvalid && m_axis_tready) number_q <= number_q + 1'b1;
    if (!aresetn) {cycle_q, number_q} <= '0;
  end
endmodule
