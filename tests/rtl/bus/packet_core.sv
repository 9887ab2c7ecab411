// SPDX-License-Identifier: Apache-2.0
//
// Stands in for rs_core where framing matters. It answers as loopback_core.sv does, but like a core
// only once a packet, of 16 words at most, has ended. A packet with `more` gets no response, unless
// its operation is 0, which stands for a refused header.
module rs_core
  import rs_protocol_pkg::*;
(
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
  logic [63:0] words[16];
  logic [4:0]  stored, sent;
  logic        waiting;  // for the next packet of a message
  logic        unanswered;
  header_t     header;

  assign header        = stored == 0 ? s_axis_tdata : words[0];
  assign unanswered    = header.more && header.operation != 0;
  assign busy          = stored != 0 || waiting;
  assign s_axis_tready = !m_axis_tvalid && !zeroize;
  assign m_axis_tdata  = words[sent] ^ 64'h0706050403020100;
  assign m_axis_tkeep  = '1;
  assign m_axis_tlast  = sent + 1 == stored;

  always_ff @(posedge aclk) begin
    if (s_axis_tvalid && s_axis_tready) begin
      words[stored] <= s_axis_tdata;
      stored        <= s_axis_tlast && unanswered ? 0 : stored + 1;
      waiting       <= unanswered;
      m_axis_tvalid <= s_axis_tlast && !unanswered;
    end
    if (m_axis_tvalid && m_axis_tready) sent <= sent + 1;
    if (m_axis_tvalid && m_axis_tready && m_axis_tlast) {m_axis_tvalid, stored, sent} <= '0;
    if (!aresetn) {m_axis_tvalid, stored, sent, waiting} <= '0;
  end
endmodule
