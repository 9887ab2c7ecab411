// SPDX-License-Identifier: Apache-2.0
//
// Multiplies a streamed polynomial by a small stored one, and sums the products, as Saber needs.
//
// The ring is modulo (2^Width, x^N + 1). Each step multiplies Unroll coefficients of the streamed
// polynomial by the whole small one, and then multiplies the small one by x^Unroll. Three things
// go on at once:
//
//   loading    the next job's small polynomial, from the RAM into a shadow register;
//   running    this job's product, on rs_schoolbook_array;
//   sending    the last sum, from another shadow register.
//
// So done_o means that a job has begun to run, and the next may be loaded. Small polynomials are
// pushed in the order of their numbers.
//
// Throughput: N / Unroll + 1 cycles a job, and at least N / 4 + 5, whatever the data.
// Ranges:     a small coefficient is in [-Largest, Largest].
// Wipe:       (Vectors + 1) * N / 4 + 8 cycles: the RAM, and then the shadow register.
module rs_schoolbook
  import rs_job_pkg::*;
#(
  parameter int unsigned N       = 256,
  parameter int unsigned Width   = 13,
  parameter int unsigned Unroll  = 1,  // 1, 2 or 4
  parameter int unsigned Largest = 4,  // at most 5
  parameter int unsigned Vectors = 6   // small polynomials stored
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  wipe_i,
  input  mac_job_t              job_i,
  output logic                  done_o,
  input  logic                  vector_push_i,  // cannot be stalled
  input  logic [3:0][3:0]       vector_data_i,  // two's complement
  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [3:0][Width-1:0] in_data_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [3:0][Width-1:0] out_data_o,
  output logic                  busy_o
);
  localparam int unsigned Beats        = N / 4;
  localparam int unsigned BeatBits     = $clog2(Beats);
  localparam int unsigned AddrWidth    = $clog2(Vectors * Beats);
  localparam int unsigned StepBits     = $clog2(N / Unroll);
  localparam int unsigned StepsPerBeat = 4 / Unroll;
  localparam int unsigned ArrayLatency = 3 + $clog2(Unroll);  // rs_schoolbook_array
  localparam int unsigned PushLatency  = 1;                   // from `send` to push_q

  localparam logic [3:0] Sign = 4'b1000;

  // ---- Storing, as sign and magnitude.
  logic [3:0][3:0]     entry_q;
  logic                write_q;
  logic [BeatBits+3:0] written_q;  // beats since reset

  always_ff @(posedge clk_i) begin
    for (int l = 0; l < 4; l++) begin
      entry_q[l] <= vector_data_i[l][3] ? {1'b1, -vector_data_i[l][2:0]} : vector_data_i[l];
    end
    write_q <= vector_push_i;
    if (write_q || wipe_i) written_q <= written_q + 1'b1;
    if (rst_i) begin
      entry_q <= '0;
      write_q <= 1'b0;
    end
    if (rst_i && !wipe_i) written_q <= '0;
  end

  // ---- Loading.
  logic [BeatBits-1:0] beat_q;
  logic [BeatBits+2:0] wanted;    // the address of that beat,
  logic                stored;    // which has been written
  logic [3:0][3:0]     row, row_q;
  logic [N-1:0][3:0]   next_q;    // the shadow register
  logic                loaded_q;  // its last beat has been read
  logic                read, read_q, shift_q;
  logic                unused;

  assign wanted = {job_i.vector, beat_q};
  assign read   = stored && !loaded_q;
  assign unused = ^{job_i.first, job_i.second, job_i.retires};  // one sum, which sending clears

  rs_chase #(.Width(BeatBits + 5)) u_chase (
    .clk_i,
    .jump_i  (!job_i.valid || loaded_q || rst_i),
    .head_i  ({1'b0, written_q}),
    .at_i    ({2'b00, wanted}),
    .step_i  (read),
    .behind_o(stored)
  );

  rs_ram #(.Width($bits(row)), .Depth(Vectors * Beats)) u_vectors (
    .clk_i,
    .write_i     (write_q || wipe_i),
    .write_addr_i(written_q[AddrWidth-1:0]),
    .write_data_i(entry_q),
    .read_i      (1'b1),
    .read_addr_i (wanted[AddrWidth-1:0]),
    .read_data_o (row)
  );

  always_ff @(posedge clk_i) begin
    read_q  <= read;
    row_q   <= row;
    shift_q <= read_q || rst_i;
    if (shift_q) next_q <= {row_q, next_q[N-1:4]};
    if (read) begin
      beat_q   <= beat_q + 1'b1;
      loaded_q <= beat_q == '1;
    end
    if (done_o) loaded_q <= 1'b0;
    if (rst_i) begin
      read_q   <= 1'b0;
      beat_q   <= '0;
      loaded_q <= 1'b0;
    end
  end

  // ---- Running.
  logic                         running_q;
  logic                         sends_q;          // the job is its sum's last
  logic [StepBits-1:0]          step_q;
  logic                         final_q;          // this step is the job's last
  logic                         owed_q;           // an earlier sum has not all been sent
  logic [Unroll-1:0][Width-1:0] a_q;              // zero with no step
  logic [N-1:0][3:0]            small_q;
  logic                         turn_q;           // small_q changes,
  logic                         swap_q, swap_q2;  // to the next job's
  logic                         go, fire, ends;

  assign done_o     = loaded_q && !running_q;
  // A sum may not be completed while the one before it still fills the shadow register.
  assign go         = running_q && !(final_q && sends_q && owed_q);
  assign fire       = go && in_valid_i;
  assign ends       = fire && final_q;
  assign in_ready_o = go && (32'(step_q) + 1) % StepsPerBeat == 0;

  always_ff @(posedge clk_i) begin
    a_q <= fire ? in_data_i[32'(step_q)%StepsPerBeat*Unroll+:Unroll] : '0;
    if (fire) begin
      step_q  <= step_q + 1'b1;
      final_q <= step_q == StepBits'(N / Unroll - 2);
    end
    if (ends) running_q <= 1'b0;
    if (done_o) begin
      running_q <= 1'b1;
      sends_q   <= job_i.last;
    end

    busy_o  <= fire;
    swap_q  <= done_o || rst_i;
    turn_q  <= busy_o || swap_q;
    swap_q2 <= swap_q;
    if (turn_q) begin
      // x^N = -1, so the coefficients that come round change their sign.
      small_q <= swap_q2 ? next_q : {small_q[N-Unroll-1:0], small_q[N-1-:Unroll] ^ {Unroll{Sign}}};
    end

    if (rst_i) begin
      step_q    <= '0;
      final_q   <= 1'b0;
      running_q <= 1'b0;
      sends_q   <= 1'b0;
    end
  end

  // ---- Sending. The sum moves to its shadow register in the idle cycle between two jobs.
  logic [Width-1:0]    sums[N];
  logic [Width-1:0]    leaving_q[N];  // the shadow register
  logic                ended;         // the sum is complete in the next cycle
  logic                move_q;        // leaving_q changes,
  logic                capture_q;     // to that sum
  logic                sending_q;
  logic [BeatBits-1:0] sent_q;
  logic                room, send, push_q;

  assign send = sending_q && room;

  rs_schoolbook_array #(.N(N), .Width(Width), .Unroll(Unroll), .Largest(Largest)) u_array (
    .clk_i,
    .clear_i(capture_q),
    .a_i    (a_q),
    .small_i(small_q),
    .sums_o (sums)
  );

  rs_delay #(.Cycles(ArrayLatency)) u_ended (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (ends && sends_q),
    .out_o  (ended)
  );

  always_ff @(posedge clk_i) begin
    capture_q <= ended || rst_i;
    move_q    <= ended || rst_i || send;
    push_q    <= send && !rst_i;
    for (int i = 0; i < N; i++) begin
      if (move_q) leaving_q[i] <= capture_q ? sums[i] : leaving_q[(i+4)%N];
    end
    if (send) sent_q <= sent_q + 1'b1;
    if (send && sent_q == '1) begin
      sending_q <= 1'b0;
      owed_q    <= 1'b0;
    end
    if (ends && sends_q) owed_q <= 1'b1;
    if (ended) sending_q <= 1'b1;
    if (rst_i) begin
      sent_q    <= '0;
      sending_q <= 1'b0;
      owed_q    <= 1'b0;
    end
  end

  rs_fifo #(.Width(4 * Width), .Depth(16), .Slack(PushLatency)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i({leaving_q[3], leaving_q[2], leaving_q[1], leaving_q[0]})
  );

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));
`endif
endmodule
