"""Times a whole fit by hmmlearn or statsmodels of the case in a JSON file, and prints the result as JSON."""
import json
import sys
import time

import numpy as np
from hmmlearn.hmm import GaussianHMM
from statsmodels.tsa.statespace.structural import UnobservedComponents


def hmm(rows, k):
    """One start from k-means, at the default tolerance. An even chain reaches the maximum where its random one fails."""
    model = GaussianHMM(k, "full", n_iter=1000, init_params="mc", implementation="scaling", random_state=0)
    model.startprob_, model.transmat_ = np.full(k, 1 / k), np.full((k, k), 1 / k)
    return {"logLikelihood": model.fit(rows).monitor_.history[-1]}


def state_space(rows, model):
    """Gives matrices, to be scored by Mixwell: the two treat the first rows differently."""
    if model == "ar1":
        built = UnobservedComponents(rows - rows.mean(), irregular=True, autoregressive=1)
    else:
        built = UnobservedComponents(rows, {"level": "local level", "trend": "local linear trend"}[model])
    # Its own start for a long trend is so far off that it stops there.
    start = np.var(np.diff(rows[:, 0], 2)) * np.array([0.1, 0.1, 0.01]) if model == "trend" else None
    built.update(built.fit(start, disp=False, maxiter=1000, return_params=True))
    names = {"transition": "transition", "processCovariance": "state_cov", "observationCovariance": "obs_cov"}
    return {"matrices": {ours: built.ssm[theirs].real.tolist() for ours, theirs in names.items()}}


def measure(case):
    rows = np.array(case["rows"], dtype=float)
    fit = {"hmmlearn": hmm, "statsmodels": state_space}[case["peer"]]
    times = []
    while len(times) < case["repeats"] and sum(times) < 2000:
        began = time.perf_counter()
        result = fit(rows, **case["options"])
        times.append(1000 * (time.perf_counter() - began))
    return {"milliseconds": min(times), **result}


with open(sys.argv[1]) as file:
    print(json.dumps(measure(json.load(file))))
