"""Where an example of 0.1.0 found `rns`. New programs use `pmns.find_system`."""

from pmns.representations import rns

__all__ = ["rns"]
