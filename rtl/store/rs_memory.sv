// SPDX-License-Identifier: Apache-2.0
//
// rs_word_store with its readers: four word streams in, Readers streams out. Bases gives each
// program's regions, and flush_i drops what one reader has in flight.
module rs_memory
  import rs_job_pkg::*;
#(
  parameter int unsigned Depth           = 1024,
  parameter int unsigned Readers         = 3,
  parameter int unsigned Ports           = 2,
  parameter int unsigned Programs        = 1,
  parameter addr_t [3:0] Bases[Programs] = '{default: '0}
) (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    wipe_i,
  input  logic      [2:0]         program_i,
  input  logic      [3:0]         write_valid_i,
  output logic      [3:0]         write_ready_o,
  input  word_t     [3:0]         write_data_i,
  input  logic      [Readers-1:0] flush_i,
  input  read_job_t [Readers-1:0] jobs_i,
  output logic      [Readers-1:0] done_o,
  output logic      [Readers-1:0] out_valid_o,
  input  logic      [Readers-1:0] out_ready_i,
  output word_t     [Readers-1:0] out_data_o,
  output logic      [Readers-1:0] out_last_o
);
  addr_t [3:0]         bases, heads;
  logic  [Readers-1:0] request, grant;
  addr_t [Readers-1:0] addr;
  word_t [Readers-1:0] data;

  always_comb begin
    bases = Bases[0];
    for (int p = 1; p < Programs; p++) if (program_i == 3'(p)) bases = Bases[p];
  end

  rs_word_store #(.Depth(Depth), .Readers(Readers), .Ports(Ports)) u_store (
    .clk_i, .rst_i, .wipe_i, .write_valid_i, .write_ready_o, .write_data_i,
    .bases_i       (bases),
    .heads_o       (heads),
    .read_request_i(request),
    .read_grant_o  (grant),
    .read_addr_i   (addr),
    .read_data_o   (data)
  );

  for (genvar r = 0; r < Readers; r++) begin : gen_reader
    rs_word_reader u_reader (
      .clk_i, .wipe_i,
      .rst_i      (rst_i || flush_i[r]),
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
