"""Compares the rows of each of the student's queries with those of the teacher's, on each database."""

import os
import re
import sqlite3
from collections import Counter
from typing import Any, Iterator, List, Optional, Tuple

from podium_channel import one_line, open_channel

Row = Tuple[Any, ...]


def text_of(file: str) -> str:
    with open(file, encoding="utf-8-sig", errors="replace") as source:
        return source.read()


def load(files: List[str]) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    for file in files:
        if file.endswith(".sql"):
            database.executescript(text_of(file))
        else:
            sqlite3.connect(file).backup(database)
    return database


def statements(text: str) -> Iterator[str]:
    pending = ""
    for piece in text.split(";"):
        pending += piece + ";"
        if sqlite3.complete_statement(pending):
            yield pending
            pending = ""
    yield pending[:-1]


def rows_of(original: sqlite3.Connection, query: str, most: Optional[int]) -> List[Row]:
    """Returns the rows of the last statement that has any columns. Each query gets a copy of its own."""
    database, rows = sqlite3.connect(":memory:"), []
    original.backup(database)
    database.set_authorizer(lambda action, *_: sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK)
    for statement in statements(query):
        cursor = database.execute(statement)
        if cursor.description:
            rows = cursor.fetchall() if most is None else cursor.fetchmany(most)
    database.close()
    return [tuple(float(f"{value:.9g}") if isinstance(value, float) and value % 1 else value for value in row) for row in rows]


def is_ordered(query: str) -> bool:
    """Only an ORDER BY outside all brackets, comments and strings orders the result."""
    bare = re.sub(r"'[^']*'|\"[^\"]*\"|--[^\n]*|/\*.*?\*/", " ", query, flags=re.S)
    while re.search(r"\([^()]*\)", bare):
        bare = re.sub(r"\([^()]*\)", " ", bare)
    return bool(re.search(r"\border\s+by\b", bare, re.I))


def difference(database: sqlite3.Connection, model: str, own: Optional[str]) -> str:
    """Never quotes the model's rows."""
    if own is None:
        return "The file was not handed in."
    try:
        wanted = rows_of(database, text_of(model), None)
    except sqlite3.Error as error:
        return f"The teacher's query failed: {error}"
    try:
        got = rows_of(database, text_of(own), len(wanted) + 1)
    except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
        return f"The query failed: {error}"
    if got and wanted and len(got[0]) != len(wanted[0]):
        return f"The query gives {len(got[0])} columns, and should give {len(wanted[0])}."
    if len(got) != len(wanted):
        return "The query gives too many rows." if len(got) > len(wanted) else "The query gives too few rows."
    if Counter(got) != Counter(wanted):
        return "The query gives other rows than it should."
    return "The rows are right, but not their order." if got != wanted and is_ordered(text_of(model)) else ""


def main() -> None:
    say, plan, done = open_channel()
    files = plan["databases"] or []
    # Scripts make one database together, the schema first. Beside ready-made ones they are only their source.
    scripts = sorted(files, key=lambda file: file.endswith(".sql") and not re.search(r"create\s+table", text_of(file), re.I))
    sources = [[file] for file in files if not file.endswith(".sql")] or [scripts]
    handed_in = {os.path.basename(file): file for file in plan["hand_in"] or []}
    for source in sources:
        database = load(source)
        for model in plan["models"] or []:
            name = one_line(os.path.basename(model) + (f" on {source[0][2:]}" if len(sources) > 1 else ""))
            if name not in done:
                say("start", name)
                why = difference(database, model, handed_in.get(os.path.basename(model)))
                say("fail" if why else "pass", name, why)


main()
