"""A table put together: its equipment, the real controller, and the faults it can suffer."""
