// SPDX-License-Identifier: Apache-2.0
//
// Turns words into values mod 2^16, for q = 2^QBits. Noise is by Table if Lambda is 0. Otherwise a
// beat of it takes two words: the ones in the low Lambda bits of the first's fields, less the
// second's. With BigEndian, packed values have their top bit first, as in FrodoKEM.
//
// Latency: 7 cycles. Throughput: 4 fields a cycle, whatever the data.
module rs_matrix_unpack
  import rs_matrix_pkg::*;
#(
  parameter int unsigned       QBits       = 15,
  parameter int unsigned       MessageBits = 2,
  parameter bit                BigEndian   = 1'b1,
  parameter int unsigned       Lambda      = 0,
  parameter logic [12:0][14:0] Table       = '1,
  parameter int unsigned       Largest     = 12,  // sample
  parameter logic [31:0]       Widths      = 32'h18004
) (
  input  logic               clk_i,
  input  logic               rst_i,
  input  logic               wipe_i,
  input  matrix_unpack_job_t job_i,
  output logic               done_o,
  input  logic [1:0]         in_valid_i,  // the store, then the generator
  output logic [1:0]         in_ready_o,
  input  logic [1:0][63:0]   in_data_i,
  output logic [1:0]         out_valid_o,  // the array, then the packer
  input  logic [1:0]         out_ready_i,
  output logic [3:0][15:0]   out_data_o,
  output logic               bad_o,  // stays set
  output logic               busy_o
);
  logic [3:0][15:0] fields, result_q;
  logic [63:0]      word;
  logic [18:0]      beat_q;
  logic [5:1]       valid_q, addend_q;  // index: cycles since the beat was cut
  logic [4:1]       second_q, check_q;
  logic [3:0]       small_q;
  field_e [4:1]     kind_q;
  logic room, fire, ready, last_q, mirror_q, gap_q, valid, addend, unused_done;

  assign in_ready_o  = 2'(ready) << job_i.direct;
  assign out_valid_o = 2'(valid) << addend;
  assign done_o      = fire && last_q;
  assign busy_o      = valid_q[1];

  always_comb begin
    for (int b = 0; b < 64; b++) word[b] = in_data_i[0][mirror_q ? b ^ 7 : b];
    if (job_i.direct) word = in_data_i[1];
  end

  rs_field_reader #(.N(8), .Lanes(4), .Width(16), .Widths(Widths)) u_fields (
    .clk_i, .rst_i,
    .step_i    (!gap_q && room),
    .bits_i    (job_i.bits),
    .fire_o    (fire),
    .done_o    (unused_done),
    .in_valid_i(in_valid_i[job_i.direct]),
    .in_ready_o(ready),
    .in_data_i (word),
    .fields_o  (fields)
  );

  always_ff @(posedge clk_i) begin
    gap_q    <= !job_i.valid || done_o;
    mirror_q <= BigEndian && job_i.kind == FieldPacked;
    if (fire) {last_q, beat_q} <= {beat_q == job_i.beats, beat_q + 1'b1};
    if (gap_q) {last_q, beat_q} <= '0;
    kind_q   <= {kind_q[3:1], job_i.kind};
    addend_q <= {addend_q[4:1], job_i.addend};
    valid_q  <= {valid_q[4:1], fire};
    if (Lambda != 0 && kind_q[4] == FieldNoise && !second_q[4]) valid_q[5] <= 1'b0;
    second_q <= {second_q[3:1], beat_q[0]};
    check_q  <= {check_q[3:1], job_i.check};
    bad_o    <= !rst_i && (bad_o || (valid_q[4] && check_q[4] && small_q != '1));
    if (rst_i) {valid_q, gap_q} <= 6'b000001;
  end

  for (genvar l = 0; l < 4; l++) begin : gen_lane
    logic [15:0] raw_q3, value_q4;
    logic [4:0]  noise;

    if (Lambda == 0) begin : gen_table
      rs_table_sampler #(.Table(Table)) u_noise (.clk_i, .random_i(fields[l]), .sample_o(noise));
    end else begin : gen_binomial
      logic [$clog2(Lambda+1)-1:0] ones, ones_q, first_q;

      rs_count_ones #(.Width(Lambda)) u_ones (.bits_i(fields[l][Lambda-1:0]), .count_o(ones));

      always_ff @(posedge clk_i) begin
        {ones_q, noise} <= {ones, 5'(first_q) - 5'(ones_q)};
        if (valid_q[3] || rst_i) first_q <= ones_q;
      end
    end

    always_ff @(posedge clk_i) begin
      {raw_q3, value_q4} <= {fields[l], raw_q3};
      if (BigEndian && kind_q[3] == FieldPacked) begin
        for (int b = 0; b < QBits; b++) value_q4[b] <= raw_q3[QBits-1-b];
      end
      if (kind_q[3] == FieldMessage) value_q4 <= raw_q3 << QBits - MessageBits;
      small_q[l]  <= raw_q3 <= 16'(Largest) || raw_q3 >= 16'(-Largest);
      result_q[l] <= kind_q[4] == FieldNoise ? 16'($signed(noise)) : value_q4;
    end
  end

  rs_fifo #(.Width(65), .Depth(16), .Slack(5)) u_fifo (
    .clk_i, .rst_i, .wipe_i,
    .room_o     (room),
    .push_i     (valid_q[5]),
    .push_data_i({addend_q[5], result_q}),
    .out_valid_o(valid),
    .out_ready_i(out_ready_i[addend]),
    .out_data_o ({addend, out_data_o})
  );
endmodule
