// SPDX-License-Identifier: Apache-2.0
//
// Stands in for rs_core in tests of the DMA engine. Like the core, it takes a whole packet before
// it answers, and stalls both ways, once for long. It returns the packet as whole words, with 0xA5
// for each byte that was not kept. A word of all ones comes back empty, as after zeroize.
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
  localparam int Words = 128;

  logic [63:0] words_q [Words];
  logic [63:0] word;
  logic [6:0]  head_q, tail_q;
  logic [7:0]  noise_q, pause_q;
  logic        answering_q;

  always_comb begin
    for (int lane = 0; lane < 8; lane++) begin
      word[8*lane+:8] = s_axis_tkeep[lane] ? s_axis_tdata[8*lane+:8] : 8'ha5;
    end
  end

  assign busy          = head_q != '0;
  assign s_axis_tready = !answering_q && pause_q == '0 && noise_q[1:0] != '0;
  assign m_axis_tdata  = m_axis_tvalid ? words_q[tail_q] : '0;
  assign m_axis_tkeep  = m_axis_tdata == '1 ? '0 : '1;
  assign m_axis_tlast  = tail_q + 1'b1 == head_q;

  always_ff @(posedge aclk) begin
    noise_q <= {noise_q[6:0], ^(noise_q & 8'hb8)};
    if (pause_q != '0) pause_q <= pause_q - 1'b1;
    if (s_axis_tvalid && s_axis_tready) begin
      words_q[head_q] <= word;
      head_q          <= head_q + 1'b1;
      answering_q     <= s_axis_tlast;
      if (head_q == 7'd20) pause_q <= '1;
    end
    if (answering_q && noise_q[1:0] != '0) m_axis_tvalid <= 1'b1;
    if (m_axis_tvalid && m_axis_tready) begin
      tail_q        <= tail_q + 1'b1;
      m_axis_tvalid <= !m_axis_tlast && noise_q[2];
    end
    if ((m_axis_tvalid && m_axis_tready && m_axis_tlast) || !aresetn) begin
      for (int i = 0; i < Words; i++) words_q[i] <= '0;
      {head_q, tail_q, answering_q, m_axis_tvalid, pause_q} <= '0;
      noise_q <= 8'd1;
    end
  end
endmodule
