// SPDX-License-Identifier: Apache-2.0
//
// What each key slot holds, and whether the command in hand may use its slot. A slot counts as
// filled only once its command has succeeded. Every wipe overwrites the slots that are not filled,
// which covers `erase`, a load that failed, zeroize and reset alike.
module rs_slot_table
  import rs_protocol_pkg::*;
#(
  parameter int unsigned Slots = 1
) (
  input  logic       clk_i,
  input  logic       rst_i,       // or zeroize
  input  logic       uses_i,      // the command takes its key from the slot,
  input  logic       stores_i,    // or puts one there,
  input  logic       erases_i,
  input  logic       secret_i,    // and that key is a secret one
  input  logic [1:0] level_i,
  input  logic [2:0] slot_i,
  input  logic       finished_i,
  output status_e    status_o,
  output logic [7:0] empty_o
);
  typedef struct packed {
    logic       filled;
    logic       secret;
    logic [1:0] level;
  } entry_t;

  entry_t [7:0] entries_q;
  entry_t       entry;
  logic         suits;

  assign entry    = entries_q[slot_i];
  assign suits    = entry.filled && entry.level == level_i && (entry.secret || !secret_i);
  assign status_o = uses_i && !suits         ? StatusEmptySlot :
                    stores_i && entry.filled ? StatusSlotInUse : StatusOk;

  for (genvar s = 0; s < 8; s++) begin : gen_slot
    assign empty_o[s] = !entries_q[s].filled;

    always_ff @(posedge clk_i) begin
      if (finished_i && slot_i == s && stores_i) entries_q[s] <= '{1'b1, secret_i, level_i};
      if (finished_i && slot_i == s && erases_i) entries_q[s] <= '0;
      if (rst_i || s + 1 > Slots) entries_q[s] <= '0;
    end
  end
endmodule
