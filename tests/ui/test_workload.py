"""Events set the order of the jobs. A timeout only turns a hang into a failure."""

import threading
from concurrent.futures import Future

import anyio
import pytest

from lmassume.ui import workload
from lmassume.ui.workload import heavy, heavy_if, in_lane

HANG = 10


class Job:
    """Runs until it is let go."""

    def __init__(self):
        self.started, self.may_end = threading.Event(), threading.Event()

    def __call__(self):
        self.started.set()
        assert self.may_end.wait(2 * HANG)


class WatchedLock:
    """The real lock, which also tells when a thread has to wait for it."""

    def __init__(self, lock):
        self.lock, self.refused = lock, threading.Event()

    def __enter__(self):
        if not self.lock.acquire(blocking=False):
            self.refused.set()
            assert self.lock.acquire(timeout=HANG), "the turn never came"

    def __exit__(self, *_):
        self.lock.release()


def in_thread(work):
    """A daemon thread, so that a deadlock cannot keep pytest from ending."""
    outcome = Future()

    def run():
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


@pytest.fixture
def turn(monkeypatch):
    monkeypatch.setattr(workload, "_ONE_AT_A_TIME", watched := WatchedLock(workload._ONE_AT_A_TIME))
    return watched


@pytest.fixture
def busy(turn):
    """A heavy job that has the turn."""
    outcome = in_thread(heavy(job := Job()))
    assert job.started.wait(HANG)
    yield job
    job.may_end.set()
    outcome.result(HANG)


@pytest.mark.parametrize("wrap", [heavy, lambda work: heavy_if(True, work)], ids=["heavy", "heavy_if"])
def test_heavy_jobs_run_one_at_a_time(wrap, turn, busy):
    second = in_thread(wrap(busy.may_end.is_set))
    assert turn.refused.wait(HANG)
    busy.may_end.set()
    assert second.result(HANG)


def test_a_heavy_job_may_call_another(turn):
    assert heavy(lambda: heavy(int)("11", base=2))() == 3


def test_an_error_frees_the_turn(turn):
    with pytest.raises(ZeroDivisionError):
        heavy(divmod)(1, 0)
    # From another thread, since this one could enter again even if it still had the turn.
    assert in_thread(heavy(lambda: "ran")).result(HANG) == "ran"


def test_a_light_job_does_not_wait(busy):
    assert in_thread(heavy_if(False, lambda: "ran")).result(HANG) == "ran"


def while_a_lane_is_busy(lane, check):
    async def main():
        async with anyio.create_task_group() as jobs:
            jobs.start_soon(in_lane, lane, slow := Job())
            try:
                assert await anyio.to_thread.run_sync(slow.started.wait, HANG)
                await check(jobs, slow)
            finally:
                slow.may_end.set()

    in_thread(lambda: anyio.run(main)).result(HANG)


def test_a_slow_job_does_not_hold_up_another_lane():
    async def check(jobs, slow):
        assert await in_lane("other", lambda: "ran") == "ran"

    while_a_lane_is_busy("held", check)


def test_a_lane_runs_one_job_at_a_time():
    first_had_ended = []

    async def check(jobs, slow):
        jobs.start_soon(in_lane, "shared", lambda: first_had_ended.append(slow.may_end.is_set()))
        await anyio.wait_all_tasks_blocked()
        assert workload._lane("shared").statistics().tasks_waiting == 1

    while_a_lane_is_busy("shared", check)
    assert first_had_ended == [True]
