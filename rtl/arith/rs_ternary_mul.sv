// SPDX-License-Identifier: Apache-2.0
//
// Multiplies modulo (2^Width, x^N - 1) on rs_ternary_array, one radix-4 digit of the factor a pass.
// A ternary factor needs one pass, and one of k bits ceil(k / 2).
//
// A polynomial is (N + 3) / 4 beats of four coefficients, and may be pushed whole once its room is
// high. The operand is pushed once. The factor is pushed once a pass, with the digit's place, and
// may come while the pass before it runs. The product has one more beat in front, with its four
// highest coefficients; no pass starts until it has been taken.
//
// Latency: N cycles a pass, and 8 more. A late factor costs a whole idle turn of the ring.
// Wipe:    N / 4 + 280 cycles, with zeros on data_i.
module rs_ternary_mul #(
  parameter int unsigned N     = 29,
  parameter int unsigned Width = 11
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  wipe_i,
  output logic                  factor_room_o,
  output logic                  operand_room_o,
  input  logic                  factor_push_i,
  input  logic                  operand_push_i,
  input  logic [3:0][Width-1:0] data_i,
  input  logic                  last_i,
  input  logic [2:0]            place_i,
  input  logic                  closes_i,  // this is the factor's highest place
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [3:0][Width-1:0] out_data_o,
  output logic                  busy_o
);
  localparam int unsigned Beats   = N / 4;  // whole ones
  localparam int unsigned RowBits = $clog2(Beats + 1);

  if (Width > 16 || N < 29 || N > 1009) begin : gen_check
    $fatal(1, "rs_ternary_mul: Width must be at most 16, and N from 29 to 1009");
  end

  typedef struct packed {
    logic [2:0] place;
    logic       closes;
  } pass_t;

  // ---- Adding 1 at every place, and then taking it from each digit, gives digits from -1 to 2.
  logic [3:0][Width-1:0] biased_q;
  logic [3:0][1:0]       digits_q;
  logic [1:0]            shift_q;
  pass_t                 next_q;

  always_ff @(posedge clk_i) begin
    shift_q <= {shift_q[0], factor_push_i || rst_i};
    if (factor_push_i || rst_i) next_q <= '{place: place_i, closes: closes_i};
    for (int l = 0; l < 4; l++) begin
      biased_q[l] <= data_i[l] + Width'(16'h5555);
      digits_q[l] <= 2'(biased_q[l] >> {next_q.place, 1'b0}) - 1'b1;
    end
  end

  // ---- A turn reads the operand in steps of four modulo N: lane 0 of each row, then 3, 2 and 1.
  logic [RowBits-1:0] row_q, write_row_q;
  logic [1:0]         lane_q;
  logic [2:0]         start_q;
  pass_t              pass_q;
  logic               turning_q, adding_q, row_ends_q, turn_ends_q, unloading_q, lead_q;
  logic               start, finish, drained, unused;

  assign finish  = turn_ends_q && adding_q && pass_q.closes;
  assign drained = !unloading_q && !out_valid_o;
  assign start   = !factor_room_o && !operand_room_o && drained && !finish &&
                   (!turning_q || turn_ends_q);
  assign busy_o  = adding_q;

  always_ff @(posedge clk_i) begin
    start_q <= {start_q[1:0], start};
    lead_q  <= finish;
    if (turning_q || unloading_q) begin
      row_q       <= row_ends_q ? '0 : row_q + 1'b1;
      row_ends_q  <= row_q == RowBits'(lane_q == '0 ? Beats - 1 : Beats - 2);
      turn_ends_q <= row_q == RowBits'(Beats - 2) && lane_q == 2'd1;
      if (row_ends_q && turning_q) lane_q <= lane_q - 1'b1;
      if (row_ends_q) unloading_q <= finish;
    end
    if (turn_ends_q) adding_q <= 1'b0;
    if (finish) {turning_q, operand_room_o} <= 2'b01;
    if (start) {turning_q, adding_q, pass_q} <= {2'b11, next_q};
    if (start_q[2]) factor_room_o <= 1'b1;
    if (factor_push_i && last_i) factor_room_o <= 1'b0;
    if (operand_push_i && last_i) operand_room_o <= 1'b0;
    if (operand_push_i || wipe_i) write_row_q <= write_row_q + 1'b1;
    if ((operand_push_i && last_i) || (rst_i && !wipe_i)) write_row_q <= '0;
    if (rst_i) begin
      {turning_q, adding_q, unloading_q, lead_q, row_ends_q, turn_ends_q} <= '0;
      {row_q, lane_q, start_q, pass_q}                                    <= '0;
      {factor_room_o, operand_room_o}                                     <= '1;
    end
  end

  // ---- The operand, times 4^place, is on b_q three cycles after its address.
  logic [3:0][Width-1:0] row, taps;
  logic [Width-1:0]      chosen_q, b_q;
  logic [1:0]            lane_q2;
  logic [2:0]            place;
  logic                  adding, load_q, cut, push;

  rs_ram #(.Width(4 * Width), .Depth(2 ** RowBits)) u_operand (
    .clk_i,
    .write_i     (operand_push_i || wipe_i),
    .write_addr_i(write_row_q),
    .write_data_i(data_i),
    .read_i      (1'b1),
    .read_addr_i (row_q),
    .read_data_o (row)
  );

  rs_delay #(.Width(4), .Cycles(2)) u_pass (
    .clk_i, .clear_i(rst_i), .in_i({adding_q, pass_q.place}), .out_o({adding, place})
  );

  always_ff @(posedge clk_i) begin
    lane_q2  <= lane_q;
    chosen_q <= row[lane_q2];
    b_q      <= adding ? chosen_q << {place, 1'b0} : '0;
    load_q   <= start_q[1] || rst_i;
  end

  // The beat in front passes the taps again at the end, so it alone is not cut.
  logic [4:0] unloaded_q;
  logic [3:0] led_q;

  assign cut  = unloaded_q[3] || rst_i;
  assign push = led_q[3] || unloaded_q[4];

  always_ff @(posedge clk_i) begin
    {unloaded_q, led_q} <= rst_i ? '0 : {unloaded_q[3:0], unloading_q, led_q[2:0], lead_q};
  end

  rs_ternary_array #(.N(N), .Width(Width)) u_array (
    .clk_i, .shift_i(shift_q[1]), .digits_i(digits_q), .load_i(load_q), .b_i(b_q), .cut_i(cut),
    .taps_o(taps)
  );

  rs_fifo #(.Width(4 * Width), .Depth(2 ** $clog2(Beats + 4))) u_product (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (unused),
    .push_i     (push),
    .push_data_i(taps)
  );
endmodule
