"""The C functions of an object: their signatures, their documentation and their traced bodies."""
