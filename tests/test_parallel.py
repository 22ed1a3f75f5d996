import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice
from multiprocessing import get_context

import pytest
from helpers import (
    CLASHING,
    PROGRAM,
    PUZZLES,
    SOLUTION,
    UNIQUE,
    UNSOLVABLE,
    cli,
    records,
    untimed,
)

import sudoku_cp

MIXED = [UNIQUE, UNSOLVABLE, "nonsense", SOLUTION, CLASHING] * 30


def outline(results):
    return [(result.status, result.puzzle, result.solution) for result in results]


def test_jobs_keep_the_order(general_engine):
    assert outline(sudoku_cp.solve_many(MIXED, engine=general_engine, jobs=2)) == outline(
        sudoku_cp.solve_many(MIXED)
    )


@pytest.mark.parametrize(
    "make", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, get_context("spawn"))]
)
def test_the_callers_executor(make):
    with make(2) as executor:
        assert outline(sudoku_cp.solve_many(MIXED, engine="sat", executor=executor)) == outline(
            sudoku_cp.solve_many(MIXED)
        )


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_input_is_read_only_as_needed(jobs):
    numbers = count()
    results = sudoku_cp.solve_many((UNIQUE for _ in numbers), engine="sat", jobs=jobs)
    assert len(list(islice(results, 10))) == 10
    results.close()
    assert next(numbers) < 5000


def test_a_dead_worker_is_reported_with_its_puzzles(faulty_sat):
    faulty_sat("Moody")
    done = cli(
        "solve",
        "-e",
        "sat",
        "-j",
        2,
        "-f",
        "jsonl",
        stdin="\n".join([UNIQUE, UNSOLVABLE, *[UNIQUE] * 40]),
    )
    found = records(done.stdout)
    assert (done.returncode, [record["line"] for record in found]) == (4, list(range(1, 43)))
    assert (found[1]["status"], found[1]["puzzle"], found[-1]["status"]) == (
        "error",
        UNSOLVABLE,
        "unique",
    )
    assert "died" in found[1]["reason"]


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import sudoku_cp\nprint(*(r.status for r in sudoku_cp.solve_many([{UNIQUE!r}] * 2, "
        "engine='sat', jobs=2)))"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "unique unique\n"


@pytest.fixture
def cluster():
    """A scheduler and two worker processes, on the loopback interface only."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as local:
        address = local.scheduler_address
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--host",
            "127.0.0.1",
        ]
        workers = [
            subprocess.Popen(
                [*command, "--nthreads", "1", "--no-nanny", "--no-dashboard"],
                stderr=subprocess.DEVNULL,
            )
            for _ in range(2)
        ]
        try:
            with distributed.Client(local) as client:
                client.wait_for_workers(2, timeout=90)
            yield address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_gives_the_local_output_though_a_worker_is_killed(cluster, tmp_path):
    address, workers = cluster
    source = tmp_path / "set.txt"
    source.write_text("\n".join(MIXED * 8))
    arguments = ["solve", str(source), "-e", "backtrack", "-f", "jsonl"]
    with subprocess.Popen(
        [*PROGRAM, *arguments, "--scheduler", address],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        early = "".join(islice(process.stdout, 50))
        workers[0].kill()
        output = early + process.stdout.read()
    assert untimed(output) == untimed(cli(*arguments).stdout)

    done = cli(
        "compare", PUZZLES / "easy.txt", "-e", "sat", "-e", "backtrack", "--scheduler", address
    )
    assert (done.returncode, "All engines agreed on all 10" in done.stdout) == (0, True)
