"""The compiled engine: blocks of children hear their sentences in machine code, on all cores."""
