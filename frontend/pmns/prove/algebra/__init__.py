"""Decides congruences and inequalities between the integers that a routine computes."""
