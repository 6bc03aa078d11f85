"""Arrays in, arrays out: measures, scores, permutation and p-values."""
