"""``python -m ringsmith``."""

import sys

from ringsmith.cli import main

sys.exit(main())
