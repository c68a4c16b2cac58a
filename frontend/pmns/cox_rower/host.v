  reg clk = 0, reset = 0, start = 0, write = 0;
  reg [ADDRESS_BITS-1:0] address = 0;
  reg [WIDTH-1:0] data_in = 0;
  wire busy;
  wire [WIDTH-1:0] data_out;
  reg [63:0] cycles;

  pmns_top circuit (
      .clk(clk), .reset(reset), .start(start), .busy(busy),
      .write(write), .address(address), .data_in(data_in), .data_out(data_out)
  );

  task tick;
    begin
      #1 clk = 1;
      #1 clk = 0;
    end
  endtask

  task restart;
    begin
      reset = 1;
      tick;
      reset = 0;
    end
  endtask

  // Of the operands' words, taken all in a row.
  task put(input integer index, input [WIDTH-1:0] word);
    begin
      address = input_addresses[index];
      data_in = word;
      write = 1;
      tick;
      write = 0;
    end
  endtask

  // Leaves one of the results' words in `data_out`.
  task get(input integer index);
    begin
      address = output_addresses[index];
      tick;
    end
  endtask

  task run;
    begin
      start = 1;
      tick;
      start = 0;
      for (cycles = 0; busy && cycles <= CYCLES; cycles = cycles + 1) tick;
      if (cycles != CYCLES) $fatal(1, "FAIL: busy for %0d cycles, not %0d", cycles, CYCLES);
    end
  endtask
