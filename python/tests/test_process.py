import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import varve

ENDLESS = "SELECT max(a.id * b.id % 7) AS n FROM range(9000000) a, range(9000000) b"


def test_ctrl_c_cancels_the_statement_and_leaves_the_lake_whole(lake):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    lake.sql("CREATE TABLE kept AS SELECT 1L AS n")
    for statement in (ENDLESS, f"INSERT OVERWRITE kept {ENDLESS}"):
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            lake.sql(statement)
    assert lake.sql("INSERT INTO kept VALUES (2); SELECT sum(n) FROM kept").fetchall() == [(3,)]


def test_a_dead_child_is_a_clear_error(tmp_path):
    with varve.connect(tmp_path) as lake:
        threading.Timer(0.5, lake._child.process.kill).start()
        for statement in (ENDLESS, "SELECT 1"):
            with pytest.raises(varve.OperationalError, match="process has ended"):
                lake.sql(statement)
    with pytest.raises(varve.InterfaceError, match="closed"):
        lake.sql("SELECT 1")
    with pytest.raises(varve.ProgrammingError, match="memory-limit"):
        varve.connect(tmp_path, memory_limit="lots")


def test_the_child_ends_with_its_parent(tmp_path):
    program = f"""
import os, threading, varve
lake = varve.connect()
print(lake._child.process.pid, lake._child.folder, flush=True)
threading.Timer(1, os.kill, (os.getpid(), 9)).start()
lake.sql({ENDLESS!r})"""
    ran = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    pid, folder = ran.stdout.decode().split()

    def alive():
        try:
            return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
        except (FileNotFoundError, ProcessLookupError):
            return False

    for _ in range(600):
        if alive():
            time.sleep(0.1)
    assert not alive()
    assert not Path(folder).exists()
