"""A few of the schedules that ops.benchmarks.crashes runs by the hundred."""

import pytest

from ops.benchmarks.crashes import Rig


@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 8), marks=pytest.mark.slow)])
def test_a_crashed_run_resumes_to_the_same_files_with_the_same_calls(studio, seeds):
    rig = Rig(studio.simulator, studio.folder)
    assert len(rig.calm.outputs) == 6
    assert [seed for seed in seeds if rig.crash_in_process(seed) != rig.calm] == []
    assert studio.calls > (1 + len(seeds)) * rig.calm.recorded_calls, "some calls were in flight"


@pytest.mark.slow
def test_a_run_that_is_killed_on_ray_does_too(studio):
    rig = Rig(studio.simulator, studio.folder)
    assert rig.kill_on_ray(rig.calm.recorded_calls // 2) == rig.calm
