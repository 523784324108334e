"""The process that holds the lake. `ServeVerb` in varve-cli is the other end."""

import contextlib
import itertools
import json
import logging
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from varve import _java
from varve._errors import InterfaceError, OperationalError, Problem, failure
from varve._result import Result

LOG = logging.getLogger("varve")
PATIENCE_SECONDS = 10

Message = dict[str, Any]
Inboxes = dict[int, "queue.SimpleQueue[Message | None]"]


class Child:
    """Safe to share between threads, whose requests run side by side."""

    def __init__(self, options: Sequence[str]) -> None:
        java = _java.command()
        self.folder = Path(tempfile.mkdtemp(prefix="varve-python-"))
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._owner = os.getpid()
        self._ids = itertools.count()
        self._inboxes: Inboxes = {}
        self._writing = threading.Lock()
        # In a session of its own, so that Ctrl-C at a terminal reaches only Python.
        self.process = subprocess.Popen(
            [*java, "serve", *options, str(self.folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=_java.environment(),
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self._requests = self.process.stdin
        self.close = weakref.finalize(self, _stop, self.process, self.folder, self._owner)
        if not self.process.stdout.readline():
            code, said = self.process.wait(), self._said()
            self.close()
            fact, _, step = said.removeprefix("error: ").partition("\n  next: ")
            raise failure(code if code in (2, 3) else 3, [Problem(fact, step or "check Java")])
        self._ended = threading.Event()
        replies = (self.process.stdout, self._inboxes, self._ended)
        threading.Thread(target=_deliver, args=replies, daemon=True).start()

    def ask(self, request: Message) -> list[Result]:
        if os.getpid() != self._owner:
            raise InterfaceError("a connection does not survive a fork; connect in this process")
        if not self.close.alive:
            raise InterfaceError("the connection is closed")
        number = next(self._ids)
        self._inboxes[number] = queue.SimpleQueue()
        try:
            reply = self._exchange(number, request)
            if reply["exit"]:
                raise failure(reply["exit"], [Problem(*each) for each in reply["problems"]])
            return [Result(each) for each in reply["results"]]
        finally:
            del self._inboxes[number]
            for file in self.folder.glob(f"*{number}-*"):
                if file.name.removeprefix("tmp_").startswith(f"{number}-"):
                    file.unlink(missing_ok=True)

    def cancel(self) -> None:
        for number in list(self._inboxes):
            self._send({"id": number, "cancel": True})

    def _exchange(self, number: int, request: Message) -> Message:
        self._send({"id": number, **request})
        try:
            return self._await(number)
        except KeyboardInterrupt:
            self._send({"id": number, "cancel": True})
            with contextlib.suppress(OperationalError):
                self._await(number)
            raise

    def _send(self, message: Message) -> None:
        line = json.dumps(message).encode() + b"\n"
        # If the child is gone, the end of its replies says so.
        with self._writing, contextlib.suppress(BrokenPipeError, ValueError):
            self._requests.write(line)
            self._requests.flush()

    def _await(self, number: int) -> Message:
        inbox = self._inboxes[number]
        with contextlib.closing(_Bars()) as bars:
            while not (self._ended.is_set() and inbox.empty()) and (message := inbox.get()):
                if "exit" in message:
                    return message
                if "progress" in message:
                    bars.update(message["progress"], message["done"], message["total"])
                elif "note" in message:
                    LOG.info("%s", message["note"])
                else:
                    LOG.warning("%s", message["warning"])
        fact = f"Varve's process has ended with code {self.process.wait()}. {self._said()}".strip()
        step = "connect again; a statement that was running took effect wholly or not at all"
        raise failure(3, [Problem(fact, step)])

    def _said(self) -> str:
        size = os.fstat(self._errors.fileno()).st_size
        last = os.pread(self._errors.fileno(), 2000, max(0, size - 2000))
        return last.decode(errors="replace").strip()


class _Bars:
    """Progress bars, in a notebook or at a terminal, for work that takes over two seconds."""

    def __init__(self) -> None:
        self._bars: dict[str, Any] = {}

    def update(self, name: str, done: int, total: int) -> None:
        if "ipykernel" in sys.modules or os.isatty(2):
            from tqdm.auto import tqdm

            if name not in self._bars:
                self._bars[name] = tqdm(desc=name, delay=2, leave=False)
            bar = self._bars[name]
            bar.total = total
            bar.update(done - bar.n)

    def close(self) -> None:
        for bar in self._bars.values():
            bar.close()


def _deliver(replies: IO[bytes], inboxes: Inboxes, ended: threading.Event) -> None:
    try:
        with replies:
            for line in replies:
                if line.startswith(b"{") and line.endswith(b"\n"):
                    message = json.loads(line)
                    if inbox := inboxes.get(message["id"]):
                        inbox.put(message)
    finally:
        ended.set()
        for inbox in list(inboxes.values()):
            inbox.put(None)


def _stop(process: "subprocess.Popen[bytes]", folder: Path, owner: int) -> None:
    if os.getpid() == owner and process.stdin:
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(b'{"stop":true}\n')
        with contextlib.suppress(BrokenPipeError):
            process.stdin.close()
        try:
            process.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        shutil.rmtree(folder, ignore_errors=True)
