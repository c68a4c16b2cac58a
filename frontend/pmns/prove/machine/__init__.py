"""Runs machine code on unknown operands. Addresses and branches must not depend on them."""
