// A base extension sums digit_i M / m_i, and must take off a multiple of M. The Cox estimates how many:
// the sum of the fractions digit_i / m_i, rounded to the nearest. It keeps 32 bits of each fraction at most,
// which is what the compiler's bounds assume.
module pmns_cox #(
    parameter WIDTH = 16,
    parameter FRACTION_BITS = WIDTH < 32 ? WIDTH : 32,
    parameter COUNT_BITS = 4
) (
    input wire clk,
    input wire more,  // If not, the next cycle starts another sum.
    input wire add,
    input wire [FRACTION_BITS-1:0] fraction,
    output wire [WIDTH-1:0] count
);
  reg [COUNT_BITS+FRACTION_BITS-1:0] sum;

  assign count = {{WIDTH - COUNT_BITS{1'b0}}, sum[FRACTION_BITS+:COUNT_BITS]};

  always @(posedge clk)
    if (!more) sum <= {{COUNT_BITS{1'b0}}, 1'b1, {FRACTION_BITS - 1{1'b0}}};
    else if (add) sum <= sum + {{COUNT_BITS{1'b0}}, fraction};
endmodule
