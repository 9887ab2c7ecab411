// SPDX-License-Identifier: Apache-2.0
//
// The stream-port core: the wire protocol around a family's rs_datapath. rs_params_pkg says which
// scheme it is. docs/protocol.md describes the ports.
module rs_core
  import rs_protocol_pkg::*;
  import rs_params_pkg::*;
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
  logic [63:0] word, payload;
  message_t    message;
  status_e     fault_status;
  logic [2:0]  program_index;
  logic        hold, wipe, field_valid, stall, fault, payload_valid, payload_ready;
  logic [6:0]  working;

  // Which units are busy, for the simulator's timeline. Nothing in the design reads it.
  logic [8:0] activity  /*verilator public_flat_rd*/;
  assign activity = {m_axis_tvalid && m_axis_tready, working, s_axis_tvalid && s_axis_tready};

  rs_port #(
    .ParameterSet(ParameterSet), .MessageForms(MessageForms), .Identity(Identity),
    .Programs(Programs), .Commands(Commands)
  ) u_port (
    .clk_i          (aclk),
    .rst_i          (!aresetn),
    .zeroize_i      (zeroize),
    .busy_o         (busy),
    .s_valid_i      (s_axis_tvalid),
    .s_ready_o      (s_axis_tready),
    .s_data_i       (s_axis_tdata),
    .s_keep_i       (s_axis_tkeep),
    .s_last_i       (s_axis_tlast),
    .m_valid_o      (m_axis_tvalid),
    .m_ready_i      (m_axis_tready),
    .m_data_o       (m_axis_tdata),
    .m_keep_o       (m_axis_tkeep),
    .m_last_o       (m_axis_tlast),
    .hold_o         (hold),
    .wipe_o         (wipe),
    .program_o      (program_index),
    .field_valid_o  (field_valid),
    .word_o         (word),
    .message_o      (message),
    .stall_i        (stall),
    .fault_i        (fault),
    .fault_status_i (fault_status),
    .payload_valid_i(payload_valid),
    .payload_ready_o(payload_ready),
    .payload_i      (payload)
  );

  rs_datapath u_datapath (
    .clk_i          (aclk),
    .rst_i          (hold),
    .wipe_i         (wipe),
    .program_i      (program_index),
    .field_valid_i  (field_valid),
    .word_i         (word),
    .message_i      (message),
    .stall_o        (stall),
    .fault_o        (fault),
    .fault_status_o (fault_status),
    .payload_valid_o(payload_valid),
    .payload_ready_i(payload_ready),
    .payload_o      (payload),
    .busy_o         (working)
  );
endmodule
