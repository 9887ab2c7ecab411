// SPDX-License-Identifier: Apache-2.0
//
// Holds the command whose turn it is, so that rs_receiver can take the next one meanwhile.
//
// All that the datapath and the response need of a command is one request_t. There is one here and
// one in the receiver, so an error in either command cannot touch the other.
//
//   Free       no command is being served.
//   Following  the receiver still has this command, and the copy follows it a cycle behind.
//   Holding    the command has ended and the receiver is released. Only zeroize and the datapath's
//              checks can still fail it. Back to Free once the response has left.
//
// A command starts when the flush of the last one is over, while that one's sweep may go on. It
// must not end until the sweep has, or its own wipe would cut that sweep short. alone_o says when.
//
// Latency: 1 cycle from the receiver; `ended` takes 2 for a command that has waited.
module rs_turn
  import rs_protocol_pkg::*;
(
  input  logic     clk_i,
  input  logic     rst_i,
  // From the receiver, and back.
  input  logic     pending_i,       // it has a command
  input  logic     start_i,         // for one cycle: the header names a program
  input  request_t request_i,
  output logic     release_o,       // for one cycle: it may forget the command
  output logic     following_o,     // its command is the one being served
  // From the rest of the port, and from the datapath.
  input  logic     wiping_i,        // the datapath is held for a wipe
  input  logic     sweeping_i,      // any part of a wipe is under way
  input  logic     zeroized_i,
  input  logic     fault_i,         // one of the datapath's checks has failed
  input  status_e  fault_status_i,  // and this is the status for it
  input  logic     sent_i,          // the response has left
  // The command being served.
  output logic     pending_o,
  output logic     start_o,         // for one cycle
  output request_t request_o,
  output logic     alone_o          // nothing of an earlier command is left
);
  // Bit 0 is pending_o and bit 1 is `ended`, so both come straight from registers.
  typedef enum logic [1:0] {
    Free      = 2'b00,
    Following = 2'b01,
    Holding   = 2'b11
  } state_e;

  state_e   state_q;
  request_t request_q;
  logic     named_q;    // the receiver's command names a program
  logic     due_q;      // so does this one,
  logic     started_q;  // and it has been started
  logic     holding;

  assign pending_o   = state_q[0];
  assign holding     = state_q[1];
  assign following_o = state_q == Following;
  assign release_o   = following_o && request_i.ended;
  assign start_o     = pending_o && due_q && !started_q && !wiping_i;

  always_comb begin
    request_o       = request_q;
    request_o.ended = holding;
  end

  always_ff @(posedge clk_i) begin
    case (state_q)
      Free:      if (pending_i) state_q <= Following;
      Following: if (request_i.ended) state_q <= Holding;
      default:   if (sent_i) state_q <= Free;
    endcase

    if (!holding) begin
      request_q <= request_i;
      due_q     <= start_i || named_q;
    end

    // As in the receiver, the first error stays, and zeroize outranks the datapath's checks.
    if (!(holding ? request_q.failed : request_i.failed)) begin
      if (pending_o && zeroized_i) begin
        request_q.failed <= 1'b1;
        request_q.status <= StatusZeroized;
      end else if (holding && fault_i) begin
        request_q.failed <= 1'b1;
        request_q.status <= fault_status_i;
      end
    end

    named_q   <= (named_q || start_i) && !release_o;
    started_q <= started_q || start_o;
    alone_o   <= pending_o && (alone_o || !sweeping_i || zeroized_i);

    if (rst_i || sent_i) begin
      request_q.failed <= 1'b0;
      started_q        <= 1'b0;
      alone_o          <= 1'b0;
    end
    if (rst_i) begin
      state_q           <= Free;
      named_q           <= 1'b0;
      request_q.command <= '0;
    end
  end
endmodule
