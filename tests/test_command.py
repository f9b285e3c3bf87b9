import json
import math
import os
import subprocess
import sys
from argparse import ArgumentParser

import numpy as np
import pytest

from ftmoea.command import print_json, run
from ftmoea.errors import InputError


def run_handler(handler):
    parser = ArgumentParser(prog="tool")
    parser.set_defaults(handler=handler)
    return run(parser, [])


def process(statement, **options):
    code = (
        "import argparse, sys; from ftmoea.command import *; parser = argparse.ArgumentParser();"
        f"parser.set_defaults(handler=lambda _: {statement}); sys.exit(run(parser))"
    )
    return subprocess.run([sys.executable, "-c", code], stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (InputError("no top"), 2, "tool: error: no top\n"),
        (InputError("a\x1b[2J"), 2, "tool: error: a\\u001b[2J\n"),
        (PermissionError(13, "Denied", "t.ft"), 2, "tool: error: t.ft: Denied\n"),
        (KeyboardInterrupt(), 130, "tool: interrupted\n"),
    ],
)
def test_a_failure_is_one_message(capsys, error, code, message):
    def fail(_):
        raise error

    assert run_handler(fail) == code
    assert capsys.readouterr() == ("", message)


def test_json_is_strict(capsys):
    result = {"rrw": (math.inf, np.float32(1.5), math.nan), "n": np.arange(2), "big": 10**5000}
    assert run_handler(lambda _: print_json(result)) == 0
    assert json.loads(capsys.readouterr().out) == {
        "rrw": ["inf", 1.5, None],
        "n": [0, 1],
        "big": 10**5000,
    }


def test_a_closed_pipe_ends_quietly():
    read, write = os.pipe()
    os.close(read)
    done = process("print('x')", stdout=write)
    os.close(write)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_terminal_without_unicode_gets_escapes_and_valid_json():
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = process(r"print('\xe9') or print_json('\xe9')", stdout=subprocess.PIPE, env=env)
    assert done.stdout.split() == [rb"\xe9", rb'"\u00e9"']
