"""What every other package may use: errors, text, numbers and fields. It imports none of them."""
