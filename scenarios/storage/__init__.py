"""Scenario files and results folders."""
