"""The rule by which the benchmark says that a summary agrees with the stock script."""

import random

from benchmarks.lmbench_summary import CELLS, agreement, judge


def pairs(chance, shifted=None):
    def side(seconds, shift):
        cells = {name: chance.lognormvariate(3, 0.05) * (shift if name == shifted else 1) for name in CELLS}
        return {"seconds": seconds, "cells": cells}

    return [{"stock": side(200, 1), "summary": side(40, 1.4)} for _ in range(5)]


def test_like_against_like_is_rarely_flagged():
    chance = random.Random(1)
    assert sum(not judge(pairs(chance)) for _ in range(60)) <= 6


def test_one_shifted_cell_is_named(capsys):
    assert not judge(pairs(random.Random(2), "fork"))
    assert "cells that differ: fork;" in capsys.readouterr().out


def test_the_last_printed_digit_is_no_disagreement():
    assert agreement([0.14] * 5, [0.15] * 5, 65).holds and not agreement([0.14] * 5, [0.2] * 5, 65).holds
