// SPDX-License-Identifier: Apache-2.0
//
// Turns fields into residues for ML-KEM: reduced (FIPS 203, Algorithm 6), decompressed (4.8), or
// as binomial noise (Algorithm 8), to which a message that an earlier job left here may be added.
// A lane module for rs_unpacker, with AtTop.
//
// Latency:    4 cycles; in_data_i follows in_valid_i and job_i by 2. A message gives no output.
// Throughput: Lanes fields a cycle, whatever the data.
// Ranges:     outputs are in [0, Q). A message, and a job that adds it, have N / Lanes beats.
// Wipe:       34 cycles for the message, and 4 for the rest.
module rs_unpack_kem
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q     = 3329,
  parameter  int unsigned N     = 256,
  parameter  int unsigned Lanes = 4,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  unpack_kem_job_t             job_i,
  input  logic                        in_valid_i,
  input  logic [Lanes-1:0][Width-1:0] in_data_i,
  output logic                        out_valid_o,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        bad_o  // a checked field was Q or more; stays set
);
  // Entry {m, s} is Decompress_1(m) + s mod Q, for a sample s of three bits in two's complement.
  function automatic logic [15:0][Width-1:0] noise_residues();
    for (int i = 0; i < 16; i++) begin
      noise_residues[i] = Width'((Q + i % 4 - (i & 4) + (i / 8) * ((Q + 1) / 2)) % Q);
    end
  endfunction

  // A suffix counts the cycles since in_valid_i, so the fields are level with _q2.
  unpack_kem_job_t  job_q, job_q2;
  logic             valid_q, valid_q2, valid_q3;
  logic             message_q2;
  logic             shift_q2;  // the kept message moves on by one beat
  logic             noise_q3, residue_q3, check_q3;
  logic [Lanes-1:0] over_q3;   // the field is Q or more

  always_ff @(posedge clk_i) begin
    job_q       <= job_i;
    valid_q     <= in_valid_i;

    job_q2      <= job_q;
    valid_q2    <= valid_q;
    message_q2  <= job_q.kind == UnpackMessage;
    shift_q2    <= (valid_q && (job_q.kind == UnpackMessage || job_q.add_message)) || wipe_i;

    valid_q3    <= valid_q2 && !message_q2;
    noise_q3    <= job_q2.kind == UnpackNoise;
    residue_q3  <= job_q2.kind == UnpackResidue;
    check_q3    <= valid_q2 && job_q2.check;

    out_valid_o <= valid_q3;
    if (check_q3 && over_q3 != '0) bad_o <= 1'b1;

    if (rst_i) begin
      valid_q     <= 1'b0;
      valid_q2    <= 1'b0;
      valid_q3    <= 1'b0;
      check_q3    <= 1'b0;
      out_valid_o <= 1'b0;
      bad_o       <= 1'b0;
    end
  end

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [Width-1:0] field, field_q3, noise, decompressed;
    logic [5:0]       top;        // the 2 * eta random bits, with zeros below
    logic [2:0]       first, second, sample;
    logic             message_bit, message_bit_q3;

    assign field = in_data_i[l];
    assign top   = field[Width-1-:6];

    // With eta = 2 the halves are top[3:2] and top[5:4], and top[1:0] is zero. The order within a
    // half does not matter, so only top[3] has to change sides.
    assign first  = {top[2:1], job_q2.eta3 ? top[0] : top[3]};
    assign second = {top[5:4], job_q2.eta3 && top[3]};

    rs_binomial #(.Eta(3)) u_binomial (
      .clk_i,
      .step_i  (valid_q2),
      .bits_i  ({second, first}),
      .sample_o(sample)
    );

    rs_rom #(.Width(Width), .Depth(16), .Words(noise_residues())) u_noise (
      .addr_i({message_bit_q3, sample}),
      .data_o(noise)
    );

    rs_decompress #(.Q(Q)) u_decompress (
      .clk_i,
      .fraction_i(field[Width-1:1]),
      .residue_o (decompressed)
    );

    rs_kept_bits #(.Count(N / Lanes)) u_message (
      .clk_i,
      .wipe_i,
      .shift_i(shift_q2),
      .bit_i  (field[Width-1]),
      .bit_o  (message_bit)
    );

    always_ff @(posedge clk_i) begin
      message_bit_q3 <= job_q2.add_message && message_bit;
      field_q3       <= field;
      over_q3[l]     <= field >= Width'(Q);

      // A field is below 2^Width < 2Q, so one subtraction reduces it.
      out_data_o[l] <= residue_q3 ? field_q3 - (over_q3[l] ? Width'(Q) : '0) :
                       noise_q3   ? noise : decompressed;
    end
  end
endmodule
