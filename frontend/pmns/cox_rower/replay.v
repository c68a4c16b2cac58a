  integer source, sink, trial, i;
  reg [WIDTH-1:0] word;

  initial begin
    source = $fopen("operands.txt", "r");
    sink = $fopen("results.txt", "w");
    #1 restart;
    for (trial = 0; trial < TRIALS; trial = trial + 1) begin
      for (i = 0; i < INPUT_WORDS; i = i + 1) begin
        if ($fscanf(source, "%h", word) != 1) $fatal(1, "FAIL: too few operands");
        put(i, word);
      end
      run;
      for (i = 0; i < OUTPUT_WORDS; i = i + 1) begin
        get(i);
        if (^data_out === 1'bx) $fatal(1, "FAIL: trial %0d, word %0d is undefined", trial, i);
        $fdisplay(sink, "%h", data_out);
      end
    end
    $fclose(sink);
    $finish;
  end
