// SPDX-License-Identifier: Apache-2.0
//
// Holds a Keccak state in small RAMs, and computes Keccak-f[1600] on a group of slices a cycle.
//
// Every step but rho works within a slice, or on two that are neighbours. So a pass over the state
// takes the end of one round and the start of the next, and rho is done by how it is read:
//
//   pass 0        theta
//   passes 1-23   rho, pi, chi, iota, and then theta
//   pass 24       rho, pi, chi, iota
//
// A lane that is rotated by g * Slices + s has its low bits g groups back, and its top s bits one
// group further. All the bits that look equally far back share a RAM, and so an address. Passes 1
// to 24 read one half of each RAM and write the other, which leaves the state in half 0.
//
// Theta of slice 0 needs the parities of slice 63, which come last. They wait in wrap_q, and are
// added when the next pass reads slice 0.
//
// The other operations make one plain pass, in place.
//
// Throughput: 64 / Slices cycles a pass, with no gap between operations. Two squeezed words can be
//             on their way. op_ready_o depends combinationally on out_ready_i.
// Wipe:       2 * 64 / Slices + 1 cycles; the output is zero after 1.
module rs_keccak_slices
  import rs_keccak_pkg::*;
#(
  parameter int unsigned Slices = 8
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        wipe_i,
  input  logic        op_valid_i,
  output logic        op_ready_o,
  input  keccak_op_e  op_i,
  input  logic [4:0]  lane_i,       // one of the rate's 21
  input  logic [63:0] data_i,       // to absorb
  input  logic        last_i,       // comes back with a squeezed word
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [63:0] out_data_o,
  output logic        out_last_o,
  output logic        busy_o        // it permutes
);
  if (!(Slices inside {8, 16, 32})) begin : gen_check_slices
    $fatal(1, "rs_keccak_slices: Slices must be 8, 16 or 32, got %0d", Slices);
  end

  localparam int unsigned Groups    = 64 / Slices;
  localparam int unsigned GroupBits = $clog2(Groups);
  localparam int unsigned RateLanes = 21;

  typedef logic [Slices-1:0] part_t;  // a lane's bits in one group

  // How many of a lane's bits in a group look so many groups back.
  function automatic int unsigned bits_back(int unsigned lane, int unsigned back);
    int unsigned groups = rho_offset(lane) / Slices, spill = rho_offset(lane) % Slices;
    if (groups % Groups == back) return Slices - spill;
    return (groups + 1) % Groups == back ? spill : 0;
  endfunction

  // And how many of all the lanes before it.
  function automatic int unsigned bits_before(int unsigned lane, int unsigned back);
    bits_before = 0;
    for (int l = 0; l < lane; l++) bits_before += bits_back(l, back);
  endfunction

  // ---- Control.
  logic                 active_q;    // an operation is under way; it
  logic                 clears_q;
  logic [RateLanes-1:0] absorbs_q;   // into this lane,
  logic                 squeezes_q;
  logic [4:0]           lane_q;
  logic                 last_q;
  part_t [Groups-1:0]   word_q;      // to absorb
  logic [GroupBits-1:0] group_q;
  logic [4:0]           pass_q;
  logic                 moves_q;     // this pass has rho, pi and chi,
  logic [6:0]           constant_q;  // this constant for iota,
  logic                 mixes_q;     // and theta, so another pass follows
  logic [6:0]           constant;
  logic                 pass_ends, starts;

  assign pass_ends  = group_q == '1 && !(squeezes_q && out_valid_o && !out_ready_i);
  assign op_ready_o = !active_q || (pass_ends && !mixes_q);
  assign starts     = op_valid_i && op_ready_o;
  assign busy_o     = moves_q || mixes_q;

  rs_rom #(.Width(7), .Depth(Rounds), .Words(round_constants())) u_constants (
    .addr_i(pass_q),
    .data_o(constant)
  );

  always_ff @(posedge clk_i) begin
    if (active_q && (group_q != '1 || pass_ends)) group_q <= group_q + 1'b1;
    if (pass_ends) begin
      pass_q     <= mixes_q || wipe_i ? pass_q + 1'b1 : '0;
      moves_q    <= mixes_q;
      constant_q <= mixes_q ? constant : '0;
      if (32'(pass_q) == Rounds - 1) mixes_q <= 1'b0;
    end
    if (op_ready_o) begin
      active_q   <= starts;
      clears_q   <= starts && op_i == KeccakClear;
      absorbs_q  <= RateLanes'(starts && op_i inside {KeccakAbsorb, KeccakClose}) << lane_i;
      mixes_q    <= starts && op_i == KeccakPermute;
      squeezes_q <= starts && op_i == KeccakSqueeze;
      lane_q     <= lane_i;
      last_q     <= last_i;
      word_q     <= op_i == KeccakAbsorb ? data_i : 64'd1 << 63;
    end
    // The wipe is KeccakClear over and over, in each half in turn.
    if (rst_i) begin
      active_q   <= wipe_i;
      clears_q   <= wipe_i;
      absorbs_q  <= '0;
      mixes_q    <= 1'b0;
      squeezes_q <= 1'b0;
    end
    if (rst_i && !wipe_i) begin
      group_q    <= '0;
      pass_q     <= '0;
      moves_q    <= 1'b0;
      constant_q <= '0;
    end
  end

  // ---- The RAMs.
  part_t             stored[25];  // each lane's bits, from as far back as this pass looks
  part_t             next[25];
  logic [Groups-1:0] at_start;    // for each RAM: it is read in group 0

  for (genvar back = 0; back < Groups; back++) begin : gen_ram
    localparam int unsigned Width = bits_before(25, back);

    logic [Width-1:0]     mem[2*Groups];
    logic [Width-1:0]     read, written;
    logic [GroupBits-1:0] group;

    assign group          = group_q - (moves_q ? GroupBits'(back) : '0);
    assign at_start[back] = group == '0;
    assign read           = mem[{moves_q && !pass_q[0], group}];

    always_ff @(posedge clk_i) if (active_q) mem[{pass_q[0], group_q}] <= written;

    for (genvar l = 0; l < 25; l++) begin : gen_lane
      localparam int unsigned Bits = bits_back(l, back);
      localparam int unsigned Low  = rho_offset(l) / Slices % Groups == back ? 0 : Slices - Bits;

      if (Bits != 0) begin : gen_bits
        localparam int unsigned At = bits_before(l, back);

        assign written[At+:Bits]    = next[l][Low+:Bits];
        assign stored[l][Low+:Bits] = read[At+:Bits];
      end
    end
  end

  // ---- One group's way through a pass.
  part_t              rotated[25];  // after rho
  part_t              mapped[25];   // after iota; in a plain pass, as stored
  part_t              parity[5];    // C of Algorithm 1; zero without theta
  part_t [Groups-1:0] iota;
  logic [4:0]         carry_q;      // the parities of the slice before this group, if it has passed
  logic [4:0]         wrap_q;       // of slice 63 in the pass before

  assign iota = iota_lane(constant_q);

  for (genvar x = 0; x < 5; x++) begin : gen_column
    for (genvar y = 0; y < 5; y++) begin : gen_lane
      localparam int unsigned Lane  = 5 * y + x;
      localparam int unsigned Back  = rho_offset(Lane) / Slices % Groups;
      localparam int unsigned Spill = rho_offset(Lane) % Slices;

      part_t whole;  // with the rest of theta
      part_t chi, message;

      assign whole         = stored[Lane] ^ Slices'(at_start[Back] && wrap_q[(x+1)%5]);
      assign rotated[Lane] = (whole << Spill) | (whole >> (Slices - Spill));

      assign chi = rotated[pi_source(x, y)] ^
                   (~rotated[pi_source(x+1, y)] & rotated[pi_source(x+2, y)]);
      assign mapped[Lane] = (moves_q ? chi : stored[Lane]) ^ (Lane == 0 ? iota[group_q] : '0);

      assign message    = Lane < RateLanes && absorbs_q[Lane%RateLanes] ? word_q[group_q] : '0;
      assign next[Lane] = clears_q ? '0 : mapped[Lane] ^ message ^ parity[(x+4)%5] ^
                                          {parity[(x+1)%5][Slices-2:0], carry_q[(x+1)%5]};
    end

    assign parity[x] = mixes_q ? mapped[x] ^ mapped[x+5] ^ mapped[x+10] ^ mapped[x+15] ^
                                 mapped[x+20] : '0;

    always_ff @(posedge clk_i) begin
      carry_q[x] <= pass_ends ? 1'b0 : parity[x][Slices-1];
      if (pass_ends) wrap_q[x] <= parity[x][Slices-1];
      if (rst_i) begin
        carry_q[x] <= 1'b0;
        wrap_q[x]  <= 1'b0;
      end
    end
  end

  // ---- A squeezed word gathers beside the one on offer.
  part_t [RateLanes-1:0] rate;
  part_t                 part;
  part_t [Groups-2:0]    gathered_q;

  always_comb for (int l = 0; l < RateLanes; l++) rate[l] = stored[l];

  rs_mux #(.Width(Slices), .Inputs(RateLanes)) u_lane (
    .select_i(lane_q),
    .in_i    (rate),
    .out_o   (part)
  );

  always_ff @(posedge clk_i) begin
    if (squeezes_q && group_q != '1) gathered_q <= $bits(gathered_q)'({part, gathered_q} >> Slices);
    if (out_ready_i) out_valid_o <= 1'b0;
    if (squeezes_q && pass_ends) begin
      out_valid_o <= 1'b1;
      out_data_o  <= {part, gathered_q};
      out_last_o  <= last_q;
    end
    if (rst_i) begin
      gathered_q  <= '0;
      out_valid_o <= 1'b0;
      out_data_o  <= '0;
      out_last_o  <= 1'b0;
    end
  end
endmodule
