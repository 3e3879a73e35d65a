"""The lines by which a driver tells the judge of each test. stream.go defines them."""

import json
import os
import sys
from typing import Any, Callable, Dict, Set, Tuple

Say = Callable[..., None]


def open_channel() -> Tuple[Say, Dict[str, Any], Set[str]]:
    """Returns what writes a line, the judge's plan, and the tests that are done."""
    secret, out, write = os.read(0, 100).strip(), os.dup(1), os.write

    def say(word: str, name: str = "", text: str = "") -> None:
        write(out, text[-8000:].encode("utf-8", "replace") + b"\n" + secret + f" {word} {name}\n".encode("utf-8", "replace"))

    kit = sys.path.pop(0)
    with open(f"{kit}/plan.json") as plan, open(f"{kit}/done") as done:
        return say, json.load(plan), set(done.read().split("\n"))


def one_line(name: str) -> str:
    return " ".join(name.split())[:1000]
