import errno
import os
import subprocess
import time
from unittest import mock

import numpy as np
import pytest

from tests.support import COMMAND, SMALL, read_csv, write_csv
from wsmd_metric.jobs import chunks, job

QUICK = ["--model", SMALL, "--embedding-layer", "1", "--layers", "0"]


def many_pairs(path, count):
    rows = (
        [f"The dog chased {row} cats.", f"Some {row % 7} cats chased a dog."]
        for row in range(count)
    )
    return write_csv(path, [["prediction", "reference"], *rows])


def finished_rows(output):
    ledger = output.with_name(output.name + ".partial") / "scores.bin"
    return int((~np.isnan(np.fromfile(ledger, "<f8"))).sum()) // 7 if ledger.exists() else 0


def interrupt(wsmd, *arguments):
    """Stop a run after its first chunk."""
    calls = iter([chunks.score_chunk, mock.Mock(side_effect=KeyboardInterrupt)])
    with mock.patch.object(chunks, "score_chunk", lambda *given: next(calls)(*given)):
        assert wsmd(*arguments).code != 0


@pytest.mark.full
def test_killed_and_resumed_writes_what_an_unbroken_run_does(wsmd, tmp_path):
    pairs, output = many_pairs(tmp_path / "pairs.csv", 1600), tmp_path / "scores.csv"
    options = [*QUICK, "--weights", "idf"]
    output.write_text("an earlier result")
    with subprocess.Popen([*COMMAND, "score", pairs, "-o", output, *options]) as run:
        while not finished_rows(output) and run.poll() is None:
            time.sleep(0.01)
        run.kill()
    assert 0 < finished_rows(output) < 1600 and output.read_text() == "an earlier result"
    assert "Resuming" in wsmd("score", pairs, "-o", output, *options).err
    wsmd("score", pairs, "-o", tmp_path / "unbroken.csv", *options)
    assert output.read_bytes() == (tmp_path / "unbroken.csv").read_bytes()
    assert not list(tmp_path.glob("*.partial"))


def test_refuses_to_resume_another_job(wsmd, tmp_path):
    pairs, output = many_pairs(tmp_path / "pairs.csv", 600), tmp_path / "scores.csv"
    command = ["score", pairs, "-o", output, *QUICK]
    interrupt(wsmd, *command)
    assert "the signature changed" in wsmd(*command, "--structure-weight", 0.1).err
    swapped = ["--prediction-column", "reference", "--reference-column", "prediction"]
    assert "the way the input is read changed" in wsmd(*command, *swapped).err
    pairs.write_bytes(pairs.read_bytes().replace(b"dog", b"fox", 1))
    assert "the input changed" in wsmd(*command).err
    assert finished_rows(output) == 512 and not output.exists()
    assert wsmd(*command, "--restart").code == 0 and len(read_csv(output)) == 600


def test_damaged_rows_are_scored_again(wsmd, tmp_path):
    pairs, output = many_pairs(tmp_path / "pairs.csv", 600), tmp_path / "scores.csv"
    interrupt(wsmd, "score", pairs, "-o", output, *QUICK)
    with (tmp_path / "scores.csv.partial/scores.bin").open("rb+") as ledger:
        ledger.seek(4096)
        ledger.write(bytes(4096))
    assert "Resuming: 438 of 600" in wsmd("score", pairs, "-o", output, *QUICK).err
    wsmd("score", pairs, "-o", tmp_path / "unbroken.csv", *QUICK)
    assert output.read_bytes() == (tmp_path / "unbroken.csv").read_bytes()
    added = "distance similarity note signature precision recall"
    assert list(read_csv(output)[0])[2:] == [f"wsmd_{name}" for name in added.split()]


def test_a_full_disk_loses_nothing(wsmd, tmp_path):
    pairs, output = many_pairs(tmp_path / "pairs.csv", 20), tmp_path / "scores.csv"
    output.write_text("an earlier result")

    def fill_the_disk(file, *_):
        file.write(b"half a row")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with mock.patch.object(job, "write_rows", fill_the_disk):
        assert "the disk is full" in wsmd("score", pairs, "-o", output, *QUICK).err
    assert output.read_text() == "an earlier result" and finished_rows(output) == 20
    assert "20 of 20 rows are scored" in wsmd("score", pairs, "-o", output, *QUICK).err


def test_an_unwritable_path_fails_before_the_model_loads(wsmd, tmp_path):
    pairs = many_pairs(tmp_path / "pairs.csv", 3)
    (tmp_path / "folder.csv").mkdir()
    for output in (tmp_path / "absent" / "a.csv", pairs / "a.csv", tmp_path / "folder.csv"):
        assert (
            f"Cannot write {output}" in wsmd("score", pairs, "-o", output, "--model", tmp_path).err
        )


def test_two_runs_cannot_share_an_output(wsmd, tmp_path):
    pairs, output = many_pairs(tmp_path / "pairs.csv", 3), tmp_path / "scores.csv"
    with job.work_folder(output, restart=False):
        assert "Another run is writing" in wsmd("score", pairs, "-o", output, *QUICK).err
