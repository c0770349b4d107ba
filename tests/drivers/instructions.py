#!/usr/bin/env python3
"""Counts the instructions of a fixed cook with callgrind, and fails if they have risen by more than 3%.

Needs $GLKILN (a release build) and valgrind. The count is a property of the code and of Rust's version, not of the
machine's load. When it falls, or Rust changes, write the new one here.
"""

import os
import re
import subprocess
import sys
import tempfile

from host import ROOT

RECORDED = 713_000_000
MOST = 1.03


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        cook = [os.environ["GLKILN"], "cook", "-q", "-j1", str(ROOT / "shaders/kiln.toml"), "-o", f"{folder}/cooked"]
        command = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={folder}/profile", *cook]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    count = int(re.findall(r"Collected : (\d+)", report)[0])
    print(f"{count:,} instructions: {count / RECORDED:.1%} of the recorded count")
    return int(count > RECORDED * MOST)


if __name__ == "__main__":
    sys.exit(main())
