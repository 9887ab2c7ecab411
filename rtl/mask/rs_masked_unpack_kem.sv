// SPDX-License-Identifier: Apache-2.0
//
// Turns XOR shares of fields into residues for ML-KEM. A lane module for a pair of rs_unpacker,
// with AtTop.
//
// A secret comes out as two summands: a residue (FIPS 203, Algorithm 6), or binomial noise
// (Algorithm 8), to which a message that an earlier job left here may be added. The fields of a job
// that `opens` are public. They pass a gate to rs_unpack_kem, and both domains get the result.
//
// Latency:    2 Width + 8 cycles; in_data_i follows in_valid_i and job_i by 2. A message gives no
//             output.
// Throughput: Lanes fields a cycle, whatever the data.
// Ranges:     outputs are in [0, Q). A message, and a job that adds it, have N / Lanes beats.
// Wipe:       34 cycles for the message, and then its latency.
module rs_masked_unpack_kem
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q          = 3329,
  parameter  int unsigned N          = 256,
  parameter  int unsigned Lanes      = 2,
  localparam int unsigned Width      = $clog2(Q),
  localparam int unsigned ForSummand = 32 + 5 * Width - 2  // random bits of rs_to_summands
) (
  input  logic                                     clk_i,
  input  logic                                     rst_i,
  input  logic                                     wipe_i,
  input  logic [Lanes-1:0][ForSummand+8+Width-1:0] random_i,
  input  masked_unpack_job_t                       job_i,
  input  logic                                     in_valid_i,
  input  logic [1:0][Lanes-1:0][Width-1:0]         in_data_i,
  output logic                                     out_valid_o,
  output logic [1:0][Lanes-1:0][Width-1:0]         out_data_o,
  output logic                                     bad_o  // a checked field was Q or more
);
  // Cycles from in_valid_i until the results of rs_to_summands and of rs_unpack_kem.
  localparam int unsigned SummandsAt = 5 + 2 * Width + 2;
  localparam int unsigned PublicAt   = 1 + 4;

  // Decompress_1(1) is (Q + 1) / 2. Its lowest bit comes in as a carry, and the others lie above
  // the three bits of a count.
  localparam int unsigned MessageBits = (Q + 1) / 2 - 1;

  if (MessageBits % 8 != 0) begin : gen_check_q
    $fatal(1, "rs_masked_unpack_kem: Q must be 1 mod 16, got %0d", Q);
  end

  // A suffix counts the cycles since in_valid_i, so the fields are level with _q2.
  masked_unpack_job_t job_q, job_q2;
  logic               valid_q;
  logic               opens_q2;  // the fields are valid, and public
  logic               shift_q2;  // the kept message moves on by one beat
  logic               gives;     // the beat has a result
  logic               secret_q5, opens;
  logic               noise_q3, noise_q4, noise_q5;
  logic               unused;

  assign gives  = in_valid_i && job_i.fields.kind != UnpackMessage;
  assign unused = ^job_q2;

  always_ff @(posedge clk_i) begin
    job_q    <= job_i;
    valid_q  <= in_valid_i && !rst_i;

    job_q2   <= job_q;
    opens_q2 <= valid_q && job_q.opens && !rst_i;
    shift_q2 <= (valid_q && (job_q.fields.kind == UnpackMessage || job_q.fields.add_message)) ||
                wipe_i;

    noise_q3 <= job_q2.fields.kind == UnpackNoise;
    noise_q4 <= noise_q3;
    noise_q5 <= noise_q4;
  end

  rs_delay #(.Cycles(5)) u_secret (
    .clk_i, .clear_i(rst_i), .in_i(gives && !job_i.opens), .out_o(secret_q5)
  );

  rs_delay #(.Cycles(SummandsAt)) u_opens (
    .clk_i, .clear_i(1'b0), .in_i(job_i.opens), .out_o(opens)
  );

  rs_delay #(.Cycles(SummandsAt + 1)) u_valid (
    .clk_i, .clear_i(rst_i), .in_i(gives), .out_o(out_valid_o)
  );

  // ---- Public fields.
  logic [Lanes-1:0][Width-1:0] opened, early, residues;
  unpack_kem_job_t             public_job;
  logic                        unused_valid;

  // With no noise and no message among its jobs, synthesis drops what makes them.
  assign public_job = '{
    kind:        job_q.fields.kind == UnpackResidue ? UnpackResidue : UnpackDecompress,
    eta3:        1'b0,
    check:       job_q.fields.check,
    add_message: 1'b0
  };

  rs_unpack_kem #(.Q(Q), .N(N), .Lanes(Lanes)) u_public (
    .clk_i, .rst_i, .wipe_i, .bad_o,
    .job_i      (public_job),
    .in_valid_i (valid_q && job_q.opens),
    .in_data_i  (opened),
    .out_valid_o(unused_valid),
    .out_data_o (early)
  );

  rs_delay #(.Width(Lanes * Width), .Cycles(SummandsAt - PublicAt)) u_residues (
    .clk_i, .clear_i(1'b0), .in_i(early), .out_o(residues)
  );

  // ---- Each lane's gate, and its secrets.
  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [1:0][2:0]       first, second, count;
    logic [1:0][Width-1:0] value, summands;
    logic [1:0]            carry;

    rs_gate #(.Width(Width)) u_gate (
      .clk_i,
      .step_i  (1'b1),
      .pass_i  ({2{opens_q2}}),
      .in_i    ({in_data_i[1][l], in_data_i[0][l]}),
      .random_i(random_i[l][ForSummand+8+:Width]),
      .out_o   (opened[l])
    );

    rs_masked_binomial u_binomial (
      .clk_i,
      .first_i (first),
      .second_i(second),
      .random_i(random_i[l][ForSummand+:8]),
      .count_o (count)
    );

    for (genvar d = 0; d < 2; d++) begin : gen_domain
      logic [Width-1:0] field, field_q3, field_q4, value_q5, out_q;
      logic [5:0]       top;  // the 2 * eta random bits, with zeros below
      logic             message, message_q3, message_q4, message_q5;

      assign field = in_data_i[d][l];
      assign top   = field[Width-1-:6];

      // The halves, as in rs_unpack_kem.
      assign first[d]  = {top[2:1], job_q2.fields.eta3 ? top[0] : top[3]};
      assign second[d] = {top[5:4], job_q2.fields.eta3 && top[3]};

      rs_kept_bits #(.Count(N / Lanes)) u_message (
        .clk_i, .wipe_i, .shift_i(shift_q2), .bit_i(field[Width-1]), .bit_o(message)
      );

      always_ff @(posedge clk_i) begin
        field_q3   <= field;
        message_q3 <= job_q2.fields.add_message && message;

        field_q4   <= field_q3;
        message_q4 <= message_q3;

        value_q5   <= noise_q4 ? Width'(count[d]) | (message_q4 ? Width'(MessageBits) : '0) :
                                 field_q4;
        message_q5 <= message_q4;

        out_q      <= opens ? residues[l] : summands[d];
      end

      assign value[d]         = value_q5;
      assign carry[d]         = message_q5;
      assign out_data_o[d][l] = out_q;
    end

    // A count is 3 more than its sample.
    rs_to_summands #(.Q(Q), .Offset(3)) u_summands (
      .clk_i, .rst_i,
      .valid_i   (secret_q5),
      .offset_i  (noise_q5),
      .x_i       (value),
      .carry_i   (carry),
      .random_i  (random_i[l][0+:ForSummand]),
      .summands_o(summands)
    );
  end
endmodule
