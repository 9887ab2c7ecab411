// SPDX-License-Identifier: Apache-2.0
//
// Turns a job of rs_xof_pkg and its words into messages, framed as rs_sponge_input wants them. A
// job that runs `again` must have SeedWords words, which are kept here.
//
// Combinational from input to output. Throughput: 1 word a cycle, and 2 more cycles a message.
module rs_framer
  import rs_xof_pkg::*;
#(
  parameter int unsigned SeedWords = 2
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  xof_job_t    job_i,
  output logic        done_o,
  input  logic        allow_i,  // a message may begin,
  output logic        begins_o,  // and does
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [63:0] in_data_i,
  input  logic        in_last_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [63:0] out_data_o,
  output logic        out_last_o,
  output logic [2:0]  out_bytes_o
);
  logic [SeedWords-1:0][63:0] seed_q;
  logic [SeedWords-1:0]       turn_q;  // one-hot
  logic [63:0]                word;
  logic [15:0]                carry_q;
  logic [10:0]                count_q;
  logic body_q, close_q, later_q, final_q, last, cut, fire, ends, unused;

  assign word        = later_q ? seed_q[0] : in_data_i;
  assign last        = later_q ? turn_q[SeedWords-1] : in_last_i;
  assign cut         = last && job_i.tail_bytes != '0;
  assign begins_o    = job_i.valid && !job_i.trivium && allow_i && !body_q && !close_q;
  assign in_ready_o  = body_q && !later_q && out_ready_i;
  assign out_valid_o = close_q || (body_q && (later_q || in_valid_i));
  assign out_last_o  = close_q || cut;
  assign out_bytes_o = job_i.tail_bytes | 3'(job_i.affix_bytes);
  assign fire        = body_q && out_valid_o && out_ready_i;
  assign ends        = out_valid_o && out_ready_i && out_last_o;
  assign done_o      = ends && final_q;
  assign unused      = ^{job_i.direct, job_i.squeeze, job_i.words};

  always_comb begin
    out_data_o = !job_i.prefix       ? word :
                 job_i.affix_bytes[0] ? {word[55:0], carry_q[7:0]} : {word[47:0], carry_q};
    for (int b = 1; b < 8; b++) if (cut && 32'(job_i.tail_bytes) <= b) out_data_o[8*b+:8] = '0;
    if (close_q) out_data_o = 64'(carry_q);
  end

  always_ff @(posedge clk_i) begin
    if (fire || rst_i) seed_q <= {word, seed_q[SeedWords-1:1]};
    if (fire) turn_q <= turn_q << 1;
    if (fire && job_i.prefix) carry_q <= job_i.affix_bytes[0] ? 16'(word[63:56]) : word[63:48];
    if (fire && last) {body_q, close_q} <= {1'b0, !cut};
    if (ends) {close_q, later_q, count_q} <= {1'b0, job_i.again != '0, count_q + 1'b1};
    if (begins_o) begin
      body_q  <= 1'b1;
      turn_q  <= SeedWords'(1);
      final_q <= count_q == job_i.again;
      carry_q <= job_i.affix + (job_i.high ? {count_q[7:0], 8'd0} : 16'(count_q));
    end
    if (done_o || rst_i) {later_q, count_q} <= '0;
    if (rst_i) {body_q, close_q, final_q, carry_q, turn_q} <= '0;
  end
endmodule
