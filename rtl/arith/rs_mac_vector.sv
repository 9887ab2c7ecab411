// SPDX-License-Identifier: Apache-2.0
//
// The stored side of rs_mac: a ring of Slots polynomials in the NTT domain. Each pair (b0, b1) is
// kept with b1 * gamma, so that later base-case products are two plain dot products.
//
// Writes never stall. written_o counts the beats stored since reset; the compiler proves that a
// slot is not overwritten while it is still needed.
// Latency: read_data_o follows read_addr_i by 1 cycle.
module rs_mac_vector #(
  parameter  int unsigned      Q         = 3329,
  parameter  int unsigned      N         = 256,
  parameter  int unsigned      Lanes     = 4,
  parameter  int unsigned      Slots     = 4,
  parameter  bit               UseDsp    = 1'b1,
  localparam int unsigned      Width     = $clog2(Q),
  parameter  logic [Width-1:0] Gammas[N/2] = '{default: '0},
  localparam int unsigned      Pairs     = Lanes / 2,
  localparam int unsigned      BeatBits  = $clog2(N / Lanes),
  localparam int unsigned      AddrWidth = $clog2(Slots) + BeatBits
) (
  input  logic                             clk_i,
  input  logic                             rst_i,
  input  logic                             wipe_i,
  input  logic                             push_i,
  input  logic [Pairs-1:0][1:0][Width-1:0] push_data_i,
  output logic [BeatBits+3:0]              written_o,
  input  logic [AddrWidth-1:0]             read_addr_i,
  output logic [Pairs-1:0][2:0][Width-1:0] read_data_o  // b0, b1, b1 * gamma
);
  localparam int unsigned Latency = (UseDsp ? 1 : Width) + 4;  // with the reduction and the gate

  function automatic logic [N/Lanes-1:0][Width-1:0] gammas(int unsigned pair);
    for (int t = 0; t < N / Lanes; t++) gammas[t] = Gammas[Pairs*t+pair];
  endfunction

  logic [Pairs-1:0][1:0][Width-1:0] in_q;
  logic [Pairs-1:0][2:0][Width-1:0] entry;
  logic [BeatBits-1:0]              beat_q;
  logic                             write;

  for (genvar p = 0; p < Pairs; p++) begin : gen_pair
    logic [Width-1:0]   gamma, gamma_q, twisted;
    logic [2*Width-1:0] product;

    rs_rom #(.Width(Width), .Depth(N / Lanes), .Words(gammas(p))) u_gammas (
      .addr_i(beat_q),
      .data_o(gamma)
    );

    always_ff @(posedge clk_i) gamma_q <= gamma;

    if (UseDsp) begin : gen_dsp
      always_ff @(posedge clk_i) product <= in_q[p][1] * gamma_q;
    end else begin : gen_logic
      rs_mul_logic #(.Width(Width)) u_mul (
        .clk_i,
        .a_i      (in_q[p][1]),
        .b_i      (gamma_q),
        .product_o(product)
      );
    end

    rs_reduce_table #(.Q(Q)) u_reduce (.clk_i, .in_i(product), .out_o(twisted));

    // The wipe clears these last registers, so the RAM is overwritten with zeros from the start.
    rs_delay #(.Width(Width)) u_twisted (
      .clk_i,
      .clear_i(rst_i),
      .in_i   (twisted),
      .out_o  (entry[p][2])
    );

    rs_delay #(.Width(2 * Width), .Cycles(Latency)) u_plain (
      .clk_i,
      .clear_i(rst_i),
      .in_i   (in_q[p]),
      .out_o  (entry[p][1:0])
    );
  end

  rs_delay #(.Cycles(1 + Latency)) u_write (.clk_i, .clear_i(rst_i), .in_i(push_i), .out_o(write));

  rs_ram #(.Width(3 * Pairs * Width), .Depth(2 ** AddrWidth)) u_ram (
    .clk_i, .read_addr_i, .read_data_o,
    .write_i     (write || wipe_i),
    .write_addr_i(written_o[AddrWidth-1:0]),
    .write_data_i(entry),
    .read_i      (1'b1)
  );

  always_ff @(posedge clk_i) begin
    in_q <= push_data_i;
    if (push_i) beat_q <= beat_q + 1'b1;
    if (write || wipe_i) written_o <= written_o + 1'b1;
    if (rst_i) beat_q <= '0;
    if (rst_i && !wipe_i) written_o <= '0;
  end
endmodule
