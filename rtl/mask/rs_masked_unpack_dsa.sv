// SPDX-License-Identifier: Apache-2.0
//
// Turns XOR shares of fields into coefficients for ML-DSA, by BitUnpack (FIPS 204, Algorithm 19).
// A lane module for a pair of rs_unpacker.
//
// A secret comes out as two summands. The fields of a job that `opens` are public: they pass a gate
// to rs_unpack_dsa, and both domains get the result. For a secret that gate stays shut, so
// rs_unpack_dsa gives just the job's offset, from which domain 0 takes its summand of the field.
//
// Latency:    2 Width + 5 cycles; in_data_i follows in_valid_i and job_i by 2.
// Throughput: Lanes fields a cycle, whatever the data.
// Ranges:     outputs are in [0, Q). Only a public field is shifted or checked.
// Wipe:       as its latency.
module rs_masked_unpack_dsa
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q          = 8380417,
  parameter  int unsigned N          = 256,
  parameter  int unsigned Lanes      = 2,
  localparam int unsigned Width      = $clog2(Q),
  localparam int unsigned FieldWidth = 20,  // as rs_unpack_dsa
  localparam int unsigned MaskBits   = 48,
  localparam int unsigned ForSummand = MaskBits + 5 * Width - 2  // random bits of rs_to_summands
) (
  input  logic                                  clk_i,
  input  logic                                  rst_i,
  input  logic                                  wipe_i,
  input  logic [Lanes-1:0][ForSummand-1:0]      random_i,
  input  masked_unpack_dsa_job_t                job_i,
  input  logic                                  in_valid_i,
  input  logic [1:0][Lanes-1:0][FieldWidth-1:0] in_data_i,
  output logic                                  out_valid_o,
  output logic [1:0][Lanes-1:0][Width-1:0]      out_data_o,
  output logic                                  bad_o  // a public field was outside low..high
);
  // Cycles from in_valid_i until the results of rs_to_summands and of rs_unpack_dsa.
  localparam int unsigned SummandsAt = 2 + 2 * Width + 2;
  localparam int unsigned PublicAt   = 1 + 4;

  // A suffix counts the cycles since in_valid_i, so the fields are level with _q2.
  unpack_dsa_job_t job_q;
  logic            public_q, public_q2, secret_q2;  // the fields are valid, and of that kind
  logic            opens;                           // level with the summands

  always_ff @(posedge clk_i) job_q <= job_i.fields;

  rs_delay u_public_q (.clk_i, .clear_i(rst_i), .in_i(in_valid_i && job_i.opens), .out_o(public_q));
  rs_delay u_public_q2 (.clk_i, .clear_i(rst_i), .in_i(public_q), .out_o(public_q2));
  rs_delay #(.Cycles(2)) u_secret (
    .clk_i, .clear_i(rst_i), .in_i(in_valid_i && !job_i.opens), .out_o(secret_q2)
  );
  rs_delay #(.Cycles(SummandsAt)) u_opens (
    .clk_i, .clear_i(1'b0), .in_i(job_i.opens), .out_o(opens)
  );
  rs_delay #(.Cycles(SummandsAt + 1)) u_valid (
    .clk_i, .clear_i(rst_i), .in_i(in_valid_i), .out_o(out_valid_o)
  );

  // ---- Public fields. Their shares hide nothing, so they get no further mask.
  logic [Lanes-1:0][FieldWidth-1:0] opened;
  logic [Lanes-1:0][Width-1:0]      early, terms;
  logic                             unused_valid;

  rs_gate #(.Width(Lanes * FieldWidth)) u_gate (
    .clk_i, .step_i(1'b1), .pass_i({2{public_q2}}), .in_i(in_data_i), .random_i('0), .out_o(opened)
  );

  rs_unpack_dsa #(.Q(Q), .N(N), .Lanes(Lanes), .Joins(1'b0)) u_public (
    .clk_i, .rst_i, .wipe_i, .bad_o,
    .job_i      (job_q),
    .in_valid_i (public_q),
    .in_data_i  (opened),
    .out_valid_o(unused_valid),
    .out_data_o (early)
  );

  rs_delay #(.Width(Lanes * Width), .Cycles(SummandsAt - PublicAt)) u_terms (
    .clk_i, .clear_i(1'b0), .in_i(early), .out_o(terms)
  );

  // ---- Secret fields.
  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [1:0][Width-1:0] summands;

    rs_to_summands #(.Q(Q), .MaskBits(MaskBits)) u_summands (
      .clk_i, .rst_i,
      .valid_i   (secret_q2),
      .offset_i  (1'b0),
      .x_i       ({Width'(in_data_i[1][l]), Width'(in_data_i[0][l])}),
      .carry_i   ('0),
      .random_i  (random_i[l]),
      .summands_o(summands)
    );

    for (genvar d = 0; d < 2; d++) begin : gen_domain
      logic [Width-1:0] difference, out_q;

      rs_mod_add #(.Q(Q), .Subtract(1'b1)) u_difference (
        .a_i(d == 0 ? terms[l] : '0), .b_i(summands[d]), .sum_o(difference)
      );

      always_ff @(posedge clk_i) out_q <= opens ? terms[l] : difference;

      assign out_data_o[d][l] = out_q;
    end
  end
endmodule
