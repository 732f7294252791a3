"""Signal `pleat run` while its compiler, stuck-cc, waits for a child that holds a pipe open."""

import os
import signal
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[1])
cache = folder / "interrupted"
os.mkfifo(folder / "stuck-cc.pipe")
environment = {**os.environ, "PLEAT_CC": str(folder / "stuck-cc"), "PLEAT_CACHE_DIR": str(cache)}
signal.alarm(120)  # A hang fails the test.
for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_DFL)  # A background job inherits that they are ignored.
    pleat = subprocess.Popen(["pleat", "run", folder / "add.mlir"], env=environment)
    with (folder / "stuck-cc.pipe").open() as pipe:
        assert list(cache.iterdir())
        pleat.send_signal(number)
        assert pipe.read() == ""  # This returns once the child has ended.
    assert pleat.wait() == -number
    assert not list(cache.iterdir())
