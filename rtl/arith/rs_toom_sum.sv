// SPDX-License-Identifier: Apache-2.0
//
// Adds up the sweeps of rs_toom_mul modulo x^N - 1, and then streams the product as that unit says.
// A row holds six coefficients, and M = (N + 1) / 6 rows one too many: so a sweep that has wrapped
// round is one lane higher. Sweeps of M + 3 blocks follow with no gap, each three rows further on.
//
// sweep_i is high for the first M blocks of each, and comes 2 cycles before block_i.
// Wipe: 280 cycles.
module rs_toom_sum #(
  parameter int unsigned N     = 29,
  parameter int unsigned Width = 11
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  wipe_i,
  output logic                  free_o,
  input  logic                  sweep_i,
  input  logic [5:0][Width-1:0] block_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [3:0][Width-1:0] out_data_o
);
  localparam int unsigned Blocks  = (N + 1) / 6;
  localparam int unsigned RowBits = $clog2(Blocks);

  typedef logic [RowBits-1:0] row_t;
  typedef struct packed {
    logic       adds, filled, wrapped, lead;
    logic [2:0] phase;  // one-hot, of a beat that goes out: three beats take two rows
    row_t       row;
  } step_t;

  step_t      step, late;
  row_t       row_q, write_row_q;
  logic [2:0] tail_q, phase_q;
  logic       added_q, filled_q, wrapped_q, lead_q, top, room, sends, write_q, push_q;

  assign top    = row_q == row_t'(Blocks - 1);
  assign sends  = room && !write_q && !late.adds;
  assign free_o = !step.adds && !added_q && !lead_q && phase_q == '0;
  assign step   = '{adds: sweep_i || tail_q != '0, filled: filled_q, wrapped: wrapped_q,
                    lead: sends && lead_q, phase: sends ? phase_q : '0, row: row_q};

  always_ff @(posedge clk_i) begin
    tail_q  <= {tail_q[1:0], sweep_i};
    added_q <= step.adds;
    if (step.adds || step.lead || step.phase[1:0] != '0) row_q <= top ? '0 : row_q + 1'b1;
    if (step.adds && top) {filled_q, wrapped_q} <= '1;
    if (!sweep_i && tail_q[1:0] == '0) wrapped_q <= 1'b0;
    if (added_q && !step.adds) {lead_q, filled_q, row_q} <= {2'b10, row_t'(Blocks - 1)};
    if (step.lead) {lead_q, phase_q} <= 4'b0001;
    if (step.phase != '0) phase_q <= {phase_q[1:0], phase_q[2]};
    if (step.phase[1] && row_q == '0) {phase_q, row_q} <= '0;  // M is odd, so this is the end
    if (rst_i) {tail_q, added_q, row_q, filled_q, wrapped_q, lead_q, phase_q} <= '0;
  end

  rs_delay #(.Width($bits(step_t)), .Cycles(2)) u_late (
    .clk_i, .clear_i(rst_i), .in_i(step), .out_o(late)
  );

  logic [5:0][Width-1:0] row, old_q, sum_q, aligned;
  logic [3:0][Width-1:0] beat_q;
  logic [5:2][Width-1:0] rest_q;
  logic [Width-1:0]      carry_q;

  assign aligned = late.wrapped ? {block_i[4:0], carry_q} : block_i;

  always_ff @(posedge clk_i) begin
    old_q   <= row;
    carry_q <= block_i[5];
    for (int l = 0; l < 6; l++) sum_q[l] <= aligned[l] + (late.filled ? old_q[l] : '0);
    write_q     <= late.adds || wipe_i;
    write_row_q <= wipe_i ? write_row_q + 1'b1 : late.row;
    if (late.phase != '0) rest_q <= old_q[5:2];
    beat_q <= late.phase[0] ? old_q[3:0] : late.phase[1] ? {old_q[1:0], rest_q[5:4]} : rest_q;
    if (late.lead) beat_q[3] <= old_q[4];
    push_q <= late.lead || late.phase != '0;
    if (rst_i) {sum_q, rest_q, push_q} <= '0;
  end

  rs_ram #(.Width(6 * Width), .Depth(2 ** RowBits)) u_product (
    .clk_i,
    .write_i     (write_q),
    .write_addr_i(write_row_q),
    .write_data_i(sum_q),
    .read_i      (1'b1),
    .read_addr_i (row_q),
    .read_data_o (row)
  );

  rs_fifo #(.Width(4 * Width), .Depth(16), .Slack(3)) u_output (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i(beat_q)
  );
endmodule
