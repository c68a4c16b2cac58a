// The Cox-Rower architecture of Kawamura, Koike, Sano and Shimbo, with the extra channel of Bigou and Tisserand.
// In a step, every Rower adds one product to its sum. The three read-only memories lie outside.
module pmns_core #(
    parameter ROWERS = 6,
    parameter WIDTH = 16,
    parameter EXTRA_BITS = 6,  // One more channel works modulo 2^EXTRA_BITS, unless this is 0.
    parameter OFFSET_BITS = 8,
    // For each base, the c of each Rower's modulus 2^WIDTH - c. The first Rower's is in the lowest bits.
    parameter [ROWERS*OFFSET_BITS-1:0] OFFSETS1 = 0,
    parameter [ROWERS*OFFSET_BITS-1:0] OFFSETS2 = 0,
    // The depths of the memories. Each is at least 2.
    parameter REGISTERS = 16,
    parameter SECRET_BITS = 2,
    parameter STEPS = 64,
    parameter CONSTANTS = 32,
    parameter TAPS = 2,
    // The sequencer's.
    parameter PC_BITS = $clog2(STEPS),
    parameter ROUND_BITS = 1,
    parameter STRETCHES = 1,
    parameter [STRETCHES*PC_BITS-1:0] ENDS = 0,
    parameter [STRETCHES*ROUND_BITS-1:0] REPEATS = 0,
    // These follow from the rest.
    parameter CHANNEL_BITS = $clog2(ROWERS + 1),
    parameter REGISTER_BITS = $clog2(REGISTERS),
    parameter CONSTANT_BITS = $clog2(CONSTANTS),
    parameter PLACE_BITS = $clog2(SECRET_BITS),
    parameter RIGHT_BITS = REGISTER_BITS > CONSTANT_BITS ? REGISTER_BITS : CONSTANT_BITS,
    parameter STEP_BITS = 7 + CHANNEL_BITS + 2 * REGISTER_BITS + RIGHT_BITS,
    parameter WORD_BITS = REGISTER_BITS + CHANNEL_BITS,
    parameter ADDRESS_BITS = 1 + (WORD_BITS > PLACE_BITS ? WORD_BITS : PLACE_BITS)
) (
    input wire clk,
    input wire reset,
    input wire start,
    output wire busy,
    input wire write,
    // The top bit is 0 for {register, channel}, and 1 for the place of a secret bit.
    input wire [ADDRESS_BITS-1:0] address,
    input wire [WIDTH-1:0] data_in,
    output reg [WIDTH-1:0] data_out,

    output wire [PC_BITS-1:0] step_address,
    input wire [STEP_BITS-1:0] step,
    output wire [CONSTANT_BITS-1:0] constant_address,
    input wire [ROWERS*WIDTH+EXTRA_BITS-1:0] constants,
    // The taps list the secret bits in the order of their use: {1, its place}, or {0, a known bit}.
    output reg [$clog2(TAPS)-1:0] tap_address,
    input wire [PLACE_BITS:0] tap
);
  // The left factor is each Rower's own register, or else the bus, which carries one of these to all.
  localparam [2:0] OWN = 0, CHANNEL = 1, COUNT = 2, ONE = 3, SECRET = 4;
  localparam FRACTION_BITS = WIDTH < 32 ? WIDTH : 32;

  // Stage 1. A step of zeros does nothing, and clears the sums.
  wire fetch;
  reg more, store, second, use_constant;
  reg [2:0] source;
  reg [CHANNEL_BITS-1:0] channel;
  reg [REGISTER_BITS-1:0] left, target;
  reg [RIGHT_BITS-1:0] right;

  pmns_sequencer #(
      .PC_BITS(PC_BITS), .ROUND_BITS(ROUND_BITS), .STRETCHES(STRETCHES), .ENDS(ENDS), .REPEATS(REPEATS)
  ) sequencer (
      .clk(clk), .reset(reset), .start(start), .busy(busy), .fetch(fetch), .pc(step_address)
  );

  always @(posedge clk)
    {more, store, second, use_constant, source, channel, left, right, target} <= fetch ? step : {STEP_BITS{1'b0}};

  assign constant_address = right[CONSTANT_BITS-1:0];

  // What the later stages need of the step.
  reg [6:2] mores, stores, seconds;
  reg [5*REGISTER_BITS-1:0] targets;
  always @(posedge clk) begin
    mores <= {mores[5:2], more};
    stores <= reset ? 5'b0 : {stores[5:2], store};
    seconds <= {seconds[5:2], second};
    targets <= {targets[4*REGISTER_BITS-1:0], target};
  end

  // While the core is idle, the host has the registers' ports.
  wire at_secret = address[ADDRESS_BITS-1], loading = write && !busy;
  wire [CHANNEL_BITS-1:0] host_channel = address[CHANNEL_BITS-1:0];
  wire [REGISTER_BITS-1:0] host_register = address[CHANNEL_BITS+:REGISTER_BITS];
  wire [REGISTER_BITS-1:0] read = busy ? left : host_register;
  wire [REGISTER_BITS-1:0] written = busy ? targets[4*REGISTER_BITS+:REGISTER_BITS] : host_register;

  reg secret[0:SECRET_BITS-1];
  wire secret_bit = tap[PLACE_BITS] ? secret[tap[PLACE_BITS-1:0]] : tap[0];
  always @(posedge clk) begin
    if (loading && at_secret) secret[address[PLACE_BITS-1:0]] <= data_in[0];
    if (!busy) tap_address <= 0;
    else if (source == SECRET) tap_address <= tap_address + 1'b1;
  end

  wire [WIDTH-1:0] words[0:ROWERS];
  wire [WIDTH-1:0] word = words[busy ? channel : host_channel];
  wire [WIDTH-1:0] count;
  wire [WIDTH-1:0] bus = source == CHANNEL ? word
                       : source == COUNT ? count
                       : {{WIDTH - 1{1'b0}}, source == ONE || secret_bit};

  always @(posedge clk) data_out <= busy || at_secret ? {WIDTH{1'b0}} : word;

  // The extra channel's digit is a fraction of 2^EXTRA_BITS.
  wire [FRACTION_BITS-1:0] fraction = channel == ROWERS[CHANNEL_BITS-1:0]
      ? words[ROWERS][FRACTION_BITS-1:0] << FRACTION_BITS - EXTRA_BITS
      : word[WIDTH-1-:FRACTION_BITS];

  pmns_cox #(.WIDTH(WIDTH), .COUNT_BITS($clog2(ROWERS + 2))) cox (
      .clk(clk), .more(more), .add(source == CHANNEL), .fraction(fraction), .count(count)
  );

  genvar i;
  for (i = 0; i < ROWERS + (EXTRA_BITS > 0 ? 1 : 0); i = i + 1) begin : channels
    // The extra channel is a narrow Rower whose c is 0.
    localparam BITS = i < ROWERS ? WIDTH : EXTRA_BITS, K = i < ROWERS ? OFFSET_BITS : 1;
    localparam [CHANNEL_BITS-1:0] NUMBER = i;
    wire [BITS-1:0] own;
    pmns_rower #(
        .WIDTH(BITS), .OFFSET_BITS(K), .REGISTERS(REGISTERS),
        .OFFSET1(i < ROWERS ? OFFSETS1[i%ROWERS*OFFSET_BITS+:K] : {K{1'b0}}),
        .OFFSET2(i < ROWERS ? OFFSETS2[i%ROWERS*OFFSET_BITS+:K] : {K{1'b0}})
    ) rower (
        .clk(clk), .left1(read), .right1(right[REGISTER_BITS-1:0]),
        .use_bus1(source != OWN), .use_constant1(use_constant),
        .bus1(bus[BITS-1:0]), .constant1(constants[i*WIDTH+:BITS]), .word1(own),
        .second_base(seconds[6:3]), .more6(mores[6]),
        .store6(stores[6] || loading && !at_secret && host_channel == NUMBER), .target6(written),
        .use_data6(!busy), .data6(data_in[BITS-1:0])
    );
    assign words[i] = {{WIDTH - BITS{1'b0}}, own};
  end
  if (EXTRA_BITS == 0) begin : no_extra
    assign words[ROWERS] = 0;
  end
endmodule
