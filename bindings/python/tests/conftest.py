from pathlib import Path

import kdpp
import numpy as np
import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[3]


@pytest.fixture
def tree():
    return kdpp.parse_tree("(((a:1):1,b:1)x:1,c:1,'d é':2);")


@pytest.fixture
def rows():
    return np.random.default_rng(1).random((12, 3))


@pytest.fixture
def matrix(rows):
    return np.exp(-2 * ((rows[:, None] - rows) ** 2).sum(axis=2))
