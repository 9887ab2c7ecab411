typedef logic [63:0]              word_t;
typedef logic [StoreAddrBits-1:0] addr_t;     // of a word in the store
typedef logic [TableRowBits-1:0]  row_t;      // of a table
typedef logic [6:0]               program_t;
typedef row_t [127:0]             entries_t;  // where each program starts in one table
typedef logic [2:0]               slot_t;     // of a resident key
typedef logic [19:0]              beats_t;    // of a job; FrodoKEM-1344's matrix has 451,584

// A core has up to three levels of a scheme. With one, its level is 0 and all values are equal.
typedef logic [1:0]       level_t;
typedef logic [2:0][31:0] per_level_t;

function automatic logic [31:0] at_level(per_level_t values, level_t level);
  return level[1] ? values[2] : level[0] ? values[1] : values[0];
endfunction

function automatic int unsigned most(per_level_t values);
  most = 0;
  for (int l = 0; l < 3; l++) if (values[l] > most) most = values[l];
endfunction

// Reverses the bits within each byte. A string whose fields have their top bit first, as
// FrodoKEM's do, then has each field in one piece, reversed.
function automatic logic [127:0] mirror_bytes(logic [127:0] words);
  // Left as a loop, it would keep its last argument in a simulator's variable, past any wipe.
  /*verilator unroll_full*/
  for (int b = 0; b < 128; b++) mirror_bytes[b] = words[b^7];
endfunction

// The bits that a codec cuts or joins at a time: a word, or two if a beat can be longer than one;
// or for one lane, the least power of two bytes that holds a field.
function automatic int unsigned codec_word_width(int unsigned lanes, int unsigned field_width);
  if (lanes == 1) return 8 << $clog2((field_width + 7) / 8);
  return lanes * field_width > 64 ? 128 : 64;
endfunction

// What sets one program of a command apart.
typedef struct packed {
  logic continues;   // the next program follows it
  logic repeats;     // until it is not rejected
  logic fills_slot;  // its operands go into the command's key slot
  logic reads_slot;  // or come from there
} phase_t;

// Which half of the word store serves what, in a core whose commands overlap.
typedef struct packed {
  logic       filling;  // takes the host's fields
  logic       running;  // belongs to the command that runs
  logic [1:0] swept;    // a bit for each: it is being overwritten
} halves_t;

// From rs_core to the datapath, whose rst_i is high between programs as well as between commands.
typedef struct packed {
  logic        hold;           // high between commands only
  program_t    program_index;
  phase_t      phase;
  level_t      level;
  slot_t       slot;
  logic [7:0]  empty;          // the key slots that a wipe overwrites
  halves_t     halves;
  logic [15:0] counter;        // of the retry loop: ML-DSA's kappa
  logic        retry;          // in a program with laps: the attempt that has ended is rejected
  logic        digest_given;   // the host sends the message's digest, and not the message
  logic        shared;         // secrets cross the port in shares
  logic        forget;         // the wipe is for reset or zeroize, and takes the masks' seed too
} control_t;

// From the datapath to rs_core. All but `idle` and `upset` stay set until its rst_i.
typedef struct packed {
  logic idle;    // every table has run out, and every unit has drained; or a lap has ended
  logic upset;   // a bit of the sequencer flipped in the previous cycle
  logic bad;     // a check failed
  logic reject;  // this attempt
  logic passed;  // a comparison has ended, and found no difference
  logic sent;    // a word of the response has been offered
} report_t;
