"""Lets `python -m cte_explain` run the command where the environment's scripts are not on the PATH."""

import os
import subprocess
import sys
from importlib.metadata import files

program = next(str(file.locate()) for file in files("cte-explain") if file.name in ("cte-explain", "cte-explain.exe"))
if sys.platform == "win32":
    sys.exit(subprocess.call([program, *sys.argv[1:]]))
os.execv(program, [program, *sys.argv[1:]])
