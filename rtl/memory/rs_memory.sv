// SPDX-License-Identifier: Apache-2.0
//
// rs_word_store with its readers: Writers word streams in, and Readers streams out.
//
// If Polled, the RAM has a single port and the readers have no buffers, as rs_word_reader explains.
// The last reader gets every cycle that no other is ready for, so its unit may use a word in parts.
//
// Latency:    a word can leave a reader 7 cycles after it was written.
// Throughput: 1 word a cycle in, and 1 out for each of the Copies; if Polled, 1 out in 3 cycles.
// Wipe:       as rs_word_store. The outputs are zero after 22 cycles.
module rs_memory
  import rs_job_pkg::*;
#(
  parameter int unsigned Depth     = 1024,
  parameter int unsigned BankDepth = Depth,
  parameter int unsigned Halves    = 1,
  parameter int unsigned Writers   = 4,
  parameter int unsigned Readers   = 3,
  parameter int unsigned Copies    = 2,  // of the RAM, each with a read port
  parameter int unsigned Reach     = Depth,
  parameter bit          Polled    = 1'b0,
  parameter int unsigned Programs  = 1,
  // For each program, the address at which each writer starts.
  parameter logic [Programs-1:0][Writers-1:0][15:0] Bases = 0,
  // And that to which retry_i takes it back, in a program with laps.
  parameter logic [Programs-1:0][Writers-1:0][15:0] LapBases = 0
) (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    wipe_i,
  input  logic                    retry_i,
  input  halves_t                 halves_i,
  input  program_t                program_i,      // settled a cycle before the last of rst_i
  input  logic      [Writers-1:0] write_valid_i,
  output logic      [Writers-1:0] write_ready_o,
  input  word_t     [Writers-1:0] write_data_i,
  input  logic      [Readers-1:0] flush_i,        // drops what a reader has in flight
  input  read_job_t [Readers-1:0] jobs_i,
  output logic      [Readers-1:0] done_o,
  output logic      [Readers-1:0] out_valid_o,
  input  logic      [Readers-1:0] out_ready_i,
  output word_t     [Readers-1:0] out_data_o,
  output logic      [Readers-1:0] out_last_o
);
  localparam int unsigned Numbers = 2 ** $bits(program_t);

  // A program that does not exist gets the bases of program 0.
  function automatic addr_t [Numbers-1:0][Writers-1:0] every(
    logic [Programs-1:0][Writers-1:0][15:0] given
  );
    for (int p = 0; p < Numbers; p++) begin
      for (int w = 0; w < Writers; w++) every[p][w] = addr_t'(given[p < Programs ? p : 0][w]);
    end
  endfunction

  addr_t [Writers-1:0] bases, bases_q;
  addr_t [Writers-1:0] lap_bases, lap_bases_q;
  addr_t [Writers-1:0] heads;  // the next address of each writer
  logic  [Readers-1:0] request, grant;
  addr_t [Readers-1:0] addr;
  word_t [Readers-1:0] data;

  rs_rom #(.Width($bits(bases)), .Depth(Numbers), .Words(every(Bases))) u_bases (
    .addr_i(program_i),
    .data_o(bases)
  );

  rs_rom #(.Width($bits(bases)), .Depth(Numbers), .Words(every(LapBases))) u_lap_bases (
    .addr_i(program_i),
    .data_o(lap_bases)
  );

  always_ff @(posedge clk_i) begin
    bases_q     <= bases;
    lap_bases_q <= lap_bases;
  end

  rs_word_store #(
    .Depth(Depth), .BankDepth(BankDepth), .Halves(Halves), .Writers(Writers), .Readers(Readers),
    .Copies(Copies), .Reach(Reach), .SinglePort(Polled)
  ) u_store (
    .clk_i,
    .rst_i,
    .wipe_i,
    .halves_i,
    .rewind_i      (retry_i),
    .bases_i       (retry_i ? lap_bases_q : bases_q),
    .write_valid_i,
    .write_ready_o,
    .write_data_i,
    .heads_o       (heads),
    .read_request_i(request),
    .read_grant_o  (grant),
    .read_addr_i   (addr),
    .read_data_o   (data)
  );

  for (genvar r = 0; r < Readers; r++) begin : gen_reader
    rs_word_reader #(.Writers(Writers), .Polled(Polled), .Eager(r == Readers - 1)) u_reader (
      .clk_i,
      .rst_i      (rst_i || flush_i[r]),
      .wipe_i,
      .job_i      (jobs_i[r]),
      .done_o     (done_o[r]),
      .heads_i    (heads),
      .request_o  (request[r]),
      .grant_i    (grant[r]),
      .addr_o     (addr[r]),
      .data_i     (data[r]),
      .out_valid_o(out_valid_o[r]),
      .out_ready_i(out_ready_i[r]),
      .out_data_o (out_data_o[r]),
      .out_last_o (out_last_o[r])
    );
  end
endmodule
