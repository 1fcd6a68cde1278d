"""Living in Python: callbacks, signals, threads, forks and lifetimes."""

import gc
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import threading
import weakref

import kdpp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

ENDLESS = {"k": 200, "dimensions": 10, "effort": 10_000}


def test_a_function_is_a_kernel_even_if_it_collects_garbage(matrix):
    def entries(i, j):
        gc.collect(0)
        return matrix[i, j]

    assert_allclose(kdpp.kernel(entries, 12).submatrix(), matrix)
    assert_allclose(
        kdpp.kernel(entries, 12, vectorized=False).submatrix([3, 1]), matrix[np.ix_([3, 1], [3, 1])]
    )
    assert_array_equal(
        *(kdpp.best(data, 4, **n) for data, n in [(entries, {"n": 12}), (matrix, {})])
    )
    with pytest.raises(ValueError, match="vectorized=False"):
        kdpp.kernel(lambda i, j: 1.0, 3)


@pytest.mark.parametrize("threads", [1, 2])
def test_its_error_arrives_as_that_error_and_the_sampler_lives(threads):
    failures = []

    def entries(i, j):
        if failures:
            raise failures[0]
        return np.exp(-np.abs(i - j) / 10)

    kernel = kdpp.kernel(entries, 5000, thread_safe=threads > 1)
    sampler = kdpp.sampler(kernel, 5, seed=1, threads=threads)
    first = sampler.draw()
    sampler.seek(0)
    failures.append(ZeroDivisionError("mine"))
    with pytest.raises(ZeroDivisionError) as caught:
        sampler.draw_many(50)
    assert caught.value is failures.pop()
    assert_array_equal(sampler.draw(), first)


def test_a_function_lives_just_as_long_as_what_needs_it():
    def entries(i, j):
        return np.exp(-np.abs(i - j))

    watcher = weakref.ref(entries)
    with kdpp.kernel(entries, 5000) as kernel:
        sampler = kdpp.sampler(kernel, 3)
    del entries, kernel
    gc.collect()
    assert len(sampler.draw()) == 3
    del sampler
    gc.collect()
    assert watcher() is None


def test_closed_and_pickled_handles_are_errors(tree):
    sampler = kdpp.sampler(tree, 2)
    assert repr(sampler) == "<kdpp.Sampler: k = 2, method tree, error bound 0>"
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(sampler)
    for handle, use in [(tree, lambda: tree.nodes), (sampler, sampler.draw)]:
        use()
        handle.close()
        with pytest.raises(kdpp.InvalidArgument, match="closed"):
            use()


def test_ctrl_c_stops_long_work_and_other_threads_run_meanwhile():
    # The timer's thread can only fire if the call has released the GIL.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt) as caught:
        kdpp.best_design(**ENDLESS)
    signal.signal(signal.SIGINT, previous)
    assert_array_equal(np.sort(caught.value.design.levels[:, 0]), np.arange(200))


def test_progress_is_heard_and_can_cancel():
    heard = []
    with (
        kdpp.progress(lambda *report: heard.append(report) or len(heard) == 2),
        pytest.raises(kdpp.Cancelled),
    ):
        kdpp.best_design(**ENDLESS)
    assert len(heard) == 2
    assert 0 <= heard[0][1] <= heard[1][1] <= heard[1][2]


@pytest.mark.parametrize("interactive", [False, True])
def test_the_bar_shows_only_in_an_interactive_session(capsys, monkeypatch, interactive):
    if interactive:
        monkeypatch.setattr("sys.ps1", ">>> ", raising=False)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 2)
    with pytest.raises(KeyboardInterrupt):
        kdpp.best_design(**ENDLESS)
    signal.signal(signal.SIGALRM, previous)
    shown = capsys.readouterr().err
    assert ("%" in shown and shown.endswith(" \r")) if interactive else not shown


STAR = kdpp.Tree(np.zeros(1001, int))
INHERITED = kdpp.sampler(STAR, 10, threads=2)


def _draws(seed=None):
    sampler = INHERITED if seed is None else kdpp.sampler(STAR, 10, seed=seed, threads=2)
    return sampler.draw_many(50).tolist()


def test_seeds_follow_the_host():
    random.seed(1)
    first, second = _draws(), _draws()
    random.seed(1)
    assert _draws() == first != second
    assert _draws(np.random.default_rng(1)) == _draws(np.random.default_rng(1)) != first


def test_forked_workers_differ_and_work_after_threads():
    seeded = _draws(7)
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        one, other, again = pool.map_async(_draws, [None, None, 7], chunksize=1).get(60)
    assert one != other
    assert again == seeded


def test_a_plugin_needs_no_binding_code(root, tmp_path):
    plugin = tmp_path / "plugin.so"
    source = root / "examples-c" / "tanimoto_plugin.c"
    subprocess.run(
        ["cc", "-shared", "-fPIC", f"-I{root}/include", source, "-o", plugin], check=True
    )
    kdpp.load_plugin(plugin)
    name = kdpp.kernels()[-1]
    assert "Tanimoto" in kdpp.describe(name)[0]
    assert_allclose(kdpp.kernel(name, [[1, 1, 0], [0, 1, 1]]).submatrix(), [[1, 1 / 3], [1 / 3, 1]])
