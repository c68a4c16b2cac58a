// The microcode is a list of stretches, each of which runs a fixed number of times. No data reaches this.
module pmns_sequencer #(
    parameter PC_BITS = 6,
    parameter ROUND_BITS = 1,
    parameter STRETCHES = 1,
    // For each stretch, the first in the lowest bits: its last step, and how often it runs again.
    parameter [STRETCHES*PC_BITS-1:0] ENDS = 0,
    parameter [STRETCHES*ROUND_BITS-1:0] REPEATS = 0
) (
    input wire clk,
    input wire reset,
    input wire start,
    output reg busy,
    output wire fetch,  // The step at `pc` runs in the next cycle.
    output reg [PC_BITS-1:0] pc
);
  localparam STRETCH_BITS = $clog2(STRETCHES + 1);

  reg [STRETCH_BITS-1:0] stretch;
  reg [ROUND_BITS-1:0] round;
  reg [PC_BITS-1:0] head;
  reg finishing;

  wire [PC_BITS-1:0] ends[0:STRETCHES];
  wire [ROUND_BITS-1:0] repeats[0:STRETCHES];
  genvar i;
  for (i = 0; i <= STRETCHES; i = i + 1) begin : stretches
    assign ends[i] = ENDS[i%STRETCHES*PC_BITS+:PC_BITS];
    assign repeats[i] = REPEATS[i%STRETCHES*ROUND_BITS+:ROUND_BITS];
  end

  wire at_end = pc == ends[stretch], again = round != repeats[stretch];
  wire last = at_end && !again && pc == ends[STRETCHES-1];

  assign fetch = !reset && (busy ? !finishing : start);

  always @(posedge clk) begin
    busy <= fetch;
    finishing <= last;
    if (!fetch || last) begin
      {pc, head, stretch, round} <= 0;
    end else if (!at_end) begin
      pc <= pc + 1'b1;
    end else if (again) begin
      pc <= head;
      round <= round + 1'b1;
    end else begin
      pc <= pc + 1'b1;
      head <= pc + 1'b1;
      stretch <= stretch + 1'b1;
      round <= 0;
    end
  end
endmodule
