// SPDX-License-Identifier: Apache-2.0
//
// Samples values below Q by rejection, from a byte a cycle (FIPS 203, Algorithm 7; FIPS 204,
// Algorithm 30).
//
// It takes and gives what rs_uniform_sampler does, on one lane. Three bytes hold one candidate, or
// two. No more than one survives in a cycle, so there are no gaps to close and no RAM is needed.
//
// Throughput: 1 byte a cycle; once the polynomial is complete, 1 word. Timing depends on which
//             candidates are rejected, never on the values kept. in_ready_o depends combinationally
//             on out_ready_i.
// Ranges:     a squeeze is a multiple of three bytes.
// Wipe:       1 cycle of rst_i.
module rs_serial_sampler #(
  parameter  int unsigned Q      = 3329,
  parameter  int unsigned N      = 256,
  localparam int unsigned Width  = $clog2(Q),
  parameter  int unsigned Stride = Width  // a candidate is the low Width of so many bits
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             in_valid_i,
  output logic             in_ready_o,
  input  logic [7:0][7:0]  in_data_i,
  input  logic             in_last_i,  // of the squeeze
  output logic             enough_o,   // see rs_sampler_outcome
  output logic             starved_o,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Width-1:0] out_data_o,
  output logic             busy_o
);
  if (!(Stride inside {12, 24}) || Width > Stride) begin : gen_check_stride
    $fatal(1, "rs_serial_sampler: Stride must be 12 or 24, and hold Q; got %0d", Stride);
  end

  localparam int unsigned Held = Stride == 12 ? 16 : 24;

  logic [2:0]         byte_q;   // the next byte of the input word
  logic [2:0]         place_q;  // one-hot: its place among three
  logic [Held-1:0]    bytes_q;  // the latest on top
  logic               cut_q;    // they complete a candidate
  logic [Width-1:0]   candidate;
  logic [$clog2(N):0] count_q;  // of the values kept; the top bit means all
  logic               full, good, keeps, free, taking, takes, resumes;

  assign full       = count_q[$clog2(N)];
  assign free       = !out_valid_o || out_ready_i;
  assign takes      = in_valid_i && taking && free && !full;
  assign in_ready_o = taking && (full || (free && byte_q == '1));
  // The second of two candidates starts in the middle of a byte.
  assign candidate  = Width'(Stride == 12 && place_q[0] ? bytes_q >> 4 : bytes_q);
  assign good       = candidate < Width'(Q);
  assign keeps      = cut_q && good && !full;
  assign busy_o     = cut_q;

  always_ff @(posedge clk_i) begin
    if (takes) begin
      byte_q  <= byte_q + 1'b1;
      place_q <= {place_q[1:0], place_q[2]};
      bytes_q <= {in_data_i[byte_q], bytes_q[Held-1:8]};
    end
    if (free) begin
      cut_q       <= takes && (place_q[2] || (Stride == 12 && place_q[1]));
      out_valid_o <= keeps;
      out_data_o  <= candidate;
      if (keeps) count_q <= count_q + 1'b1;
    end
    if ((resumes && full) || rst_i) begin
      byte_q  <= '0;
      place_q <= 3'b001;
      count_q <= '0;
    end
    if (rst_i) begin
      bytes_q     <= '0;
      cut_q       <= 1'b0;
      out_valid_o <= 1'b0;
      out_data_o  <= '0;
    end
  end

  rs_sampler_outcome u_outcome (
    .clk_i, .rst_i, .enough_o, .starved_o,
    .last_i   (in_valid_i && in_ready_o && in_last_i),
    .drained_i(!cut_q),
    .full_i   (full),
    .taking_o (taking),
    .resumes_o(resumes)
  );

`ifndef SYNTHESIS
  rs_check_stream #(.Width(Width)) u_check_out (
    .clk_i, .rst_i, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_data_o)
  );
`endif
endmodule
