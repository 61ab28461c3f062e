import os
import time
from functools import partial

import pytest

from graphnlp_core.runtime.jobs import Pool, State
from tests.runtime import job_functions as jobs


@pytest.fixture(scope="module")
def pool():
    pool = Pool(1, jobs.warm_up)
    yield pool
    pool.close()


def finished(job):
    job.wait(60)
    assert not job.active
    return job


def started(job):
    deadline = time.monotonic() + 60
    while not job.records and time.monotonic() < deadline:
        time.sleep(0.01)
    return job


def test_a_job_runs_in_another_process_and_its_result_is_reused(pool):
    job = finished(pool.submit(partial(jobs.count, 3)))
    assert job.state is State.DONE
    assert [number for number, _ in job.records] == [0, 1, 2]
    assert job.records[0][1] != os.getpid()
    again = pool.submit(partial(jobs.count, 3))
    assert (again.active, again.records) == (False, job.records)


def test_jobs_queue_and_stop(pool):
    long = started(pool.submit(partial(jobs.count, 10_000, 0.01)))
    dropped, next_in_line = (pool.submit(partial(jobs.count, size)) for size in (4, 5))
    assert next_in_line.state is State.WAITING
    dropped.stop()
    long.stop()
    assert len(finished(next_in_line).records) == 5
    assert (long.state, dropped.state, dropped.records) == (State.STOPPED, State.STOPPED, [])
    assert 0 < len(long.records) < 10_000


def test_a_job_stops_when_its_user_leaves(pool):
    present = [True]
    job = started(pool.submit(partial(jobs.count, 10_000, 0.01), wanted=lambda: present[0]))
    assert job.active
    present[0] = False
    assert finished(job).state is State.STOPPED


@pytest.mark.parametrize(
    ("work", "message"),
    [(jobs.refuse, "The text is empty."), (jobs.break_down, "ZeroDivision"), (jobs.die, "ended")],
)
def test_a_failure_is_reported_and_the_pool_goes_on(pool, work, message):
    job = finished(pool.submit(work))
    assert job.state is State.FAILED
    assert message in job.error
    assert finished(pool.submit(partial(jobs.count, 6 + len(message)))).state is State.DONE
