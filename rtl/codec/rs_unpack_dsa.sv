// SPDX-License-Identifier: Apache-2.0
//
// Turns fields into small signed coefficients for ML-DSA: BitUnpack (FIPS 204, Algorithm 19), or
// the negated t1 * 2^d of Algorithm 8. A lane module for rs_unpacker.
//
// If it Joins, one job can leave its fields here, and the next take them as a second digit above
// its own. That gives s2 + 512 s1, for rs_response_lane.
//
// Latency:    4 cycles; in_data_i follows in_valid_i and job_i by 2. Kept fields give no output.
// Throughput: Lanes fields a cycle, whatever the data.
// Ranges:     a shifted field times 2^d is below Q; outputs are in [0, Q). Jobs that keep or join
//             have N / Lanes beats, of fields of at most 4 bits.
// Wipe:       2 cycles, and N / Lanes for the kept fields.
module rs_unpack_dsa
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q          = 8380417,
  parameter  int unsigned N          = 256,
  parameter  int unsigned Lanes      = 2,
  parameter  bit          Joins      = 1'b1,
  localparam int unsigned Width      = $clog2(Q),
  localparam int unsigned FieldWidth = 20  // of z, for gamma_1 = 2^19
) (
  input  logic                             clk_i,
  input  logic                             rst_i,
  input  logic                             wipe_i,
  input  unpack_dsa_job_t                  job_i,
  input  logic                             in_valid_i,
  input  logic [Lanes-1:0][FieldWidth-1:0] in_data_i,
  output logic                             out_valid_o,
  output logic [Lanes-1:0][Width-1:0]      out_data_o,
  output logic                             bad_o  // a field was outside low..high; stays set
);
  localparam int unsigned D     = 13;  // the bits dropped from t (FIPS 204, Table 1)
  localparam int unsigned Digit = 9;   // as rs_response_lane
  localparam int unsigned Small = 4;   // bits of a field of s1 or s2
  localparam int unsigned Beats = N / Lanes;

  unpack_dsa_job_t  job;      // level with in_data_i
  logic [4:1]       valid_q;  // bit n: in_valid_i was high n cycles ago
  logic [Lanes-1:0] outside;

  rs_delay #(.Width($bits(job)), .Cycles(2)) u_job (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (job_i),
    .out_o  (job)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[3], valid_q[2] && !job.keeps, valid_q[1], in_valid_i};
    if (rst_i) valid_q <= '0;
  end

  assign out_valid_o = valid_q[4];
  assign bad_o       = outside != '0;

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [FieldWidth-1:0] field;
    logic [Width-1:0]      scaled;
    logic [Width:0]        difference_q;  // in (-Q, Q), since both terms are in [0, Q)
    logic [Small-1:0]      upper;         // the kept field, if the job joins it

    if (Joins) begin : gen_kept
      logic [Beats-1:0][Small-1:0] kept_q;  // the oldest on top

      assign upper = job.joins ? kept_q[Beats-1] : '0;

      always_ff @(posedge clk_i) begin
        if ((valid_q[2] && (job.keeps || job.joins)) || wipe_i) begin
          kept_q <= {kept_q[Beats-2:0], wipe_i ? Small'(0) : field[Small-1:0]};
        end
      end
    end else begin : gen_no_kept
      logic unused;

      assign upper  = '0;
      assign unused = wipe_i || job.joins;
    end

    assign field  = in_data_i[l];
    assign scaled = job.shifted ? {field[Width-D-1:0], D'(0)} :
                                  Width'(field) | Width'({upper, Digit'(0)});

    // This is the bound on a signature's z, so one flipped bit must not clear it.
    rs_flag u_outside (
      .clk_i,
      .rst_i,
      .set_i (valid_q[2] && (field < job.low || field > job.high)),
      .flag_o(outside[l])
    );

    always_ff @(posedge clk_i) begin
      difference_q  <= (Width + 1)'(job.offset) - {1'b0, scaled};
      out_data_o[l] <= difference_q[Width-1:0] + (difference_q[Width] ? Width'(Q) : '0);
    end
  end
endmodule
