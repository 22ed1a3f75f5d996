"""What the tests of blocks and of datasets share."""

import re


def comparable(output):
    """Less what may differ from run to run: the time, and which two solutions are shown."""
    untimed = re.sub(r'"seconds": [^,]*|(?<=native,)[^,\n]*|(?<=propagate,)[^,\n]*', "", output)
    return [
        re.sub("[1-9]{16,}", "", line) if "multiple" in line else line
        for line in untimed.splitlines()
    ]
