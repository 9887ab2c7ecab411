// SPDX-License-Identifier: Apache-2.0
//
// Gathers a message into padded blocks (FIPS 202, 5.1 and 6). The block is plain flip-flops with a
// write enable a lane, so it costs next to no logic. It is cleared by writing zeros to every lane:
// a reset net of its own would keep it out of the tiles that hold the rest of the sponge.
//
// Input:  whole words, then one word marked last with 0 to 7 bytes in it and zeros above them.
//         squeeze_i holds for the whole message.
// Output: full_o offers a block. It is on block_o in the cycle after take_i, and then cleared.
module rs_sponge_input
  import rs_job_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         in_valid_i,
  output logic         in_ready_o,
  input  word_t        in_data_i,
  input  logic         in_last_i,
  input  logic [2:0]   in_bytes_i,
  input  squeeze_t     squeeze_i,
  output logic         full_o,
  output logic         final_o,
  output squeeze_t     squeeze_o,
  input  logic         take_i,
  output word_t [20:0] block_o
);
  logic [20:0] lane_q, write_q, top_lane, close_q;  // one-hot
  word_t       word_q;
  logic [7:0]  domain;
  logic        accept;

  assign in_ready_o = !full_o;
  assign accept     = in_valid_i && !full_o;
  assign domain     = squeeze_i.mode inside {Shake128, Shake256} ? 8'h1f : 8'h06;
  assign top_lane   = squeeze_i.mode == Shake128 ? 21'd1 << 20 :
                      squeeze_i.mode == Sha3_512 ? 21'd1 << 8 : 21'd1 << 16;

  always_ff @(posedge clk_i) begin
    word_q  <= in_data_i | (in_last_i ? 64'(domain) << {in_bytes_i, 3'b000} : '0);
    write_q <= accept ? lane_q : '0;
    close_q <= accept && in_last_i ? top_lane : '0;
    if (take_i || rst_i) {word_q, write_q, close_q} <= {64'd0, {21{1'b1}}, 21'd0};
    if (take_i) full_o <= 1'b0;
    if (accept) begin
      lane_q    <= lane_q << 1;
      full_o    <= in_last_i || (lane_q & top_lane) != '0;
      final_o   <= in_last_i;
      squeeze_o <= squeeze_i;
    end
    if (rst_i || full_o) lane_q <= 21'd1;
    if (rst_i) {full_o, final_o, squeeze_o} <= '0;

    for (int l = 0; l < 21; l++) begin
      if (write_q[l]) block_o[l] <= word_q;
      if (close_q[l]) block_o[l][63] <= 1'b1;
    end
  end
endmodule
