// SPDX-License-Identifier: Apache-2.0
//
// Runs the jobs of rs_xof_pkg on a sponge, on Trivium, or on either. Outputs leave in the order of
// the jobs, for the store or for a sampler. Every length is fixed, so unlike rs_hash_unit it has no
// replay; it has the prefixes, loops and ragged ends that the schemes before FIPS 203 use.
//
// A word from the sponge is in stream 0 of out_data_o. Timing never depends on data.
module rs_xof_unit
  import rs_xof_pkg::*;
#(
  parameter  int unsigned Buffers   = 2,  // of the sponge; 0 leaves it out
  parameter  int unsigned Triviums  = 0,
  parameter  int unsigned SeedWords = 2,
  localparam int unsigned Streams   = Triviums > 1 ? Triviums : 1
) (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     wipe_i,
  input  xof_job_t                 job_i,
  output logic                     done_o,
  input  logic                     in_valid_i,
  output logic                     in_ready_o,
  input  logic [63:0]              in_data_i,
  input  logic                     in_last_i,
  output logic [1:0]               out_valid_o,  // the store, then the sampler
  input  logic [1:0]               out_ready_i,
  output logic [Streams-1:0][63:0] out_data_o,
  output logic                     out_last_o,
  output logic                     idle_o,
  output logic                     busy_o
);
  // Index 0 is the sponge, and 1 Trivium.
  logic [1:0]               begins, done, ready, offered, last, busy;
  logic [63:0]              digest;
  logic [Streams-1:0][63:0] stream;
  logic                     room, owed, source, direct, taken;

  assign done_o      = done != '0;
  assign in_ready_o  = ready != '0;
  assign busy_o      = busy != '0;
  assign idle_o      = !job_i.valid && !owed;
  assign out_last_o  = last[source];
  assign taken       = owed && out_ready_i[direct];
  assign out_valid_o = 2'(owed && offered[source]) << direct;

  always_comb begin
    out_data_o = stream;
    if (Buffers != 0 && (Triviums == 0 || !source)) out_data_o[0] = digest;
  end

  // Where each output that is still owed comes from, and goes.
  rs_fifo #(.Width(2), .Depth(16)) u_order (
    .clk_i, .rst_i, .wipe_i,
    .room_o     (room),
    .push_i     (begins != '0),
    .push_data_i({job_i.trivium, job_i.direct}),
    .out_valid_o(owed),
    .out_ready_i(out_ready_i[direct] && offered[source] && out_last_o),
    .out_data_o ({source, direct})
  );

  if (Buffers != 0) begin : gen_sponge
    logic [63:0] word;
    logic [2:0]  bytes;
    logic        valid, accepted, ends, rst_q, wipe_q;

    always_ff @(posedge clk_i) {rst_q, wipe_q} <= {rst_i, wipe_i};

    rs_framer #(.SeedWords(SeedWords)) u_framer (
      .clk_i, .rst_i, .job_i, .in_valid_i, .in_data_i, .in_last_i,
      .done_o     (done[0]),
      .allow_i    (room),
      .begins_o   (begins[0]),
      .in_ready_o (ready[0]),
      .out_valid_o(valid),
      .out_ready_i(accepted),
      .out_data_o (word),
      .out_last_o (ends),
      .out_bytes_o(bytes)
    );

    rs_sponge #(.Buffers(Buffers)) u_sponge (
      .clk_i,
      .rst_i      (rst_q),
      .wipe_i     (wipe_q),
      .in_valid_i (valid),
      .in_ready_o (accepted),
      .in_data_i  (word),
      .in_last_i  (ends),
      .in_bytes_i (bytes),
      .squeeze_i  (job_i.squeeze),
      .skip_i     (1'b0),
      .out_valid_o(offered[0]),
      .out_ready_i(taken && !source),
      .out_data_o (digest),
      .out_last_o (last[0]),
      .busy_o     (busy[0])
    );
  end else begin : gen_no_sponge
    logic unused;

    assign unused = ^{job_i, 32'(SeedWords), in_valid_i, in_data_i, in_last_i, room, taken};
    assign {begins[0], done[0], ready[0], offered[0], last[0], busy[0], digest} = '0;
  end

  if (Triviums != 0) begin : gen_trivium
    logic free, wanted;

    assign wanted    = job_i.trivium && room;
    assign ready[1]  = wanted && free;
    assign done[1]   = in_valid_i && ready[1] && in_last_i;
    assign begins[1] = done[1];

    rs_trivium_unit #(.Streams(Triviums)) u_trivium (
      .clk_i, .rst_i, .wipe_i, .in_data_i, .in_last_i,
      .nonce_i    (job_i.affix),
      .words_i    (job_i.words),
      .in_valid_i (in_valid_i && wanted),
      .in_ready_o (free),
      .out_valid_o(offered[1]),
      .out_ready_i(taken && source),
      .out_data_o (stream),
      .out_last_o (last[1]),
      .busy_o     (busy[1])
    );
  end else begin : gen_no_trivium
    assign {begins[1], done[1], ready[1], offered[1], last[1], busy[1], stream} = '0;
  end
endmodule
