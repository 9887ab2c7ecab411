// SPDX-License-Identifier: Apache-2.0
//
// N accumulators mod 2^Width, each of which adds Unroll products a cycle: sum += a(x) * s(x) mod
// x^N + 1, where a has Unroll coefficients and s is small. The multiples of a are formed once, so a
// product is a choice among them, and no multiplier block is used.
//
// small_i is sign and magnitude, at most Largest, and comes 1 cycle after a_i. A cycle with nothing
// to add has a_i zero. Latency: 3 + log2(Unroll) cycles from a_i to sums_o.
module rs_schoolbook_array #(
  parameter int unsigned N       = 256,
  parameter int unsigned Width   = 13,
  parameter int unsigned Unroll  = 1,
  parameter int unsigned Largest = 4
) (
  input  logic                         clk_i,
  input  logic                         clear_i,
  input  logic [Unroll-1:0][Width-1:0] a_i,
  input  logic [N-1:0][3:0]            small_i,
  output logic [Width-1:0]             sums_o[N]
);
  if (!(Unroll inside {1, 2, 4}) || Largest > 5) begin : gen_check
    $fatal(1, "rs_schoolbook_array: Unroll must be 1, 2 or 4, and Largest at most 5");
  end

  // A term is a one's complement, and the carry that it still needs. Each adder takes in the carry
  // of one operand, and passes on the other's.
  typedef struct packed {
    logic [Width-1:0] value;
    logic             carry;
  } term_t;

  function automatic logic [Width-1:0] add(logic [Width-1:0] value, term_t term);
    return Width'(({value, 1'b1} + term) >> 1);
  endfunction

  function automatic term_t choose(logic [5:1][Width-1:0] times, logic [3:0] factor, logic wraps);
    logic [Width-1:0] value;
    value = factor[1] ? (factor[0] ? times[3] : times[2]) : (factor[0] ? times[1] : '0);
    if (Largest > 3 && factor[2]) value = Largest == 5 && factor[0] ? times[5] : times[4];
    return {value, 1'b0} ^ {(Width + 1) {factor[3] ^ wraps}};
  endfunction

  logic [5:1][Width-1:0] times_q[Unroll];

  always_ff @(posedge clk_i) begin
    for (int u = 0; u < Unroll; u++) begin
      times_q[u] <= {a_i[u] + (a_i[u] << 2), a_i[u] << 2, a_i[u] + (a_i[u] << 1),
                     a_i[u] << 1, a_i[u]};
    end
  end

  // A heap: node t adds nodes 2t and 2t + 1, and node Unroll + u is the product with a_i[u].
  for (genvar t = 2 * Unroll - 1; t >= 1; t--) begin : gen_node
    term_t terms_q[N];

    if (t >= Unroll) begin : gen_product
      always_ff @(posedge clk_i) begin
        for (int i = 0; i < N; i++) begin
          terms_q[i] <= choose(times_q[t-Unroll], small_i[(i+N+Unroll-t)%N], i + Unroll < t);
        end
      end
    end else begin : gen_sum
      always_ff @(posedge clk_i) begin
        for (int i = 0; i < N; i++) begin
          terms_q[i] <= {add(gen_node[2*t].terms_q[i].value, gen_node[2*t+1].terms_q[i]),
                         gen_node[2*t].terms_q[i].carry};
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < N; i++) begin
      sums_o[i] <= add(sums_o[i], gen_node[1].terms_q[i]);
      if (clear_i) sums_o[i] <= '0;
    end
  end
endmodule
