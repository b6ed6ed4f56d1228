"""What `action.yml` runs."""

import io
import sys

from gitmem.hosts.github.action import main

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
sys.exit(main())
