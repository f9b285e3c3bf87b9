import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from pymoo.termination.max_gen import MaximumGenerationTermination

from ftmoea.errors import InputError
from ftmoea.search.loop import Search


class Countdown(Search):
    """Five generations after the start. `action` is the third."""

    def __init__(self, action=lambda: None, **options):
        super().__init__(MaximumGenerationTermination(6), **options)
        self.action = action

    def start(self):
        pass

    def step(self):
        return self.action() if self.generations == 3 else None

    def best(self):
        return 7, 5 - self.generations


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


@pytest.fixture(autouse=True)
def usual_ctrl_c():
    """A test run in the background ignores Ctrl-C, and so would the search."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def test_the_callback_hears_of_the_start_and_of_each_generation():
    heard = []
    search = Countdown(callback=heard.append)
    search.solve()
    assert [(p.generation, p.size, p.errors) for p in heard] == [(g, 7, 5 - g) for g in range(6)]
    assert (heard[-1].fraction, search.generations, search.cut_short) == (1, 5, False)


def test_the_start_is_made_however_short_the_time():
    search = Countdown(time_limit=1e-9)
    search.solve()
    assert (search.generations, search.cut_short) == (0, True)


def test_ctrl_c_ends_the_search_after_its_generation():
    search = Countdown(ctrl_c)
    search.solve()
    assert (search.generations, search.cut_short) == (3, True)


def test_a_second_ctrl_c_interrupts():
    with pytest.raises(KeyboardInterrupt):
        Countdown(lambda: (ctrl_c(), ctrl_c())).solve()


def test_a_generation_that_is_given_up_does_not_count():
    search = Countdown(lambda: False)
    search.solve()
    assert (search.generations, search.cut_short) == (2, True)


def test_a_search_runs_outside_the_main_thread():
    search = Countdown()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(search.solve).result()
    assert search.generations == 5


@pytest.mark.parametrize("option", [{"seed": -1}, {"time_limit": 0}, {"time_limit": float("nan")}])
def test_impossible_options_are_refused(option):
    with pytest.raises(InputError, match="must be"):
        Countdown(**option)
