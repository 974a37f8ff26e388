"""Following every outcome of a rule's random choices, to chart its chain and prove its traps."""
