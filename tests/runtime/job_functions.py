"""Jobs for test_jobs.py, in a module that a spawned worker can import quickly."""

import os
import time

from graphnlp_core.errors import InputError


def warm_up():
    pass


def count(limit, pause=0.0):
    for number in range(limit):
        time.sleep(pause)
        yield number, os.getpid()


def refuse():
    yield 0
    raise InputError("The text is empty.")


def break_down():
    yield 1 / 0


def die():
    yield os._exit(1)
