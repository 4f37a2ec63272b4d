"""`python -m pfnviz`."""

import sys

from pfnviz.cli import main

sys.exit(main())
