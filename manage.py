#!/usr/bin/env python
from rollkeeper.cli import main

if __name__ == "__main__":
    main()
