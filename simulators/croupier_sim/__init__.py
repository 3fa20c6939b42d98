"""Simulated table hardware and people."""
