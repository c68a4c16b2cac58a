"""What goes with the Verilog of `--target cox-rower`: its manifest, its testbench and its simulation."""
