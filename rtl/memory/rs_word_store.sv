// SPDX-License-Identifier: Apache-2.0
//
// The working memory for byte strings. Within a program each word is written once: every writer
// fills its own region in order, and heads_o says how far it has come. That is all the
// synchronisation that readers need, and it lets them follow one word behind a writer. A program
// with laps writes a lap's words anew after rewind_i, during which no word is written or read.
//
// Writers share one port and readers share the Copies of the RAM, both by fixed priority with index
// 0 first. Reader r uses copy min(r, Copies - 1).
//
// With two Halves, commands use them in turn, as rs_halves says. Each half has its own write port,
// so writer 0, the host, can fill one, or it can be swept, while a command runs in the other.
//
// With a SinglePort, writers and readers share that one, and writers come first.
//
// Latency: read_data_o follows a grant by 2 cycles. Readies and grants are combinational.
// Wipe:    a cycle for each word up to BankDepth, from word 0, on which the read ports rest. A
//          SinglePort needs one more, in which it reads that word.
module rs_word_store
  import rs_job_pkg::*;
#(
  parameter int unsigned Depth      = 1024,   // of a half
  parameter int unsigned BankDepth  = Depth,  // as rs_banked_ram
  parameter int unsigned Halves     = 1,      // 1 or 2
  parameter int unsigned Writers    = 4,
  parameter int unsigned Readers    = 3,
  parameter int unsigned Copies     = 2,
  parameter int unsigned Reach      = Depth,  // of copy 0, if its reader needs only so many words
  parameter bit          SinglePort = 1'b0
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                wipe_i,
  input  halves_t             halves_i,
  input  logic                rewind_i,
  input  addr_t [Writers-1:0] bases_i,  // where the heads start; taken during rst_i or rewind_i
  input  logic  [Writers-1:0] write_valid_i,
  output logic  [Writers-1:0] write_ready_o,
  input  word_t [Writers-1:0] write_data_i,
  output addr_t [Writers-1:0] heads_o,
  input  logic  [Readers-1:0] read_request_i,
  output logic  [Readers-1:0] read_grant_o,
  input  addr_t [Readers-1:0] read_addr_i,
  output word_t [Readers-1:0] read_data_o
);
  localparam int unsigned AddrWidth = $clog2(Depth);

  if (AddrWidth > $bits(addr_t) || Writers < 2 || Copies < 1 || Copies > Readers) begin : gen_check
    $fatal(1, "rs_word_store: cannot build %0d words with %0d writers and %0d copies", Depth,
           Writers, Copies);
  end

  if (SinglePort && (Copies != 1 || Halves != 1 || BankDepth < Depth)) begin : gen_check_port
    $fatal(1, "rs_word_store: a single port has one copy, one half and one bank");
  end

  // The write port of one half.
  typedef struct packed {
    logic                 enable;
    logic                 sweeps;
    logic [AddrWidth-1:0] addr;
    word_t                data;
  } write_t;

  write_t [Halves-1:0]          write_q;
  addr_t  [Writers-1:0]         heads_q;
  logic   [Writers-1:0]         offers;  // to the half that runs
  logic   [$clog2(Writers)-1:0] writer;  // the first of those, or else the last

  assign offers = {write_valid_i[Writers-1:1],
                   write_valid_i[0] && (Halves == 1 || halves_i.filling == halves_i.running)};

  assign write_ready_o[0] = 1'b1;
  for (genvar w = 1; w < Writers; w++) begin : gen_writer
    assign write_ready_o[w] = offers[w-1:0] == '0;
  end

  // With two halves the host does not pass this multiplexer.
  always_comb begin
    writer = $bits(writer)'(Writers - 1);
    for (int w = Writers - 2; w >= 0; w--) begin
      if (offers[w] && (w != 0 || Halves == 1)) writer = $bits(writer)'(w);
    end
  end

  always_ff @(posedge clk_i) begin
    for (int w = 0; w < Writers; w++) begin
      if (offers[w] && write_ready_o[w]) heads_q[w] <= heads_q[w] + 1'b1;
    end
    if (rst_i || rewind_i) heads_q <= bases_i;
  end

  if (Halves == 1) begin : gen_whole
    logic unused;

    assign unused  = ^halves_i;
    assign heads_o = heads_q;

    always_ff @(posedge clk_i) begin
      write_q[0] <= '{offers != '0, 1'b0, AddrWidth'(heads_q[writer]), write_data_i[writer]};
      // The address waits at -1, so that the wipe's first write is to word 0.
      if (rst_i) write_q[0] <= '{wipe_i, 1'b1, wipe_i ? write_q[0].addr + 1'b1 : '1, '0};
      // A single port cannot read while it writes. So the wipe pauses once word 0 is clear, and
      // that read clears the last word out of the RAM's output register.
      if (SinglePort && wipe_i && write_q[0].enable && write_q[0].addr == '0) begin
        write_q[0].enable <= 1'b0;
        write_q[0].addr   <= '0;
      end
    end
  end else begin : gen_halves
    addr_t [1:0] filled_q;  // words that the host has written since the half was swept
    logic        unused;

    assign unused  = wipe_i;
    assign heads_o = {heads_q[Writers-1:1], filled_q[halves_i.running]};

    for (genvar h = 0; h < 2; h++) begin : gen_half
      logic fills, runs;

      assign fills = write_valid_i[0] && halves_i.filling == 1'(h);
      assign runs  = !rst_i && halves_i.running == 1'(h);

      always_ff @(posedge clk_i) begin
        write_q[h].enable <= fills || (runs && offers != '0) || halves_i.swept[h];
        write_q[h].sweeps <= halves_i.swept[h];
        write_q[h].addr   <= AddrWidth'(fills ? filled_q[h] : heads_q[writer]);
        write_q[h].data   <= fills ? write_data_i[0] : write_data_i[writer];
        if (fills) filled_q[h] <= filled_q[h] + 1'b1;

        if (halves_i.swept[h]) begin
          write_q[h].addr <= write_q[h].sweeps ? write_q[h].addr + 1'b1 : '0;
          filled_q[h]     <= '0;
        end
        if (halves_i.swept[h] || !(fills || runs)) write_q[h].data <= '0;
      end
    end
  end

  for (genvar c = 0; c < Copies; c++) begin : gen_copy
    // This copy serves the readers c to Last.
    localparam int unsigned Last = c == Copies - 1 ? Readers - 1 : c;
    localparam int unsigned Rows = c == 0 ? Reach : Depth;
    localparam int unsigned Bits = $clog2(Rows);

    logic [Bits-1:0]    read_addr_q;
    word_t [Halves-1:0] data;

    always_ff @(posedge clk_i) begin
      for (int r = Last; r >= c; r--) begin
        if (read_request_i[r] || r == Last) read_addr_q <= Bits'(read_addr_i[r]);
      end
      if (rst_i) read_addr_q <= '0;
    end

    for (genvar r = c; r <= Last; r++) begin : gen_reader
      // It asks, and no reader before it does.
      assign read_grant_o[r] = read_request_i[r:c] == (r - c + 1)'(1 << (r - c)) &&
                               !(SinglePort && offers != '0);
      assign read_data_o[r]  = halves_i.running && Halves == 2 ? data[Halves-1] : data[0];
    end

    if (SinglePort) begin : gen_single_port
      logic unused;

      assign unused = write_q[0].sweeps;

      rs_single_port_ram #(.Width(64), .Depth(Rows)) u_ram (
        .clk_i,
        .write_i     (write_q[0].enable),
        .addr_i      (write_q[0].enable ? write_q[0].addr : read_addr_q),
        .write_data_i(write_q[0].data),
        .read_data_o (data[0])
      );
    end

    // The half that does not run keeps the zero that it read last.
    for (genvar h = 0; h < (SinglePort ? 0 : Halves); h++) begin : gen_half
      rs_banked_ram #(.Width(64), .Depth(Rows), .BankDepth(BankDepth)) u_ram (
        .clk_i,
        .write_i     (write_q[h].enable && write_q[h].addr >> Bits == '0),
        .all_i       (write_q[h].sweeps),
        .write_addr_i(Bits'(write_q[h].addr)),
        .write_data_i(write_q[h].data),
        .read_i      (Halves == 1 || rst_i || halves_i.running == 1'(h)),
        .read_addr_i (read_addr_q),
        .read_data_o (data[h])
      );
    end
  end
endmodule
