"""Runs the teacher's tests with pytest or unittest."""

import importlib
import os
import sys
import traceback
import unittest
from typing import Any, Callable, Dict, Iterator, List, Set

from podium_channel import Say, one_line, open_channel

TAMPERED = "The assertions of unittest have been replaced."


def watch_assertions() -> Callable[[], bool]:
    """Returns what tells whether unittest still checks as it did before the student's code ran."""
    kept = {name: member for name, member in vars(unittest.TestCase).items() if name.startswith(("assert", "fail"))}
    return lambda: all(vars(unittest.TestCase).get(name) is member for name, member in kept.items())


def describe(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(("/tmp/work/", "./"))]
    lines = traceback.format_exception_only(type(error), error) + traceback.format_list(frames[-4:])
    return "".join(lines).replace("/tmp/work/", "")


def cases_of(suite: Any) -> Iterator[unittest.TestCase]:
    for member in suite:
        yield from cases_of(member) if isinstance(member, unittest.TestSuite) else [member]


def run_unittest(say: Say, files: List[str], done: Set[str]) -> None:
    intact = watch_assertions()

    class Result(unittest.TestResult):
        status, why = "", ""

        def startTest(self, test: unittest.TestCase) -> None:
            self.status, self.why = "", ""
            say("start", one_line(test.id()))

        def stopTest(self, test: unittest.TestCase) -> None:
            say("why")
            status, why = (self.status or "fail", self.why) if intact() else ("fail", TAMPERED)
            say(status, one_line(test.id()), why)

        def addSuccess(self, test: unittest.TestCase, err: Any = None) -> None:
            self.status = self.status or "pass"

        def addError(self, test: unittest.TestCase, err: Any) -> None:
            if not isinstance(test, unittest.TestCase):
                print(describe(err[1]))
            elif self.status != "fail":
                self.status, self.why = "fail", describe(err[1])

        def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
            if err and self.status != "fail":
                self.status, self.why = "fail", subtest.id()[len(test.id()) :].strip() + "\n" + describe(err[1])

        def addSkip(self, test: unittest.TestCase, reason: str) -> None:
            self.status = "fail" if self.status == "fail" else "skip"

        addFailure, addExpectedFailure = addError, addSuccess

    cases: List[unittest.TestCase] = []
    for file in files:
        folder, module = os.path.split(os.path.abspath(file)[:-3])
        while os.path.exists(f"{folder}/__init__.py") and folder != os.getcwd():
            folder, package = os.path.split(folder)
            module = f"{package}.{module}"
        sys.path.append(folder)
        try:
            cases += cases_of(unittest.TestLoader().loadTestsFromModule(importlib.import_module(module)))
        except BaseException as error:
            print(describe(error))
    once = {one_line(case.id()): case for case in cases}
    unittest.TestSuite(case for name, case in once.items() if name not in done).run(Result())


def run_pytest(pytest: Any, say: Say, files: List[str], flags: List[str], done: Set[str]) -> None:
    intact = watch_assertions()

    class Plugin:
        status, why, output = "", "", ""

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items: List[Any]) -> None:
            items[:] = [item for item in items if one_line(item.nodeid) not in done]

        def pytest_collectreport(self, report: Any) -> None:
            if report.failed:
                say("note", "", "\n".join(line[1:].strip() for line in report.longreprtext.split("\n") if line.startswith("E ")))

        def pytest_runtest_logstart(self, nodeid: str) -> None:
            self.status, self.why, self.output = "", "", ""
            say("start", one_line(nodeid))

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, item: Any) -> Iterator[None]:
            report = (yield).get_result()
            # Only the teacher's own mark makes a failure expected. The student's code can call pytest.xfail too.
            expected = hasattr(report, "wasxfail") and item.get_closest_marker("xfail")
            if not self.status and (report.when == "call" and report.passed or expected):
                self.status = "pass"
            elif not self.status and report.skipped:
                self.status = "skip"

        def pytest_runtest_logreport(self, report: Any) -> None:
            self.output = report.capstdout + report.capstderr
            if report.failed and self.status != "fail":
                self.status, self.why = "fail", report.longreprtext

        def pytest_runtest_logfinish(self, nodeid: str) -> None:
            say("why", "", self.output)
            status, why = (self.status or "fail", self.why) if intact() else ("fail", TAMPERED)
            say(status, one_line(nodeid), why)

    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    usual = ["-p", "no:cacheprovider", "--rootdir=.", "--tb=short", "--continue-on-collection-errors", "--maxfail=1000000"]
    if pytest.main(usual + flags + files, plugins=[Plugin()]) in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
        sys.exit(1)


def main() -> None:
    say, plan, done = open_channel()
    lists: Dict[str, List[str]] = {name: plan[name] or [] for name in ("tests", "hand_in", "flags")}
    # The framework is imported before a file of the student's could stand in for it.
    pytest = importlib.import_module("pytest") if plan["pytest"] else None
    for file in lists["hand_in"]:
        try:
            with open(file, "rb") as source:
                compile(source.read(), file[2:], "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            say("refused", "", "".join(traceback.format_exception_only(type(error), error)))
            return
    sys.path.insert(0, os.getcwd())
    sys.path += sorted({os.path.abspath(folder) for file in lists["hand_in"] for folder in (os.path.dirname(file), file.split("/")[1])})
    if pytest:
        run_pytest(pytest, say, lists["tests"], lists["flags"], done)
    else:
        run_unittest(say, lists["tests"], done)
    # A thread that the student has left running must not hold up the end.
    os._exit(0)


main()
