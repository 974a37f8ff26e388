"""Domains from elsewhere: lists, tables, functions and CoLAG's own files."""
