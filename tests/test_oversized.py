import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a memory cap")
def test_oversized_input_is_refused_quickly_under_a_2_gb_cap(tmp_path):
    command = [sys.executable, "-P", Path(__file__).with_name("oversized.py"), tmp_path]
    # The cap is on address space, of which each core's thread would take some.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run(command, capture_output=True, text=True, env=env)
    print(run.stdout)
    assert run.returncode == 0, run.stderr
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert {name.split(":")[0] for name, *_ in results} == {"photos", "masks", "editor", "drafts"}
    for name, refusal, seconds in results:
        assert re.search("too (large|many)", refusal or ""), name
        assert seconds < 2, name
