import inspect

import numpy as np
import pytest

from freebooter.envs.core import UserError
from freebooter.playtest import Workers, evaluate


class Dreamer:
    """Has chance of its own, which must not depend on the worker."""

    def reset(self):
        self.rng = np.random.default_rng(0)

    def act(self, obs, mask):
        return int(self.rng.choice(mask.nonzero()[0]))


@pytest.mark.slow
def test_one_job_two_jobs_and_a_cluster_give_the_same(tmp_path, monkeypatch):
    from distributed import LocalCluster

    (tmp_path / "dreamer.py").write_text("import numpy as np\n" + inspect.getsource(Dreamer))
    monkeypatch.syspath_prepend(tmp_path)
    config = {"base": "short", "seats": 2, "race.round_limit": 4}

    def played(**where):
        many = evaluate("sailing", ["expert", "dreamer:Dreamer"], episodes=1100, config=config, **where)
        return many, evaluate("sailing", "search:10", episodes=25, config=config, opponents="random", **where)

    alone = played()
    assert played(jobs=2) == alone
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        assert played(cluster=cluster.scheduler_address) == alone
        done = cluster.get_client().run(lambda dask_worker: dask_worker.state.executed_count)
        assert [count > 0 for count in done.values()] == [True, True]


def test_a_wrong_number_of_jobs_is_named():
    with pytest.raises(UserError, match="jobs"):
        Workers(0)
