// SPDX-License-Identifier: Apache-2.0
//
// The job of rs_xof_unit. `valid` comes first, as in rs_job_pkg.
package rs_xof_pkg;
  // The sponge hashes the words read, with up to two bytes of `affix` before or after them; or,
  // with no affix, with only `tail_bytes` of the last. Trivium takes the first ten bytes of two
  // words as its key, and `affix` as the low bits of its IV.
  typedef struct packed {
    logic                 valid;
    logic                 trivium;
    logic                 direct;  // the output goes to a sampler, and not to the store
    rs_job_pkg::squeeze_t squeeze;
    logic [18:0]          words;   // from Trivium, less one
    logic                 prefix;
    logic [1:0]           affix_bytes;
    logic [15:0]          affix;
    logic [2:0]           tail_bytes;
    logic [10:0]          again;   // further hashes of the same words, each with the next affix
    logic                 high;    // the affix counts in its second byte
  } xof_job_t;
endpackage
