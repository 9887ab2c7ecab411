// SPDX-License-Identifier: Apache-2.0
//
// Stores and counts the hints of a signing attempt, and encodes those of the one that is accepted.
//
// The encoding is HintBitPack (FIPS 204, Algorithm 20), padded with zeros to whole words: Omega
// bytes that list the positions of the ones, then for each polynomial where its list ends. A job
// scans the stored beats and gives a byte for each one; after that it gives zeros up to Omega, the
// ends, and the padding.
//
// Taking hints has fixed timing. Encoding has not, so it must wait until the attempt is accepted
// and the hints are public. It runs in a later program, and so rst_i leaves the hints in place.
//
// Latency:    heavy_o settles 2 cycles after a push.
// Throughput: in, 1 beat a cycle. A job takes about a cycle a beat, and one a byte. If it Skips,
//             a beat and its last hint share theirs.
// Wipe:       2^clog2(K) * N / Lanes + 1 cycles, for the largest K.
module rs_hint_encoder
  import rs_job_pkg::*;
#(
  parameter int unsigned N     = 256,
  parameter int unsigned Lanes = 4,
  parameter bit          Skips = 1'b0,
  parameter per_level_t  K     = {3{32'd4}},  // polynomials of hints
  parameter per_level_t  Omega = {3{32'd80}}  // the most ones that they may hold
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             wipe_i,
  input  level_t           level_i,
  input  logic             retry_i,  // the hints so far were a rejected attempt's
  input  logic             push_i,
  input  logic [Lanes-1:0] push_data_i,
  output logic             heavy_o,  // more than Omega ones in this attempt (Algorithm 7, line 28)
  input  plain_job_t       job_i,
  output logic             done_o,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output word_t            out_data_o,
  output logic             idle_o    // heavy_o has settled, and no word waits
);
  localparam int unsigned BeatBits  = $clog2(N / Lanes);
  localparam int unsigned Rows      = most(K);
  localparam int unsigned AddrWidth = $clog2(Rows) + BeatBits;
  localparam per_level_t  LastByte  = (Omega + K - {3{32'd1}}) | {3{32'd7}};  // with the padding

  // A position must be a byte. The seven-bit weight must be seen above Omega before it can wrap.
  if (N != 256 || most(LastByte) + Lanes >= 127) begin : gen_check
    $fatal(1, "rs_hint_encoder: N must be 256 and Omega + K at most 120");
  end

  logic [6:0] omega;

  assign omega = 7'(at_level(Omega, level_i));

  // ---- Taking hints.
  logic [AddrWidth-1:0] head_q;
  logic [6:0]           weight_q;
  logic                 pushed_q;

  assign idle_o = !pushed_q && !out_valid_o;

  always_ff @(posedge clk_i) begin
    pushed_q <= push_i;
    if (push_i || wipe_i) head_q <= head_q + 1'b1;
    if (push_i) weight_q <= weight_q + 7'($countones(push_data_i));
    if (weight_q > omega) heavy_o <= 1'b1;
    if (rst_i || retry_i) begin
      weight_q <= '0;
      heavy_o  <= 1'b0;
    end
    if ((rst_i || retry_i) && !wipe_i) head_q <= '0;
  end

  // ---- Scanning them.
  logic [AddrWidth:0]       tail_q;    // beats read
  logic                     scanned;   // that is all of them
  logic                     loaded_q;  // the RAM's read register holds a beat,
  logic [BeatBits-1:0]      beat_q;    // which is this one of its polynomial
  logic [Lanes-1:0]         stored;    // its hints,
  logic [Lanes-1:0]         listed_q;  // those already given,
  logic [Lanes-1:0]         left;      // those still to give,
  logic [$clog2(Lanes)-1:0] lane;      // and the first of these
  logic                     go;        // nothing stalls the job
  logic                     advance;   // to the next beat

  assign scanned = tail_q == (AddrWidth + 1)'(at_level(K, level_i) << BeatBits);
  assign left    = loaded_q ? stored & ~listed_q : '0;
  assign go      = job_i.valid && !out_valid_o;
  assign advance = go && (Skips ? (left & (left - 1'b1)) == '0 : left == '0);

  always_comb begin
    lane = '0;
    for (int l = Lanes - 1; l >= 0; l--) if (left[l]) lane = $clog2(Lanes)'(l);
  end

  rs_ram #(.Width(Lanes), .Depth(2 ** AddrWidth)) u_ram (
    .clk_i,
    .write_i     (push_i || wipe_i),
    .write_addr_i(head_q),
    .write_data_i(wipe_i ? '0 : push_data_i),
    .read_i      (advance || rst_i),
    .read_addr_i (tail_q[AddrWidth-1:0]),
    .read_data_o (stored)
  );

  always_ff @(posedge clk_i) begin
    if (advance) begin
      loaded_q <= !scanned;
      listed_q <= '0;
      beat_q   <= tail_q[BeatBits-1:0];
      if (!scanned) tail_q <= tail_q + 1'b1;
    end else if (go) begin
      listed_q[lane] <= 1'b1;
    end
    if (rst_i) begin
      tail_q   <= '0;
      loaded_q <= 1'b0;
      listed_q <= '0;
      beat_q   <= '0;
    end
  end

  // ---- Giving bytes.
  logic [6:0]           count_q;  // bytes given
  logic [Rows-1:0][7:0] ends_q;   // a shift register of K entries: the end of each list
  logic [7:0]           next_end, next_byte;
  logic                 in_ends;  // the lists and their zeros are over
  logic                 emit;

  assign emit     = go && (left != '0 || (scanned && !loaded_q));
  assign in_ends  = count_q >= omega && !loaded_q;
  assign done_o   = go && count_q == 7'(at_level(LastByte, level_i));
  // Zeros follow the ends out of their register, and are the padding.
  assign next_end = loaded_q ? 8'(count_q) + 8'(Skips && left != '0) : '0;

  always_comb begin
    if (loaded_q) next_byte = {beat_q, lane};
    else if (in_ends) next_byte = ends_q[0];
    else next_byte = '0;
  end

  always_ff @(posedge clk_i) begin
    if (advance && (loaded_q ? beat_q == '1 : in_ends)) begin
      ends_q <= {next_end, ends_q[Rows-1:1]};
      for (int l = 0; l < 3; l++) if (32'(level_i) == l) ends_q[K[l]-1] <= next_end;
    end
    if (emit) begin
      count_q    <= count_q + 1'b1;
      out_data_o <= {next_byte, out_data_o[63:8]};
    end
    out_valid_o <= (emit && count_q[2:0] == '1) || (out_valid_o && !out_ready_i);
    if (rst_i) begin
      ends_q      <= '0;
      count_q     <= '0;
      out_data_o  <= '0;
      out_valid_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));

  rs_check_stream #(.Width($bits(word_t))) u_check_out (
    .clk_i, .rst_i, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_data_o)
  );
`endif
endmodule
