// SPDX-License-Identifier: Apache-2.0
//
// Hands a unit its jobs. Jobs holds one program an operation, each closed by an entry that is not
// valid. rst_i selects the program; jump_i restarts at an entry.
//
// Latency: a job follows done_i by 1 cycle, and the end of rst_i or jump_i by 1 cycle.
module rs_program #(
  parameter type         job_t       = logic [1:0],
  parameter int unsigned Depth       = 1,
  parameter job_t        Jobs[Depth] = '{default: '0}
) (
  input  logic            clk_i,
  input  logic            rst_i,
  input  logic [2:0]      program_i,
  input  logic            jump_i,
  input  rs_job_pkg::pc_t target_i,
  input  logic            done_i,
  output job_t            job_o
);
  localparam int unsigned Width   = $bits(job_t);
  localparam int unsigned PcWidth = Depth > 1 ? $clog2(Depth) : 1;

  function automatic logic [Depth-1:0][Width-1:0] words();
    for (int i = 0; i < Depth; i++) words[i] = Jobs[i];
  endfunction

  localparam logic [Depth-1:0][Width-1:0] Words = words();

  function automatic logic [2**PcWidth-1:0] column(int unsigned b);
    column = '0;
    for (int i = 0; i < Depth; i++) column[i] = 1'(Words[i] >> b);
  endfunction

  function automatic logic [7:0][PcWidth-1:0] entries();
    int n = 0;
    entries = '0;
    for (int i = 0; i + 1 < Depth; i++) begin
      if (!Words[i][Width-1]) begin
        n++;
        entries[n] = PcWidth'(i + 1);
      end
    end
  endfunction

  logic [PcWidth-1:0] pc_q, entry;
  logic [Width-1:0]   next;
  logic               fetch_q;

  rs_rom #(.Width(PcWidth), .Depth(8), .Words(entries())) u_entries (
    .addr_i(program_i),
    .data_o(entry)
  );

  // Not an rs_rom: synthesis would see a memory, and move it onto the path from done_i.
  for (genvar b = 0; b < Width; b++) begin : gen_bit
    localparam logic [2**PcWidth-1:0] Column = column(b);
    assign next[b] = 1'(Column >> pc_q);
  end

  always_ff @(posedge clk_i) begin
    fetch_q <= rst_i || jump_i;
    if (fetch_q || done_i) begin
      job_o <= next;
      pc_q  <= pc_q + 1'b1;
    end
    if (jump_i) pc_q <= PcWidth'(target_i);
    if (rst_i) pc_q <= entry;
    if (rst_i || jump_i) job_o <= '0;
  end

`ifndef SYNTHESIS
  DoneHasJob_A: assert property (@(posedge clk_i) disable iff (rst_i) done_i |-> job_o[Width-1]);
  JumpInRange_A: assert property (@(posedge clk_i) disable iff (rst_i)
                                  jump_i |-> 32'(target_i) < Depth);
`endif
endmodule
