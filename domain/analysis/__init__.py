"""What can be said about a domain: its ambiguity, its subsets, its sentences in English."""
