"""Formats that hold only deals and their double dummy tables, read and written as arrays."""
