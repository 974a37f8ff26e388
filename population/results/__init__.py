"""What a run gives: the population curve, the scores read off it, and tidy tables."""
