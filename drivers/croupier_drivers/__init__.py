"""Shoe protocols and the serial link. Nothing here ever transmits."""
