"""One function for each question: evaluate, compare, tournament, calibrate and playtest."""
