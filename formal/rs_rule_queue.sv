// SPDX-License-Identifier: Apache-2.0
//
// Words leave a queue once each, unchanged and in order. The solver picks the word to follow
// (watch_i), so what holds of that one holds of all. The outputs are for invariants.
module rs_rule_queue #(
  parameter int unsigned Width    = 8,
  parameter int unsigned Capacity = 2
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             watch_i,
  input  logic             push_i,
  input  logic [Width-1:0] push_data_i,
  input  logic             valid_i,
  input  logic             ready_i,
  input  logic [Width-1:0] data_i,
  output logic [7:0]       count_o,  // words inside
  output logic [7:0]       place_o,  // of the followed word: 1 is next to leave, 0 is none
  output logic [Width-1:0] word_o
);
  logic pop, hidden_q;

  assign pop = valid_i && ready_i;

  rs_rule_reset u_reset (.*);
  rs_rule_offer #(.Width(Width)) u_offer (.*);

  always_ff @(posedge clk_i) begin
    count_o  <= count_o + 8'(push_i) - 8'(pop);
    hidden_q <= count_o != 0 && !valid_i;
    if (place_o != 0) place_o <= place_o - 8'(pop);
    else if (push_i && watch_i) {place_o, word_o} <= {count_o + 8'(!pop), push_data_i};
    if (rst_i) {count_o, place_o, hidden_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      NoOverflow_A: assert (count_o <= 8'(Capacity) && place_o <= count_o);
      NothingInvented_A: assert (!valid_i || count_o != 0);
      NothingLost_A: assert (!hidden_q || valid_i);
      InOrder_A: assert (!valid_i || place_o != 1 || data_i == word_o);
    end
  end
endmodule
