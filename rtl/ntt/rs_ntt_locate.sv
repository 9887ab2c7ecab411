// SPDX-License-Identifier: Apache-2.0
//
// Where rs_ntt_engine keeps entry index_i of a polynomial, or of its NTT: the address of the word,
// and the place {half, column} within it. Combinational.
module rs_ntt_locate #(
  parameter  int unsigned N          = 256,
  parameter  int unsigned Layers     = 7,
  parameter  int unsigned Columns    = 4,
  localparam int unsigned LogN       = $clog2(N),
  localparam int unsigned PlaceWidth = $clog2(Columns) + 1
) (
  input  logic                       transformed_i,
  input  logic [LogN-1:0]            index_i,
  output logic [LogN-PlaceWidth-1:0] addr_o,
  output logic [PlaceWidth-1:0]      place_o
);
  localparam int unsigned Level = LogN - Layers;

  logic            half;
  logic [LogN-2:0] position;

  always_comb begin
    {half, position} = index_i;
    if (transformed_i) begin
      half                   = index_i[Level];
      position[LogN-2:Level] = index_i[LogN-1:Level+1];
    end
  end

  assign addr_o  = position[LogN-2:PlaceWidth-1];
  assign place_o = PlaceWidth'(half) << (PlaceWidth - 1)
                 | PlaceWidth'(position) & PlaceWidth'(Columns - 1);
endmodule
