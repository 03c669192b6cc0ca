"""scripts/cluster.py on real Dask clusters on this machine. MINITB names the command to run."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

ROOT = Path(__file__).resolve().parent.parent
MINITB = os.environ.get("MINITB", str(ROOT / "target/release/minitb"))
SELECTION = ["--board", "3x4", "--men", "6", "--threads", "1", "--memory", "1GiB"]


def driver(folder, *args, minitb=MINITB):
    command = [
        sys.executable,
        ROOT / "scripts/cluster.py",
        "--minitb",
        minitb,
        "--dir",
        folder,
        *args,
    ]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def files(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def local_run(folder, selection):
    subprocess.run(
        [MINITB, "generate", "--dir", folder, *selection],
        check=True,
        capture_output=True,
    )
    return files(folder)


@pytest.fixture(scope="module")
def workers_state(tmp_path_factory):
    return tmp_path_factory.mktemp("workers-state")


@pytest.fixture(scope="module")
def cluster(workers_state):
    options = {
        "threads_per_worker": 1,
        "resources": {"memory": 2**30},
        "dashboard_address": None,
        "env": {"MINITB_STATE": str(workers_state)},
    }
    with LocalCluster(n_workers=2, **options) as cluster:
        yield cluster


def test_a_job_that_no_worker_has_room_for_is_refused(cluster, tmp_path):
    for args, cause in [
        (["--memory", "2GiB"], "no worker offers"),
        (["KQRBNvKQRBN"], "a job needs"),
    ]:
        run = driver(tmp_path, "--scheduler", cluster.scheduler_address, *args)
        assert cause in run.communicate(timeout=120)[1]
        assert run.returncode == 1
    assert not files(tmp_path)


def spy(folder):
    """A stand-in for the command, and the file in which it notes its arguments."""
    program, calls = folder / "minitb", folder / "calls"
    program.write_text(f'#!/bin/sh\necho "$@" >> "{calls}"\nexec "{MINITB}" "$@"\n')
    program.chmod(0o755)
    return program, calls


def test_a_killed_worker_changes_no_file_and_loses_no_finished_job(cluster, tmp_path):
    program, calls = spy(tmp_path)
    with Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
    run = driver(
        tmp_path / "cluster",
        "--scheduler",
        cluster.scheduler_address,
        *SELECTION,
        minitb=program,
    )
    assert any(line.startswith("18 of ") for line in run.stderr)
    os.kill(victim, signal.SIGKILL)
    assert run.poll() is None
    output, errors = run.communicate(timeout=300)
    assert run.returncode == 0, errors
    assert "25,117,392" in output
    assert files(tmp_path / "cluster") == local_run(tmp_path / "local", SELECTION)
    # At most the job in flight, and one that had just ended.
    commands = calls.read_text().splitlines()
    assert len(commands) - len(set(commands)) <= 2


def test_one_command_starts_a_local_cluster(tmp_path):
    run = driver(tmp_path / "cluster", "--men", "3")
    assert "3 of 3 jobs done" in run.communicate(timeout=300)[1]
    assert run.returncode == 0
    assert files(tmp_path / "cluster") == local_run(tmp_path / "local", ["--men", "3"])


def test_the_proofs_of_workers_with_another_state_count_here_alone(
    cluster, workers_state, state, tmp_path, monkeypatch
):
    def output(*args):
        return subprocess.check_output([MINITB, *args, "--dir", folder], text=True)

    (program, calls), folder = spy(tmp_path), tmp_path / "tables"
    # The script's closing run would prove the tables itself, so here it does nothing.
    skip = 'case "$*" in generate*--job*) ;; generate*) exit ;; esac\nexec'
    program.write_text(program.read_text().replace("exec", skip))
    address = ["--scheduler", cluster.scheduler_address]
    run = driver(folder, *address, "--men=3", "--verify", "--shrink", minitb=program)
    errors = run.communicate(timeout=300)[1]
    assert run.returncode == 0, errors
    assert "--shrink=full" in calls.read_text()
    assert output("manifest").count("\tyes") == 11
    assert "in earlier runs" in output("verify", "--resume")

    key = (state / "key").read_bytes()
    assert not any(key in data for data in files(tmp_path).values())
    assert not files(workers_state)
    monkeypatch.setenv("MINITB_STATE", str(workers_state))
    assert output("manifest").count("\tno") == 11


def test_a_failure_that_a_job_sees_is_known_here(cluster, state, tmp_path):
    program, calls = spy(tmp_path)
    fail = """case "$*" in *--verify*--job*|*--job*--verify*)
        cd "$MINITB_STATE"; mkdir -p failed; touch failed/seen; echo a wrong value >&2; exit 1
    esac
    exec"""
    program.write_text(program.read_text().replace("exec", fail))
    flags = ["--scheduler", cluster.scheduler_address, "--men=2", "--verify"]
    run = driver(tmp_path / "tables", *flags, "--retries=2", minitb=program)
    assert "error: a wrong value" in run.communicate(timeout=300)[1]
    assert run.returncode == 1 and (state / "failed/seen").exists()
    assert calls.read_text().count("--job=KvK --verify") == 3


def test_shrinking_runs_as_jobs(cluster, tmp_path):
    program, calls = spy(tmp_path)
    selection = ["--board", "3x3", "--men", "4", "--shrink", "--order", "middle"]
    address = ["--scheduler", cluster.scheduler_address]
    run = driver(tmp_path / "cluster", *address, *selection, minitb=program)
    errors = run.communicate(timeout=300)[1]
    assert run.returncode == 0, errors
    assert calls.read_text().count("--shrink=full") == 9
    assert files(tmp_path / "cluster") == local_run(tmp_path / "local", selection)


def test_workers_may_have_more_memory_than_the_head(tmp_path):
    options = {"resources": {"memory": 2**50}, "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as large:
        run = driver(tmp_path, "--scheduler", large.scheduler_address, "--men", "3")
        errors = run.communicate(timeout=300)[1]
    assert run.returncode == 0, errors


@pytest.fixture
def stalled_run(tmp_path):
    """A scheduler, a worker with room and one without, and a driver whose first job is under way."""
    processes, address = [], tmp_path / "scheduler.json"

    def dask(*args):
        common = ["--scheduler-file", address, "--host", "127.0.0.1", "--no-dashboard"]
        command = [sys.executable, "-m", "dask", *args, *common]
        processes.append(subprocess.Popen(command, start_new_session=True))
        return processes[-1]

    def worker(memory):
        return dask(
            "worker", "--no-nanny", "--nthreads=1", f"--resources=memory={memory}"
        )

    try:
        scheduler = dask("scheduler", "--port=0", "--dashboard-address=127.0.0.1:0")
        large, _ = worker(2**30), worker(1000)
        with Client(scheduler_file=address, timeout=120) as client:
            client.wait_for_workers(2)
            flags = ["--scheduler", client.scheduler.address, "--memory=1GiB"]
        program, calls = spy(tmp_path)
        stall = f'case "$*" in *--job*) [ -e "{calls}.go" ] || sleep 300 ;; esac\nexec'
        program.write_text(program.read_text().replace("exec", stall))

        def start(wait):
            run = driver(
                tmp_path / "tables", *flags, "--men=2", f"--wait={wait}", minitb=program
            )
            while not (calls.exists() and "--job" in calls.read_text()):
                assert run.poll() is None, run.communicate()
                time.sleep(0.1)
            Path(f"{calls}.go").touch()
            return run

        yield start, {"scheduler": scheduler, "worker": large}, worker
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.mark.parametrize(
    ("victim", "how", "words"),
    [
        ("worker", signal.SIGKILL, "error: no worker is left with room"),
        ("scheduler", signal.SIGKILL, "error: lost the scheduler"),
        ("scheduler", signal.SIGSTOP, "error: lost the scheduler"),
    ],
)
def test_a_cluster_that_cannot_go_on_ends_with_a_message(
    stalled_run, victim, how, words
):
    start, processes, _ = stalled_run
    run = start(wait=5)
    os.killpg(processes[victim].pid, how)
    errors = run.communicate(timeout=120)[1]
    assert run.returncode == 1 and words in errors and "run this again" in errors, (
        errors
    )
    assert "Traceback" not in errors


def test_a_worker_that_joins_in_time_takes_over(stalled_run):
    start, processes, worker = stalled_run
    run = start(wait=120)
    os.killpg(processes["worker"].pid, signal.SIGKILL)
    assert any("waiting 120 s for one to join" in line for line in run.stderr)
    worker(2**30)
    errors = run.communicate(timeout=120)[1]
    assert run.returncode == 0, errors


def test_a_goal_is_proved_in_rounds_and_a_failure_ends_them(cluster, tmp_path):
    def prove(fen):
        script = [sys.executable, ROOT / "scripts/solve_cluster.py", fen]
        times = ["--alone=20ms", "--round=2s", "--threads=1", "--goal=white-holds"]
        places = [f"--{name}={tmp_path / name}" for name in ("dir", "state", "proof")]
        where = ["--minitb", MINITB, "--scheduler", cluster.scheduler_address]
        command = [*script, *times, *places, *where]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    run = prove("1kr1/pp2/4/2PP/1RK1 w")
    assert run.returncode == 0 and run.stdout.startswith("Unfinished: White's defence")
    check = [MINITB, "verify", "--dir", tmp_path, "--proof", tmp_path / "proof"]
    assert "does not lose" in subprocess.check_output(check, text=True)
    assert "disproved" in prove("k2r/4/4/1K2 w").stderr
