// SPDX-License-Identifier: Apache-2.0
//
// Records what each key slot holds, and says whether the command in hand may use its slot.
//
// The keys themselves are in the datapath. A slot counts as filled only once its command has
// succeeded. Every wipe overwrites the slots that are not filled, which covers `erase`, a load that
// failed, zeroize and reset alike.
//
// A key that is locked cannot be erased, and so cannot be replaced either. One that is bound gives
// its shared secrets to the secret port only.
//
// Latency: status_o is combinational; empty_o follows finished_i by 1 cycle.
module rs_slot_table
  import rs_protocol_pkg::*;
#(
  parameter int unsigned Slots = 1  // 0 to 8
) (
  input  logic       clk_i,
  input  logic       rst_i,       // reset or zeroize: forget every key
  input  logic       uses_i,      // the command takes its key from the slot,
  input  logic       stores_i,    // or puts one there,
  input  logic       erases_i,    // or empties it
  input  logic       secret_i,    // the key that it needs or brings is a secret one,
  input  logic [2:0] level_i,     // of this parameter set
  input  logic       locks_i,     // the key that it brings is locked,
  input  logic       binds_i,     // or bound
  input  logic       reveals_i,   // it would give the host a shared secret
  input  logic       erasing_i,   // as erases_i, but of the command that status_o is for
  input  logic [2:0] slot_i,
  input  logic       finished_i,  // the command has succeeded
  output status_e    status_o,
  output logic [7:0] empty_o      // a bit for each slot
);
  localparam int unsigned MaxSlots = 8;

  typedef struct packed {
    logic       filled;
    logic       secret;
    logic [2:0] level;
    logic       locked;
    logic       bound;
  } entry_t;

  entry_t [MaxSlots-1:0] entries_q;
  entry_t                entry, brought;
  logic                  suits;

  assign brought = '{
    filled: 1'b1, secret: secret_i, level: level_i, locked: locks_i, bound: binds_i
  };

  // A secret key brings its public key, so it serves both kinds of command.
  assign entry = entries_q[slot_i];
  assign suits = entry.filled && entry.level == level_i && (entry.secret || !secret_i);

  always_comb begin
    if (uses_i && !suits) status_o = StatusEmptySlot;
    else if (stores_i && entry.filled) status_o = StatusSlotInUse;
    else if (uses_i && secret_i && reveals_i && entry.bound) status_o = StatusBound;
    else if (erasing_i && entry.locked) status_o = StatusSlotLocked;
    else status_o = StatusOk;
  end

  for (genvar s = 0; s < MaxSlots; s++) begin : gen_slot
    assign empty_o[s] = !entries_q[s].filled;

    always_ff @(posedge clk_i) begin
      if (finished_i && slot_i == s) begin
        if (stores_i) entries_q[s] <= brought;
        if (erases_i) entries_q[s] <= '0;
      end
      // An entry beyond Slots is constant, and synthesis drops it.
      if (rst_i || s + 1 > Slots) entries_q[s] <= '0;
    end
  end
endmodule
