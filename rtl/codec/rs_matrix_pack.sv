// SPDX-License-Identifier: Apache-2.0
//
// Turns x, y + x or y - x into words: whole, mod q = 2^QBits, or rounded to a message. With
// BigEndian, packed values have their top bit first, as in FrodoKEM. That order is made as the
// words leave, so a job waits for the last one's.
//
// Latency: 8 cycles. Throughput: 4 values a cycle, whatever the data.
module rs_matrix_pack
  import rs_matrix_pkg::*;
#(
  parameter int unsigned QBits       = 15,
  parameter int unsigned MessageBits = 2,
  parameter bit          BigEndian   = 1'b1,
  parameter logic [31:0] Widths      = 32'h18004
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             wipe_i,
  input  matrix_pack_job_t job_i,
  output logic             done_o,
  input  logic             x_valid_i,
  output logic             x_ready_o,
  input  logic [3:0][15:0] x_data_i,
  input  logic             y_valid_i,
  output logic             y_ready_o,
  input  logic [3:0][15:0] y_data_i,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [63:0]      out_data_o,
  output logic             busy_o
);
  localparam int unsigned Dropped = QBits - MessageBits;

  logic [3:0][15:0] x_q, y_q, sum_q, field_q;
  logic [63:0]      word;
  logic [11:0]      beat_q;
  logic [10:1]      valid_q;  // index: cycles since the beat was taken
  logic [4:0]       bits_q;
  logic             open_q, last_q, mirror_q, message_q, subtract_q, room, fire;

  assign x_ready_o = open_q && room && (y_valid_i || !job_i.use_y);
  assign y_ready_o = open_q && room && x_valid_i && job_i.use_y;
  assign fire      = x_valid_i && x_ready_o;
  assign done_o    = fire && last_q;
  assign busy_o    = valid_q[1];

  always_comb for (int b = 0; b < 64; b++) out_data_o[b] = word[mirror_q ? b ^ 7 : b];

  always_ff @(posedge clk_i) begin
    if (!open_q && valid_q == '0 && !out_valid_o) begin
      {open_q, bits_q, subtract_q} <= {job_i.valid, job_i.bits, job_i.subtract};
      {last_q, beat_q}             <= '0;
      mirror_q  <= BigEndian && job_i.kind == FieldPacked;
      message_q <= job_i.kind == FieldMessage;
    end
    if (fire) {open_q, last_q, beat_q} <= {!last_q, beat_q == job_i.beats, beat_q + 1'b1};
    valid_q <= {valid_q[9:1], fire};
    if (rst_i) {open_q, valid_q} <= '0;

    {x_q, y_q} <= {x_data_i, job_i.use_y ? y_data_i : 64'd0};
    for (int l = 0; l < 4; l++) begin
      sum_q[l]   <= y_q[l] + (x_q[l] ^ {16{subtract_q}}) + 16'(subtract_q);
      field_q[l] <= sum_q[l];
      if (mirror_q) for (int b = 0; b < QBits; b++) field_q[l][b] <= sum_q[l][QBits-1-b];
      if (message_q) begin
        field_q[l][MessageBits-1:0] <= sum_q[l][Dropped+:MessageBits] +
                                       MessageBits'(sum_q[l][Dropped-1]);
      end
    end
  end

  rs_field_writer #(.Lanes(4), .Width(16), .Widths(Widths), .Slack(3)) u_fields (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i,
    .room_o    (room),
    .push_i    (valid_q[3]),
    .bits_i    (bits_q),
    .fields_i  (field_q),
    .out_data_o(word)
  );
endmodule
