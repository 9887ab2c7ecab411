// SPDX-License-Identifier: Apache-2.0
//
// The modular reductions on offer, and their latencies.
package rs_arith_pkg;
  typedef enum logic [2:0] {
    ReduceTable
  } reduction_e;

  // Cycles from a product to its residue.
  function automatic int unsigned reduce_latency(reduction_e reduction, int unsigned q);
    return reduction == ReduceTable && q != 0 ? 3 : 0;
  endfunction

  // Cycles through rs_mod_mul.
  function automatic int unsigned mul_latency(reduction_e reduction, int unsigned q);
    return 1 + reduce_latency(reduction, q);
  endfunction

  // Cycles through rs_butterfly.
  function automatic int unsigned butterfly_latency(reduction_e reduction, int unsigned q);
    return 2 + mul_latency(reduction, q);
  endfunction
endpackage
