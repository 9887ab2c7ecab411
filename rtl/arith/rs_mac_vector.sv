// SPDX-License-Identifier: Apache-2.0
//
// Stores the vector that rs_mac multiplies by: a ring of polynomials in the NTT domain.
//
// It is written Lanes coefficients at a time, and read Spread times as wide. If Paired, each pair
// (b0, b1) is kept with b1 * gamma. That product is then made once for the vector and not once for
// each row of the matrix, and a base-case product becomes two plain dot products.
//
// Writes never stall. The compiler proves that no polynomial is overwritten while it is needed.
//
// Latency: read_data_o follows read_addr_i by 1 cycle.
// Ranges:  every value is in [0, Q).
// Wipe:    Vectors * N / (Lanes * Spread) + 1 cycles. If it Sweeps, only the first 32 need wipe_i.
module rs_mac_vector #(
  parameter  int unsigned               Q         = 3329,
  parameter  int unsigned               N         = 256,
  parameter  int unsigned               Lanes     = 4,
  parameter  int unsigned               Spread    = 1,     // 1 or 2
  parameter  int unsigned               Vectors   = 4,     // polynomials in the ring
  parameter  bit                        Paired    = 1'b1,
  parameter  bit                        UseDsp    = 1'b1,  // for the product with gamma
  parameter  bit                        Sweeps    = 1'b0,  // it has an rs_sweeper
  localparam int unsigned               Width     = $clog2(Q),
  parameter  logic [N/2-1:0][Width-1:0] Gammas    = '0,    // pair i is modulo X^2 - Gammas[i]
  localparam int unsigned               Pairs     = Lanes / 2,
  localparam int unsigned               PairWidth = (Paired ? 3 : 2) * Width,
  localparam int unsigned               BeatBits  = $clog2(N / Lanes / Spread),
  localparam int unsigned               AddrWidth = $clog2(Vectors) + BeatBits
) (
  input  logic                                   clk_i,
  input  logic                                   rst_i,
  input  logic                                   wipe_i,
  input  logic                                   push_i,
  input  logic [Pairs-1:0][1:0][Width-1:0]       push_data_i,
  output logic [BeatBits+3:0]                    written_o,   // wide beats stored since reset
  input  logic [AddrWidth-1:0]                   read_addr_i,
  output logic [Spread*Pairs-1:0][PairWidth-1:0] read_data_o  // b0, b1, b1 * gamma
);
  // From in_q to the RAM: the product with gamma, its reduction, and a register.
  localparam int unsigned Twist   = (UseDsp ? 1 : Width) +
                                    rs_reduce_pkg::table_latency(Q, 2 * Width);
  localparam int unsigned Latency = Paired ? Twist + 1 : 1;

  // The gamma that one pair of lanes needs in each beat.
  function automatic logic [N/Lanes-1:0][Width-1:0] gammas(int unsigned pair);
    for (int t = 0; t < N / Lanes; t++) gammas[t] = Gammas[Pairs*t+pair];
  endfunction

  logic [Pairs-1:0][1:0][Width-1:0] in_q;
  logic [Pairs-1:0][PairWidth-1:0]  entry;
  logic                             write;
  logic                             high_q;  // the entry is the second half of a wide beat

  // Reset clears the last registers, so the wipe writes zeros from its first cycle.
  for (genvar p = 0; p < Pairs; p++) begin : gen_pair
    rs_delay #(.Width(2 * Width), .Cycles(Latency)) u_plain (
      .clk_i,
      .clear_i(rst_i),
      .in_i   (in_q[p]),
      .out_o  (entry[p][2*Width-1:0])
    );
  end

  if (Paired) begin : gen_paired
    logic [$clog2(N/Lanes)-1:0] beat_q;

    always_ff @(posedge clk_i) begin
      if (push_i) beat_q <= beat_q + 1'b1;
      if (rst_i) beat_q <= '0;
    end

    for (genvar p = 0; p < Pairs; p++) begin : gen_twist
      logic [Width-1:0]   gamma, gamma_q;
      logic [2*Width-1:0] product;
      logic [Width-1:0]   twisted, twisted_q;  // b1 * gamma

      rs_rom #(.Width(Width), .Depth(N / Lanes), .Words(gammas(p))) u_gammas (
        .addr_i(beat_q),
        .data_o(gamma)
      );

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

      assign entry[p][2*Width+:Width] = twisted_q;

      always_ff @(posedge clk_i) begin
        gamma_q   <= gamma;
        twisted_q <= rst_i ? '0 : twisted;
      end
    end
  end

  rs_delay #(.Cycles(1 + Latency)) u_write (.clk_i, .clear_i(rst_i), .in_i(push_i), .out_o(write));

  logic                 sweep, meets;
  logic [AddrWidth-1:0] write_addr;

  if (Sweeps && 2 ** AddrWidth > 32) begin : gen_sweeper
    rs_sweeper #(.Depth(2 ** AddrWidth)) u_sweeper (
      .clk_i, .wipe_i,
      .top_i  ('1),
      .write_i(write),
      .head_i (written_o[AddrWidth-1:0]),
      .sweep_o(sweep),
      .meets_o(meets),
      .addr_o (write_addr)
    );
  end else begin : gen_no_sweeper
    assign sweep      = 1'b0;
    assign meets      = 1'b0;
    assign write_addr = written_o[AddrWidth-1:0];
  end

  for (genvar h = 0; h < Spread; h++) begin : gen_half
    logic takes, clears;

    // The sweeper counts a row as overwritten by its first write, so that goes to both halves. And
    // it must spare the first half of a row that waits for its second.
    assign takes  = write && (high_q == 1'(h) || (Sweeps && h == 1));
    assign clears = sweep && !(h == 0 && high_q && meets);

    rs_ram #(.Width(Pairs * PairWidth), .Depth(2 ** AddrWidth)) u_ram (
      .clk_i, .read_addr_i,
      .write_i     (takes || clears || wipe_i),
      .write_addr_i(write_addr),
      .write_data_i(sweep ? '0 : entry),
      .read_i      (1'b1),
      .read_data_o (read_data_o[h*Pairs+:Pairs])
    );
  end

  always_ff @(posedge clk_i) begin
    in_q   <= push_data_i;
    high_q <= Spread == 2 && !rst_i && (high_q ^ write);
    if ((write && (high_q || Spread == 1)) || wipe_i) written_o <= written_o + 1'b1;
    if (rst_i && !wipe_i) written_o <= '0;
  end
endmodule
