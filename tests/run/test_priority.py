import multiprocessing
import os
import sys

from generator.run.limits import Limits
from generator.run.priority import NICE, give_way
from generator.run.process import execute

STANDING = "import os; print(os.nice(0), os.getsid(0), os.getpgid(0))"


def standing_of_a_run(giving_way, folder, answers):
    os.setsid()
    if giving_way:
        give_way()
    said = execute(f"'{sys.executable}' -c '{STANDING}'", "", {"TMPDIR": folder}, Limits()).stdout.text
    nice, session, group = map(int, said.split())
    answers.put((nice, session == os.getpid(), group == os.getpid()))


def test_the_runs_of_a_process_that_gives_way_share_its_session_but_not_its_group(tmp_path):
    context = multiprocessing.get_context("spawn")
    answers = context.Queue()
    for giving_way in (False, True):
        child = context.Process(target=standing_of_a_run, args=(giving_way, str(tmp_path), answers))
        child.start()
        child.join()
        assert answers.get(timeout=1) == (min(os.nice(0) + NICE * giving_way, 19), giving_way, False)
