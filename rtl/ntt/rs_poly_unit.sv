// SPDX-License-Identifier: Apache-2.0
//
// Holds a few polynomials, and does all the arithmetic on them with one butterfly: transforms,
// products and sums.
//
// Each step of a job is x = a + w b, written over a. A transform also writes the butterfly's other
// output over b. rs_job_pkg::poly_e lists the kinds of job, and rs_poly_walk says where a and b
// lie. Slot 0 holds the sum of products.
//
// If the NTT is one layer short, a product is of pairs (FIPS 203, Algorithm 12):
//
//   (w0 + w1 X)(b0 + b1 X) = (w0 b0 + gamma w1 b1) + (w0 b1 + w1 b0) X
//
// Slot 0 then sums w0 b0 and w0 b1, and slot 1 sums w1 b0 and w1 b1. PolyFold adds the second to
// the first, so gamma is needed once for a whole sum of products.
//
// A job starts when the last one has been written. Within a transform, a layer reads a value at
// least N / 4 steps after the layer before has read it, which is more than the pipeline is long.
//
// Latency:    rs_arith_pkg::butterfly_latency + 3 cycles for a job, beside its steps.
// Throughput: 1 step a cycle, whatever the data: N / 2 for each layer of a transform, 2 N for a
//             product of pairs, and N for any other job.
// Ranges:     every value is in [0, Q). The reduction must leave no scale factor.
// Wipe:       Slots * N / 2 + 2 cycles; the output is zero after 5.
module rs_poly_unit
  import rs_job_pkg::*;
#(
  parameter  int unsigned              Q         = 3329,
  parameter  int unsigned              N         = 256,
  parameter  int unsigned              Layers    = 7,
  parameter  int unsigned              Slots     = 5,
  parameter  rs_arith_pkg::reduction_e Reduction = rs_arith_pkg::ReduceTable,
  localparam int unsigned              Width     = $clog2(Q),
  // From word 1 of each half: the forward twiddles, and then the inverse's, in the order of use.
  parameter  logic [2**(Layers+1)-1:0][Width-1:0] Twiddles = '0
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             wipe_i,
  input  poly_job_t        job_i,
  output logic             done_o,
  input  logic             in_valid_i,
  output logic             in_ready_o,
  input  logic [Width-1:0] in_data_i,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Width-1:0] out_data_o,
  output logic             busy_o        // a step began in the previous cycle
);
  localparam int unsigned IndexBits = $clog2(N);
  localparam int unsigned RowBits   = $clog2(Slots) + IndexBits - 1;
  localparam bit          Paired    = Layers < IndexBits;
  localparam int unsigned Sums      = Paired ? 2 : 1;
  localparam int unsigned Latency   = rs_arith_pkg::butterfly_latency(Reduction, Q);

  if (Latency + 3 > N / 4 || Slots <= Sums) begin : gen_check
    $fatal(1, "rs_poly_unit: cannot build %0d slots of %0d coefficients", Slots, N);
  end

  logic transforms, gives, streams, folds, scales;

  assign transforms = job_i.kind inside {PolyForward, PolyInverse};
  assign gives      = job_i.kind == PolyGive;
  assign streams    = job_i.kind inside {PolyAdd, PolyProduct};
  assign folds      = Paired && job_i.kind == PolyFold;
  assign scales     = !Paired && job_i.kind == PolyScale;

  // ---- A step is read, waits a cycle in the RAMs' registers, and then in a_q and b_q until the
  // stream that it needs is there. The three stages move together.
  logic running_q;  // the walks have started on job_i
  logic reading_q;  // some of its steps are still to be read
  logic read_q;     // the RAMs' registers hold a step,
  logic held_q;     // a_q and b_q hold one,
  logic odd_q;      // and its number is odd
  logic takes;      // it takes a value of the input; the second step of a pair uses the first's
  logic fire;       // it leaves
  logic free;

  assign takes       = streams && !(Paired && job_i.kind == PolyProduct && odd_q);
  assign in_ready_o  = held_q && takes;
  assign out_valid_o = held_q && gives;
  assign fire        = held_q && (gives ? out_ready_i : in_valid_i || !takes);
  assign free        = !held_q || fire;

  logic [IndexBits-1:0]    read_index;
  logic [1:0][RowBits-1:0] read_rows;
  logic                    last_read, read_second, read_turns, read_bank;

  rs_poly_walk #(.N(N), .Sums(Sums), .Slots(Slots)) u_reads (
    .clk_i, .job_i,
    .run_i   (running_q),
    .step_i  (reading_q && free),
    .last_o  (last_read),
    .index_o (read_index),
    .second_o(read_second),
    .turns_o (read_turns),
    .bank_o  (read_bank),
    .rows_o  (read_rows)
  );

  always_ff @(posedge clk_i) begin
    running_q <= job_i.valid && !done_o;
    busy_o    <= fire;
    if (!running_q) reading_q <= job_i.valid;
    else if (last_read && free) reading_q <= 1'b0;
    if (free) begin
      read_q <= reading_q;
      held_q <= read_q;
    end
    if (fire) odd_q <= !odd_q;
    if (rst_i) begin
      running_q <= 1'b0;
      reading_q <= 1'b0;
      read_q    <= 1'b0;
      held_q    <= 1'b0;
      odd_q     <= 1'b0;
    end
  end

  logic [1:0][Width-1:0] read;       // from each bank
  logic                  bank_q;     // of a
  logic                  fresh_q;    // a counts as zero
  logic [Width-1:0]      a_q, b_q;
  logic [Width-1:0]      factor_q;   // a, even if it counts as zero

  always_ff @(posedge clk_i) begin
    if (free) begin
      bank_q   <= read_bank;
      fresh_q  <= job_i.fresh[read_second];
      a_q      <= fresh_q ? '0 : read[bank_q];
      factor_q <= read[bank_q];
      b_q      <= job_i.kind == PolyAdd ? Width'(1) : read[!bank_q];
    end
  end

  assign out_data_o = a_q;

  // ---- w. A job with twiddles never waits, so these need not stall. The fold's gamma for pair p
  // is the twiddle of the last layer's block p / 2, negated if p is odd.
  typedef logic [Width-1:0] table_t[2**(Layers+1)];

  function automatic table_t unpacked_twiddles();
    for (int i = 0; i < 2 ** (Layers + 1); i++) unpacked_twiddles[i] = Twiddles[i];
  endfunction

  localparam table_t Table = unpacked_twiddles();

  logic [Layers-1:0] block_q;  // of the step in the RAMs' registers
  logic              turns_q;
  logic [Width-1:0]  twiddle_q, w_q;

  always_ff @(posedge clk_i) begin
    turns_q <= reading_q && (folds ? read_index[1:0] == '1 : read_turns);
    if (turns_q) block_q <= block_q + 1'b1;
    if (!running_q) block_q <= folds ? Layers'(N / 4) : Layers'(1);
    twiddle_q <= Table[{job_i.kind == PolyInverse, block_q}];

    if (takes || !streams) w_q <= streams ? in_data_i : scales ? factor_q : twiddle_q;
    if ((folds && odd_q) || rst_i) w_q <= Width'(1);
  end

  // ---- The butterfly, and a second walk for its results.
  logic [Width-1:0]        x, y;
  logic [IndexBits-1:0]    write_index;
  logic [1:0][RowBits-1:0] write_rows;
  logic                    computed, leaves, last_write, write_bank;
  logic                    negated;  // a is replaced by y = a - w b
  logic                    unused_second, unused_turns, unused;
  logic [RowBits-1:0]      wiped_row_q;

  rs_butterfly #(.Q(Q), .Reduction(Reduction)) u_butterfly (
    .clk_i, .wipe_i,
    .inverse_i(job_i.kind == PolyInverse),
    .a_i      (a_q),
    .b_i      (b_q),
    .twiddle_i(w_q),
    .x_o      (x),
    .y_o      (y)
  );

  rs_delay #(.Cycles(Latency)) u_computed (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (fire && !gives),
    .out_o  (computed)
  );

  rs_poly_walk #(.N(N), .Sums(Sums), .Slots(Slots)) u_writes (
    .clk_i, .job_i,
    .run_i   (running_q),
    .step_i  (leaves),
    .last_o  (last_write),
    .index_o (write_index),
    .second_o(unused_second),
    .turns_o (unused_turns),
    .bank_o  (write_bank),
    .rows_o  (write_rows)
  );

  assign leaves  = computed || (out_valid_o && out_ready_i);
  assign done_o  = leaves && last_write;
  assign negated = job_i.negate || (folds && write_index[1:0] == 2'b10);
  assign unused  = ^{read_index, write_index};

  // The butterfly gives zeros from the wipe's second cycle. That one overwrites row 0, on which the
  // reads rest.
  always_ff @(posedge clk_i) wiped_row_q <= wipe_i ? wiped_row_q + 1'b1 : '1;

  for (genvar b = 0; b < 2; b++) begin : gen_bank
    logic has_a;

    assign has_a = write_bank == 1'(b);

    rs_ram #(.Width(Width), .Depth(Slots * N / 2)) u_ram (
      .clk_i,
      .write_i     (wipe_i || (computed && (has_a || transforms))),
      .write_addr_i(wipe_i ? wiped_row_q : write_rows[b]),
      .write_data_i(has_a != negated ? x : y),
      .read_i      (free),
      .read_addr_i (read_rows[b]),
      .read_data_o (read[b])
    );
  end

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));

  rs_check_stream #(.Width(Width)) u_check_out (
    .clk_i, .rst_i, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_data_o)
  );
`endif
endmodule
