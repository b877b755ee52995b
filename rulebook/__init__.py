"""Both games as plain Python: no Django, no I/O, the random source passed in."""
