// SPDX-License-Identifier: Apache-2.0
//
// The four polynomials of Bernstein and Yang's extended GCD, modulo 2 or 3, one division step a
// cycle ("Fast constant-time gcd computation and modular inversion", 2019). The decision of each
// step is taken a cycle ahead, so that it is broadcast from a register.
//
// g always moves down and v up: with run_i low that loads g from feed_i and empties v to out_o.
// init_i sets f = 1 + x + ... + x^(N-1) and w = 1.
// Latency: a step follows run_i by 1 cycle. Timing never depends on data.
module rs_invert_steps
  import rs_trit_pkg::*;
#(
  parameter int unsigned N = 29
) (
  input  logic  clk_i,
  input  logic  init_i,
  input  logic  binary_i,
  input  logic  run_i,
  input  trit_t feed_i,
  output trit_t out_o      // v[N-2] / f[0]
);
  localparam int unsigned DeltaBits = $clog2(2 * N) + 1;

  // Trits as two planes: the sign bits, and the bits that say "not zero".
  typedef struct packed {logic [N-1:0] minus, some;} poly_t;

  // a + s * b. The code that is no trit, 2, stands for a + b modulo 2.
  function automatic poly_t plus(poly_t a, poly_t b, trit_t s);
    logic [N-1:0] some, minus, both;
    some       = b.some & {N{s != '0}};
    minus      = some & (b.minus ^ {N{s[1]}}) & {N{s[0]}};
    both       = a.some & some;
    plus.some  = (a.some ^ some) | (both & ~(a.minus ^ minus) & {N{s[0]}});
    plus.minus = (both & ~a.minus & ~minus & {N{s[0]}}) | (~both & (a.minus | minus));
  endfunction

  poly_t                f_q, g_q, v_q, w_q, reduced, raised;
  trit_t                scale, scale_q, f0, g0;
  logic [DeltaBits-1:0] delta_q;
  logic                 swap_q, stepping_q, positive;

  assign reduced  = plus(g_q, f_q, scale_q);
  assign raised   = {v_q.minus << 1, v_q.some << 1};
  assign out_o    = trit_product({v_q.minus[N-2], v_q.some[N-2]}, {f_q.minus[0], f_q.some[0]});

  // What the next step will see.
  assign f0       = swap_q ? {g_q.minus[0], g_q.some[0]} : {f_q.minus[0], f_q.some[0]};
  assign g0       = {reduced.minus[1], reduced.some[1]};
  assign scale    = trit_product(g0, {!f0[1], f0[0]});
  assign positive = !swap_q && !delta_q[DeltaBits-1];

  // A swap would also scale g and w, which changes nothing once v is divided by f[0].
  always_ff @(posedge clk_i) begin
    g_q <= {feed_i[1], reduced.minus[N-1:1], feed_i[0], reduced.some[N-1:1]};
    w_q <= plus(w_q, raised, scale_q);
    v_q <= swap_q ? w_q : raised;
    if (swap_q) f_q <= g_q;
    if (stepping_q) delta_q <= swap_q ? DeltaBits'(1) - delta_q : delta_q + 1'b1;
    stepping_q <= run_i;
    swap_q     <= run_i && positive && g0[0];
    scale_q    <= !run_i ? '0 : binary_i ? {g0[0], 1'b0} : scale;
    if (init_i) {f_q, w_q, delta_q} <= {N'(0), {N{1'b1}}, N'(0), N'(1), DeltaBits'(1)};
  end
endmodule
