"""The CUNY CoLAG domain (Sakas & Fodor): its rules, and the cached domain built from them."""
