"""`python -m dmref`."""

import sys

from dmref.cli import main

if __name__ == "__main__":
    sys.exit(main())
