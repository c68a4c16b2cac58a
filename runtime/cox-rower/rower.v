// A Rower sums products modulo m = 2^WIDTH - c. It has one c for each base, and starts a product each cycle.
// A port's digit is the stage that uses it. Stage 6 writes the register that a stage 1 may read next.
module pmns_rower #(
    parameter WIDTH = 16,
    parameter OFFSET_BITS = 8,  // At most WIDTH / 2.
    parameter [OFFSET_BITS-1:0] OFFSET1 = 0,
    parameter [OFFSET_BITS-1:0] OFFSET2 = 0,
    parameter REGISTERS = 16,
    parameter REGISTER_BITS = $clog2(REGISTERS)
) (
    input wire clk,
    input wire [REGISTER_BITS-1:0] left1,
    input wire [REGISTER_BITS-1:0] right1,
    input wire use_bus1,
    input wire use_constant1,
    input wire [WIDTH-1:0] bus1,
    input wire [WIDTH-1:0] constant1,
    output wire [WIDTH-1:0] word1,  // The register `left1`.
    input wire [6:3] second_base,  // For each of those stages.
    input wire more6,  // The next product joins this sum.
    input wire store6,
    input wire [REGISTER_BITS-1:0] target6,
    input wire use_data6,  // Store `data6` in place of the sum.
    input wire [WIDTH-1:0] data6
);
  localparam W = WIDTH, K = OFFSET_BITS;

  function [K-1:0] offset(input second);
    offset = second ? OFFSET2 : OFFSET1;
  endfunction

  // x modulo m, for x < 2m. Then x + c < 2^(W+1), and its top bit says whether x >= m.
  function [W-1:0] canonical(input [W:0] x, input [K-1:0] c);
    reg [W:0] raised;
    begin
      raised = x + {{W + 1 - K{1'b0}}, c};
      canonical = raised[W] ? raised[W-1:0] : x[W-1:0];
    end
  endfunction

  reg [W-1:0] registers[0:REGISTERS-1];
  reg [W-1:0] a, b, term, sum;
  reg [2*W-1:0] product;
  // A fold takes low + 2^W high to low + c high. After one, a product is at most (2^W - 1)(c + 1), so its
  // high part is at most c. After two it is at most 2^W - 1 + c^2, which is below 2m as (c + 1)^2 <= 2^W.
  reg [W+K-1:0] once;
  reg [W:0] twice;
  wire [W-1:0] total = canonical({1'b0, sum} + {1'b0, term}, offset(second_base[6]));

  assign word1 = registers[left1];

  always @(posedge clk) begin
    a <= use_bus1 ? bus1 : word1;
    b <= use_constant1 ? constant1 : registers[right1];
    product <= a * b;
    once <= {{K{1'b0}}, product[W-1:0]} + product[2*W-1:W] * offset(second_base[3]);
    twice <= {1'b0, once[W-1:0]} + once[W+K-1:W] * offset(second_base[4]);
    term <= canonical(twice, offset(second_base[5]));
    sum <= more6 ? total : {W{1'b0}};
    if (store6) registers[target6] <= use_data6 ? data6 : total;
  end
endmodule
