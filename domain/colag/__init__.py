"""The CUNY CoLAG domain (Sakas & Fodor): its rules, its cache, and the files that it comes in."""
