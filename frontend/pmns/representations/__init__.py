"""Find the parameters of a number system for a prime. The dialects' attributes have the last word."""
