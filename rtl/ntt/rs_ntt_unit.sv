// SPDX-License-Identifier: Apache-2.0
//
// Computes the NTT or its inverse as a unit of a core: one polynomial a job, in natural order.
//
// It chooses between two architectures, and gives them the same ports. With Butterflies = 0 it is
// rs_ntt_pipeline, which is fast and large. Otherwise it is rs_ntt_stream, which works in place.
// done_o says only that the job has been taken; its result follows later, in the order of the jobs.
//
// Ranges: every value is in [0, Q).
// Wipe:   that of rs_ntt_pipeline, or one cycle more than that of rs_ntt_stream.
module rs_ntt_unit
  import rs_job_pkg::*;
#(
  parameter  int unsigned              Q           = 3329,
  parameter  int unsigned              N           = 256,
  parameter  int unsigned              Layers      = 7,  // log2(N), or one less as in ML-KEM
  parameter  int unsigned              Lanes       = 4,  // 2 or 4; or 8, for the pipeline
  parameter  int unsigned              Butterflies = 0,
  parameter  rs_arith_pkg::reduction_e Reduction   = rs_arith_pkg::ReduceTable,
  parameter  bit                       Sweeps      = 1'b0,  // as for rs_ntt_pipeline
  parameter  bit                       Gapless     = Lanes == 8,  // likewise
  localparam int unsigned              Width       = $clog2(Q),
  // Word i is zeta^BitRev(i), and word 2^Layers + i half of its inverse; both are divided by the
  // reduction's scale.
  parameter  logic [2**(Layers+1)-1:0][Width-1:0] Twiddles = '0
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  ntt_job_t                    job_i,
  output logic                        done_o,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [Lanes-1:0][Width-1:0] in_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        busy_o
);
  if (Butterflies != 0) begin : gen_in_place
    logic [Lanes*Width-1:0] result;
    logic                   result_valid, result_ready;
    logic                   job_ready;

    assign done_o = job_i.valid && job_ready;

    rs_ntt_stream #(
      .Q(Q), .N(N), .Layers(Layers), .Butterflies(Butterflies), .Lanes(Lanes),
      .Reduction(Reduction), .Twiddles(Twiddles), .BusyWhileWaiting(1'b0)
    ) u_stream (
      .clk_i, .rst_i, .wipe_i, .in_valid_i, .in_ready_o, .in_data_i, .busy_o,
      .job_valid_i  (job_i.valid),
      .job_ready_o  (job_ready),
      .job_inverse_i(job_i.inverse),
      .out_valid_o  (result_valid),
      .out_ready_i  (result_ready),
      .out_data_o   (result)
    );

    // Without this, out_ready_i would reach the enable of the RAM's read register.
    rs_skid #(.Width(Lanes * Width)) u_out (
      .clk_i, .rst_i, .out_valid_o, .out_ready_i, .out_data_o,
      .in_valid_i(result_valid),
      .in_ready_o(result_ready),
      .in_data_i (result)
    );
  end else begin : gen_pipeline
    localparam int unsigned Wide = Lanes < 4 ? 4 : Lanes;  // the pipeline has at least four lanes

    logic [Wide*Width-1:0] wide_in, wide_out;
    logic                  wide_in_valid, wide_in_ready;
    logic                  wide_out_valid, wide_out_ready;

    rs_resize #(.InWidth(Lanes * Width), .OutWidth(Wide * Width)) u_widen (
      .clk_i, .rst_i, .in_valid_i, .in_ready_o, .in_data_i,
      .out_valid_o(wide_in_valid),
      .out_ready_i(wide_in_ready),
      .out_data_o (wide_in)
    );

    rs_ntt_pipeline #(
      .Q(Q), .N(N), .Layers(Layers), .Lanes(Wide), .Reduction(Reduction), .Sweeps(Sweeps),
      .Gapless(Gapless),
      .Twiddles(Twiddles)
    ) u_pipeline (
      .clk_i, .rst_i, .wipe_i, .job_i, .done_o, .busy_o,
      .in_valid_i (wide_in_valid),
      .in_ready_o (wide_in_ready),
      .in_data_i  (wide_in),
      .out_valid_o(wide_out_valid),
      .out_ready_i(wide_out_ready),
      .out_data_o (wide_out)
    );

    rs_resize #(.InWidth(Wide * Width), .OutWidth(Lanes * Width)) u_narrow (
      .clk_i, .rst_i, .out_valid_o, .out_ready_i, .out_data_o,
      .in_valid_i(wide_out_valid),
      .in_ready_o(wide_out_ready),
      .in_data_i (wide_out)
    );
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));

  // The input is reduced.
  always @(posedge clk_i) begin
    if (in_valid_i && in_ready_o && !rst_i && !unknown) begin
      for (int l = 0; l < Lanes; l++) assert (in_data_i[l] < Width'(Q));
    end
  end
`endif
endmodule
