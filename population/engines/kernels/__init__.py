"""Turning a bound class into machine code. No other package imports Numba or llvmlite."""
