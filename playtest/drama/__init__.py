"""Each seat's chance of winning over time, and the comebacks and early decisions that it shows."""
