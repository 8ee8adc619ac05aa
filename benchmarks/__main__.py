"""Every side-by-side measurement, each in a process of its own."""

import subprocess
import sys

TOPICS = ("estimation", "reading", "mappings", "units", "startup", "report", "explorer", "released")

for topic in TOPICS:
    subprocess.run([sys.executable, "-m", f"benchmarks.{topic}"], check=True)
