"""What Python asks of the C++ compiler: its context, its targets and its passes."""
