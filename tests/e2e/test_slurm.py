"""deploy/slurm/cairn.sbatch, on a real slurmctld and two real slurmd."""

import fcntl
import json
import os
import re
import subprocess
import sys
import time

import pytest

from fault_hosts import ISOLATE
from harness import PATIENCE, PROGRAM, ROOT, wait_until

pytestmark = pytest.mark.cluster

TABLE = ["build", "kalah", "--stones", 16, "--band-rows", 256]
ENDED = {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL"}


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.env = dict(os.environ, SLURM_CONF=f"{folder}/slurm.conf", CAIRN=str(PROGRAM),
                        CAIRN_SCRATCH=f"{folder}/scratch", CAIRN_SAVE_SECONDS="1")
        with open(folder / "site.log", "w") as log:
            self.process = subprocess.Popen(
                [*ISOLATE, sys.executable, "-B", ROOT / "tests/e2e/slurm_site.py", folder],
                env=self.env, stdin=subprocess.PIPE, stdout=log, stderr=log)

    def run(self, *words, **variables):
        spaces = f"/proc/{self.process.pid}/ns"
        enter = ["nsenter", f"--net={spaces}/net", f"--mount={spaces}/mnt",
                 f"--pid={spaces}/pid_for_children"]
        done = subprocess.run([*enter, *map(str, words)], env={**self.env, **variables}, text=True,
                              capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0, (words, done.stderr)
        return done.stdout.strip()

    def wait(self, condition):
        return wait_until(lambda: condition() or time.sleep(0.3), timeout=3 * PATIENCE)

    def throttle(self):
        """Results from the second node then crawl, so that a small task stays unfinished."""
        self.run("tc", "qdisc", "replace", "dev", "host1", "root", "tbf", "rate", "1mbit", "burst",
                 "16k", "latency", "500ms")

    def unthrottle(self):
        self.run("tc", "qdisc", "replace", "dev", "host1", "root", "noqueue")

    def leftovers(self):
        return [*self.folder.glob("host?/*")]


class Job:
    def __init__(self, site, db, words, options=("--nodes=2",), **variables):
        self.site, self.db = site, db
        self.id = site.run("sbatch", "--parsable", f"--chdir={db.parent}", "--output=%j.out",
                           "--error=%j.log", *options, ROOT / "deploy/slurm/cairn.sbatch", db,
                           *words, "--json", **variables)

    def field(self, name):
        return re.search(rf"\b{name}=(\S+)", self.site.run("scontrol", "show", "job", self.id))[1]

    def log(self):
        path = self.db.parent / f"{self.id}.log"
        return path.read_text() if path.exists() else ""

    def wait(self):
        self.site.wait(lambda: self.field("JobState") in ENDED)
        return self.field("JobState")

    def answer(self):
        assert self.wait() == "COMPLETED", self.log()
        return json.loads((self.db.parent / f"{self.id}.out").read_text().splitlines()[-1])

    def saved(self):
        tables = json.loads(self.site.run(PROGRAM, "info", "--json", "--db", self.db))["tables"]
        return tables[0] if tables else {}

    def wait_for_a_partial_copy(self):
        self.site.wait(lambda: (self.saved().get("stones") or 0) >= 4)
        assert not self.saved()["complete"]


@pytest.fixture(scope="module")
def running_site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("slurm"))
    with site.process:
        wait_until((site.folder / "started").exists)
        site.wait(lambda: site.run("sinfo", "--noheader", "--format=%D %T") == "2 idle")
        yield site


@pytest.fixture
def site(running_site):
    running_site.unthrottle()
    return running_site


def assert_resumed_and_finished(job, cairn):
    answer, clean = job.answer(), cairn.json(*TABLE)
    assert answer["digest"] == job.saved()["digest"] == clean["digest"]
    assert 0 < answer["jobs"] < clean["jobs"]
    assert "resuming from" in job.log()
    assert job.site.leftovers() == []


def test_a_table_is_built_on_two_nodes_and_saved(site, cairn, tmp_path):
    job = Job(site, tmp_path / "shared db", TABLE, CAIRN_SAVE_SECONDS="1800")
    assert job.answer()["digest"] == job.saved()["digest"] == cairn.json(*TABLE)["digest"]
    assert "reading the database in" in job.log() and "fetching blocks into" in job.log()
    assert site.leftovers() == [] and not list(tmp_path.glob("*.keys"))


@pytest.mark.parametrize("words, field", [
    (["count", "peg", "--board", "triangle"], "solutions"),
    (["solve", "kalah", "--seeds", 3, "--stones", 14], "value"),
])
def test_the_other_kinds_of_task(site, cairn, tmp_path, words, field):
    assert Job(site, tmp_path / "shared", words).answer()[field] == cairn.json(*words)[field]


def test_a_requeued_job_resumes_from_its_copy(site, cairn, tmp_path):
    site.throttle()
    job = Job(site, tmp_path / "shared", TABLE)
    job.wait_for_a_partial_copy()
    site.run("scontrol", "requeue", job.id)
    site.wait(lambda: job.field("JobState") == "PENDING")
    site.unthrottle()
    assert_resumed_and_finished(job, cairn)
    assert job.field("Restarts") == "1"


def test_a_job_saves_and_requeues_itself_before_its_time_limit(site, cairn, tmp_path):
    site.throttle()
    options = ["--nodes=2", "--time=2", "--signal=B:USR1@80"]
    job = Job(site, tmp_path / "shared", TABLE, options, CAIRN_SAVE_SECONDS="1800")
    site.wait(lambda: job.field("Restarts") == "1")
    site.unthrottle()
    assert "the time limit is near" in job.log()
    assert_resumed_and_finished(job, cairn)


def test_a_cancelled_job_saves_and_another_resumes(site, cairn, tmp_path):
    site.throttle()
    job = Job(site, tmp_path / "shared", TABLE, CAIRN_SAVE_SECONDS="1800")
    site.wait(lambda: "positions/s" in job.log())
    site.run("scancel", job.id)
    assert job.wait() == "CANCELLED"
    site.unthrottle()
    assert_resumed_and_finished(Job(site, job.db, TABLE), cairn)


def test_a_bad_command_fails_the_job_with_its_status(site, tmp_path):
    job = Job(site, tmp_path / "shared", ["build", "kalah", "--stones", "many"])
    assert (job.wait(), job.field("ExitCode")) == ("FAILED", "2:0")
    assert "--stones" in job.log()
    assert site.leftovers() == []


def test_a_folder_of_other_files_is_refused_before_any_work(site, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers/thesis.tex").touch()
    job = Job(site, tmp_path / "papers", TABLE)
    assert (job.wait(), job.field("ExitCode")) == ("FAILED", "2:0")
    assert "not a Cairn database" in job.log()


def test_a_database_in_use_is_refused(site, tmp_path):
    with open(tmp_path / "shared.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        job = Job(site, tmp_path / "shared", TABLE)
        assert job.wait() == "FAILED"
    assert "another job is using" in job.log()
