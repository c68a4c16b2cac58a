  // By long division, for some simulators get `%` wrong on numbers this wide.
  function [BITS-1:0] remainder(input [BITS-1:0] x, input [BITS-1:0] m);
    integer place;
    begin
      remainder = 0;
      for (place = BITS - 1; place >= 0; place = place - 1) begin
        remainder = {remainder[BITS-2:0], x[place]};
        if (remainder >= m) remainder = remainder - m;
      end
    end
  endfunction

  integer trial, i, part, channel;
  reg [BITS-1:0] raised, found, wanted;

  initial begin
    #1 restart;
    for (trial = 0; trial < TRIALS; trial = trial + 1) begin
      for (i = 0; i < INPUT_WORDS; i = i + 1) put(i, given[trial*INPUT_WORDS+i]);
      run;
      for (i = 0; i < OUTPUTS; i = i + 1) begin
        // The integers are signed, so both sides are raised by half the product of all the moduli.
        found = 0;
        wanted = expected[trial*OUTPUTS+i];
        for (part = 0; part < PARTS; part = part + 1) begin
          raised = WHOLE >> 1;
          for (channel = 0; channel < MODULI; channel = channel + 1) begin
            get((i * PARTS + part) * MODULI + channel);
            if (^data_out === 1'bx) $fatal(1, "FAIL: trial %0d, result %0d is undefined", trial, i);
            raised = raised + units[channel] * data_out;
          end
          found = found + weights[part] * remainder(raised, WHOLE);
          wanted = wanted + weights[part] * (WHOLE >> 1);
        end
        if (remainder(found, P) != remainder(wanted, P)) $fatal(1, "FAIL: trial %0d, result %0d", trial, i);
      end
    end
    $display("PASS: %0d trials, %0d cycles each", TRIALS, CYCLES);
    $finish;
  end
