// SPDX-License-Identifier: Apache-2.0
//
// HintBitUnpack (FIPS 204, Algorithm 21), once after each reset: the encoding's words in, K
// polynomials of hint bits out, one coefficient a cycle.
//
// It walks the positions upwards and takes a listed one only when it gets there. So a list that is
// out of order or has a repeat is not used up when its polynomial ends, and neither is one whose
// end comes before its start. bad_o is settled before the last beat is offered.
module rs_hint_decoder
  import rs_job_pkg::*;
#(
  parameter int unsigned N     = 256,
  parameter int unsigned Lanes = 4,
  parameter per_level_t  K     = {3{32'd4}},
  parameter per_level_t  Omega = {3{32'd80}}
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             wipe_i,
  input  level_t           level_i,
  input  logic             in_valid_i,
  output logic             in_ready_o,
  input  logic [7:0][7:0]  in_data_i,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Lanes-1:0] out_data_o,
  output logic             bad_o
);
  localparam int unsigned Rows  = most(K);
  localparam per_level_t  Bytes = (Omega + K + {3{32'd7}}) & ~{3{32'd7}};

  if (N != 256 || most(Bytes) > 120) begin : gen_check
    $fatal(1, "rs_hint_decoder: N must be 256 and Omega + K at most 120");
  end

  logic [7:0]           list[128];
  logic [Rows-1:0][7:0] ends_q;
  logic [Lanes-1:0]     beat_q;
  logic [3:0]           poly_q;
  logic [7:0]           byte_q, position_q;
  logic [6:0]           taken_q, at_q, index_q, used_q;  // used_q: past the last entry not zero
  logic [6:0]           omega, bytes;
  logic                 in_ends, misfit, left_over;
  logic                 take, taken_valid_q, loaded_q, closing_q, room, step, hit, push_q;

  assign omega      = 7'(at_level(Omega, level_i));
  assign bytes      = 7'(at_level(Bytes, level_i));
  assign take       = in_valid_i && taken_q != bytes;
  assign in_ready_o = taken_q[2:0] == '1;
  assign step       = loaded_q && room && !closing_q && 32'(poly_q) != at_level(K, level_i);
  assign hit        = 8'(index_q) != ends_q[0] && list[index_q] == position_q;
  assign in_ends    = at_q >= omega && at_q < 7'(at_level(Omega + K, level_i));
  assign misfit     = ends_q[0] != 8'(index_q) || ends_q[0] > 8'(omega);  // lines 4 and 9
  assign left_over  = 32'(poly_q) == at_level(K - {3{32'd1}}, level_i) && used_q > index_q;  // 17

  rs_flag u_bad (.clk_i, .rst_i, .set_i(closing_q && (misfit || left_over)), .flag_o(bad_o));

  always_ff @(posedge clk_i) begin
    if (take || wipe_i) taken_q <= taken_q + 1'b1;
    {taken_valid_q, at_q, byte_q} <= {take || wipe_i, taken_q, in_data_i[taken_q[2:0]]};
    loaded_q <= taken_q == bytes;
    if (taken_valid_q) list[at_q] <= byte_q;
    if (taken_valid_q && at_q < omega && byte_q != '0) used_q <= at_q + 1'b1;
    if ((taken_valid_q && in_ends) || closing_q || wipe_i) begin
      ends_q <= {byte_q, ends_q[Rows-1:1]};
      for (int l = 0; l < 3; l++) if (32'(level_i) == l) ends_q[K[l]-1] <= byte_q;
    end

    if (step) begin
      position_q <= position_q + 1'b1;
      beat_q     <= {hit, beat_q[Lanes-1:1]};
      if (hit) index_q <= index_q + 1'b1;
    end
    push_q    <= step && position_q[$clog2(Lanes)-1:0] == '1;
    closing_q <= step && position_q == '1;
    if (closing_q) poly_q <= poly_q + 1'b1;

    if (rst_i) {used_q, position_q, index_q, beat_q, poly_q} <= '0;
    if (rst_i) {loaded_q, push_q, closing_q} <= '0;
    if (rst_i && !wipe_i) {taken_q, taken_valid_q} <= '0;
  end

  rs_fifo #(.Width(Lanes), .Depth(N / Lanes), .Slack(1)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i(beat_q)
  );
endmodule
