// SPDX-License-Identifier: Apache-2.0
//
// Gathers a shared secret, and offers it to the secret port in one piece. So whatever cuts a
// response short, the cipher behind that port never gets a part of a key.
//
// Latency: valid_o follows the last word by 1 cycle. No word may come while it is high.
// Wipe:    1 cycle after the secret is taken, after filling_i falls early, or after clear_i.
module rs_secret_out #(
  parameter int unsigned Words = 4
) (
  input  logic                   clk_i,
  input  logic                   clear_i,    // reset or zeroize; it withdraws an offer
  input  logic                   filling_i,  // a secret's words are due
  input  logic                   push_i,
  input  logic                   last_i,
  input  logic [63:0]            word_i,
  output logic                   valid_o,
  input  logic                   ready_i,
  output logic [Words-1:0][63:0] secret_o
);
  always_ff @(posedge clk_i) begin
    valid_o <= (push_i && last_i) || (valid_o && !ready_i);
    if (push_i) secret_o <= {word_i, secret_o[Words-1:1]};
    if (clear_i || (valid_o ? ready_i : !filling_i)) secret_o <= '0;
    if (clear_i) valid_o <= 1'b0;
  end
endmodule
