"""The daily challenge: one deal for everyone."""
