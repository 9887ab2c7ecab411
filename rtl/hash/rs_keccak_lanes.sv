// SPDX-License-Identifier: Apache-2.0
//
// Holds a Keccak state in block RAM, and computes Keccak-f[1600] on a lane a cycle. It is for parts
// that have no RAM in their LUTs.
//
// Each step reads a lane of the state and an addend, rotates their XOR, and gives that to chi. The
// result goes back to the state, and is added to its column's parity:
//
//   u_state ---+                           +--> u_state
//              XOR --> rotate --> chi -----+
//   u_addends -+                           XOR --> u_parities and u_addends
//                             u_parities --+
//
// A pass is six planes of seven steps. The first two steps of a plane only fill chi's registers.
//
//   planes 0-4  the lanes that pi brings to the plane, with theta's D (Algorithm 1) as addends.
//   plane 5     D[x] for the next pass: C[x+1] from u_addends, rotated by one, and C[x-1].
//
// Passes 1 to 24 are the rounds. They read one half of u_state and write the other, which leaves
// the state in half 0. Pass 0 is plain: it copies each lane onto itself, for its parity. With its
// two registers at zero, chi lets a lane through, so no step needs a multiplexer to skip it.
//
// A step is written 2 cycles after it is read, and no step reads what either of the two before it
// writes.
//
// Throughput: 42 cycles a pass, so 1,050 for KeccakPermute; 42 for KeccakClear; and 3 for a word.
//             An operation must be on op_i and lane_i, even if not yet valid, until it is taken.
// Wipe:       90 cycles; the output is zero after 6.
module rs_keccak_lanes
  import rs_keccak_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        wipe_i,
  input  logic        op_valid_i,
  output logic        op_ready_o,
  input  keccak_op_e  op_i,         // KeccakClear during wipe_i
  input  logic [4:0]  lane_i,
  input  logic [63:0] data_i,       // to absorb
  output logic        out_valid_o,  // the word of a KeccakSqueeze, which is taken with it
  input  logic        out_ready_i,
  output logic [63:0] out_data_o,
  output logic        busy_o        // it permutes
);
  // A row of each half of u_state and one of u_addends are zero. Steps that have no result point at
  // them, and write only in KeccakClear.
  localparam logic [4:0] ZeroLane   = 5'd31;
  localparam logic [2:0] ZeroColumn = 3'd7;

  // What a step of a round does.
  typedef struct packed {
    logic [4:0] source;    // the lane that it reads
    logic [2:0] addend;    // and the column of the D, or in plane 5 of the C, that it adds
    logic [5:0] rotation;
    logic [4:0] target;    // the lane that it gives
  } step_t;

  function automatic step_t [7:0][7:0] steps();
    for (int plane = 0; plane < 8; plane++) begin
      for (int s = 0; s < 8; s++) begin
        int unsigned lane = pi_source(s, plane);
        steps[plane][s] = '{5'(lane), 3'(lane % 5), 6'(rho_offset(lane)), 5'(5 * plane + s - 2)};
        if (plane >= 5) steps[plane][s] = '{ZeroLane, 3'((s + 4) % 5), 6'd1, ZeroLane};
        if (s < 2) steps[plane][s].target = ZeroLane;
      end
    end
  endfunction

  // ---- Cycle 0: the step, and its addresses.
  logic [4:0] pass_q;
  logic [2:0] plane_q;
  logic [2:0] step_q;
  logic [1:0] waited_q;  // cycles for which an operation on one lane has read it, in unary
  step_t      step;
  logic       clears, permutes, passing;  // the last is either of the first two
  logic       in_round;                   // the step has theta, rho, pi and chi
  logic       in_sums;                    // or it is of plane 5
  logic       pass_ends;
  logic [2:0] column;                     // of its result; 6 or 7 if it has none
  logic [4:0] read_lane;

  rs_rom #(.Width($bits(step_t)), .Depth(64), .Words(steps())) u_steps (
    .addr_i({plane_q, step_q}),
    .data_o(step)
  );

  assign clears    = op_i == KeccakClear;
  assign permutes  = op_i == KeccakPermute;
  assign passing   = clears || permutes;
  assign in_sums   = plane_q == 3'd5;
  assign in_round  = pass_q != '0 && !in_sums;
  assign pass_ends = in_sums && step_q == 3'd6;
  assign column    = step_q - 3'd2;
  assign read_lane = in_round ? step.source : passing ? step.target : lane_i;

  assign out_valid_o = op_i == KeccakSqueeze && waited_q[1];
  assign op_ready_o  = passing ? pass_ends && (clears || 32'(pass_q) == Rounds) :
                                 waited_q[1] && (op_i != KeccakSqueeze || out_ready_i);
  assign busy_o      = permutes;

  always_ff @(posedge clk_i) begin
    waited_q <= {waited_q[0], 1'b1};
    if (passing) step_q <= step_q + 1'b1;
    if (step_q == 3'd6) begin
      step_q  <= '0;
      plane_q <= in_sums ? '0 : plane_q + 1'b1;
    end
    // The wipe is KeccakClear over and over, in each half in turn.
    if (pass_ends) pass_q <= op_ready_o && !wipe_i ? '0 : pass_q + 1'b1;
    if ((op_valid_i && op_ready_o) || rst_i) waited_q <= '0;
    if (rst_i && !wipe_i) begin
      pass_q  <= '0;
      plane_q <= '0;
      step_q  <= '0;
    end
  end

  // What becomes of the step's result.
  typedef struct packed {
    logic       to_state;
    logic       to_addends;
    logic       to_parities;
    logic       half;        // of u_state
    logic [4:0] lane;
    logic       in_sums;
    logic [2:0] column;
    logic       adds;        // the parity that has been read
  } fate_t;

  fate_t      fate_q, fate_q2;
  logic       has_result;
  logic       in_round_q, clears_q;
  logic [5:0] rotation_q;
  logic [2:0] parity_column_q;

  assign has_result = clears || (permutes && step_q >= 3'd2);

  always_ff @(posedge clk_i) begin
    fate_q <= '{
      to_state:    has_result && !in_sums,
      to_addends:  has_result,
      to_parities: has_result && !in_sums,
      half:        pass_q[0],
      lane:        passing ? step.target : lane_i,
      in_sums:     in_sums,
      column:      column,
      adds:        permutes && plane_q != '0
    };
    in_round_q      <= in_round;
    clears_q        <= clears;
    rotation_q      <= in_round || in_sums ? step.rotation : '0;
    parity_column_q <= !in_sums ? column : column == '0 ? 3'd4 : column - 1'b1;
  end

  // ---- Cycle 1: add, and rotate. An operation on one lane is taken in this cycle.
  logic [63:0] addend, sum, rotated;
  logic [6:0]  constant, constant_q;
  logic        changes;  // such an operation writes its lane

  assign sum     = out_data_o ^ (op_i == KeccakAbsorb ? data_i : addend);
  assign changes = op_valid_i && waited_q[1] && op_i inside {KeccakAbsorb, KeccakClose};

  always_comb begin
    rotated = sum;
    for (int s = 0; s < 6; s++) begin
      if (rotation_q[s]) rotated = (rotated << 2 ** s) | (rotated >> (64 - 2 ** s));
    end
  end

  rs_rom #(.Width(7), .Depth(Rounds + 1), .Words({round_constants(), 7'd0})) u_constants (
    .addr_i(pass_q),
    .data_o(constant)
  );

  // Three lanes of a plane that follow each other, the oldest first.
  logic [63:0] first_q, second_q, third_q;

  always_ff @(posedge clk_i) begin
    fate_q2          <= fate_q;
    fate_q2.to_state <= fate_q.to_state || changes;

    constant_q    <= permutes && fate_q.lane == '0 ? constant : '0;
    constant_q[6] <= (permutes && fate_q.lane == '0 && constant[6]) || op_i == KeccakClose;

    third_q  <= clears_q ? '0 : rotated;
    second_q <= in_round_q ? third_q : '0;
    first_q  <= in_round_q ? second_q : '0;
  end

  // ---- Cycle 2: chi and iota, and the parity.
  logic [63:0] result, parity, old_parity;

  assign result = first_q ^ (~second_q & third_q) ^ iota_lane(constant_q);
  assign parity = result ^ (fate_q2.adds ? old_parity : '0);

  rs_ram #(.Width(64), .Depth(64)) u_state (
    .clk_i,
    .write_i     (fate_q2.to_state),
    .write_addr_i({fate_q2.half, fate_q2.lane}),
    .write_data_i(result),
    .read_i      (1'b1),
    .read_addr_i (rst_i ? {1'b0, ZeroLane} : {in_round && !pass_q[0], read_lane}),
    .read_data_o (out_data_o)
  );

  // Rows 0 to 4 hold D, and rows 8 to 12 a copy of C.
  rs_ram #(.Width(64), .Depth(16)) u_addends (
    .clk_i,
    .write_i     (fate_q2.to_addends),
    .write_addr_i({!fate_q2.in_sums, fate_q2.column}),
    .write_data_i(parity),
    .read_i      (1'b1),
    .read_addr_i (in_round || in_sums ? {in_sums, step.addend} : {1'b0, ZeroColumn}),
    .read_data_o (addend)
  );

  rs_ram #(.Width(64), .Depth(8)) u_parities (
    .clk_i,
    .write_i     (fate_q2.to_parities),
    .write_addr_i(fate_q2.column),
    .write_data_i(parity),
    .read_i      (1'b1),
    .read_addr_i (parity_column_q),
    .read_data_o (old_parity)
  );
endmodule
