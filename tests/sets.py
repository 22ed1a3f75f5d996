"""What the tests of blocks and of datasets share."""

import re

import numpy as np


def comparable(output):
    """Less what may differ from run to run: the time, and which two solutions are shown."""
    untimed = re.sub(r'"seconds": [^,]*|(?<=native,)[^,\n]*|(?<=propagate,)[^,\n]*', "", output)
    return [
        re.sub("[1-9]{16,}", "", line) if "multiple" in line else line
        for line in untimed.splitlines()
    ]


def digits(text):
    return [int(cell) for cell in text.replace(".", "0")]


def grids(*texts):
    return np.array([digits(text) for text in texts], np.uint8)


def one_hot(array, classes=9):
    """With 10 classes the first is the blank; with 9, a blank has none."""
    return array[..., None] == np.arange(10 - classes, 10)


def spoilt(chance, text, most):
    """A grid with up to so many cells changed."""
    cells = list(text)
    for at in chance.sample(range(len(cells)), chance.randint(0, most)):
        cells[at] = chance.choice("123456789"[: int(len(cells) ** 0.5)] + ".")
    return "".join(cells)
