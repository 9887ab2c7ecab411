// SPDX-License-Identifier: Apache-2.0
//
// The jobs that units take. A unit holds a job on its job_i while `valid` is set, and raises
// done_o for one cycle to get the next. `valid` comes first in each, where rs_program looks for it.
package rs_job_pkg;
  typedef logic [63:0] word_t;
  typedef logic [9:0]  addr_t;  // of a word in the store
  typedef logic [7:0]  pc_t;

  // The writers of the word store, in order of priority. Each owns one region.
  typedef enum logic [1:0] {
    FromHost,
    FromHash,
    FromPack,
    FromWord
  } owner_e;

  // Read the words first..final_addr. If paired, follow each with a word of a second range.
  typedef struct packed {
    logic   valid;
    owner_e owner;
    addr_t  first;
    addr_t  final_addr;
    logic   last;  // the consumer's job ends with this range
    logic   paired;
    owner_e pair_owner;
    addr_t  pair_first;
  } read_job_t;

  typedef enum logic [1:0] {
    Sha3_256,
    Sha3_512,
    Shake128,
    Shake256
  } hash_e;

  // What a sponge gives: `blocks` whole blocks, then `words` words of one more.
  typedef struct packed {
    hash_e      mode;
    logic [3:0] blocks;
    logic [4:0] words;
  } squeeze_t;

  // Hash the words read, followed by up to two constant bytes.
  typedef struct packed {
    logic        valid;
    squeeze_t    squeeze;
    logic [1:0]  suffix_bytes;
    logic [15:0] suffix;
  } hash_job_t;

  // Where a digest goes, and where its programs restart should the sampler need more of it.
  typedef struct packed {
    logic valid;
    logic to_sampler;
    pc_t  hash_pc;
    pc_t  read_pc;
  } digest_job_t;

  typedef enum logic [1:0] {
    UnpackResidue,     // ByteDecode, reduced mod Q
    UnpackDecompress,  // ByteDecode, then Decompress
    UnpackNoise,       // centred binomial, with eta = bits / 2
    UnpackMessage      // one bit a coefficient, kept in the unit for add_message
  } unpack_e;

  typedef struct packed {
    logic       valid;
    unpack_e    kind;
    logic [3:0] bits;
    logic       check;        // a residue of Q or more is a fault
    logic       add_message;  // add Decompress_1 of the kept bits to the noise
  } unpack_job_t;

  // Send one polynomial to the outputs whose bits are set.
  typedef struct packed {
    logic       valid;
    logic [2:0] ports;
  } split_job_t;

  // Take one polynomial from the input whose bit is set.
  typedef struct packed {
    logic       valid;
    logic [1:0] ports;
  } merge_job_t;

  typedef struct packed {
    logic valid;
    logic inverse;
  } ntt_job_t;

  // Multiply the next operand by stored polynomial number `vector`, and accumulate.
  typedef struct packed {
    logic       valid;
    logic [2:0] vector;
    logic       first;  // start from zero
    logic       last;   // send the sum on
  } mac_job_t;

  // Encode x, y + x or y - x; compress it unless `bits` is the width of a residue.
  typedef struct packed {
    logic       valid;
    logic       use_y;
    logic       subtract;
    logic [3:0] bits;
  } pack_job_t;

  typedef enum logic [1:0] {
    WordSend,     // to the host
    WordCheck,    // pairs must be equal, or the key is bad
    WordCompare,  // a pair that differs sets the secret reject flag
    WordSelect    // store the first of each pair, or the second if the flag is set
  } word_e;

  typedef struct packed {
    logic  valid;
    word_e kind;
  } word_job_t;
endpackage
