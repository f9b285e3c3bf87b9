"""`python -m ftmoea`, the same as the `ftmoea` command."""

import sys

from ftmoea.cli import main

sys.exit(main())
