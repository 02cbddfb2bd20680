#!/usr/bin/env python
"""The `fuzzyweb` command, for use in a checkout."""

from fuzzyweb.__main__ import main

if __name__ == "__main__":
    main()
