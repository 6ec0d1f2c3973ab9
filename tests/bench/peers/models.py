"""Times a whole fit by hmmlearn or statsmodels of the case in a JSON file, and prints the result as JSON."""
import json
import sys
import time

import numpy as np
from hmmlearn.hmm import GaussianHMM
from statsmodels.tsa.statespace.structural import UnobservedComponents


def hmm(rows, k):
    """One start, at the default tolerance, with the priors off."""
    model = GaussianHMM(k, "full", covars_prior=0, covars_weight=0, n_iter=1000, implementation="scaling", random_state=0)
    return {"logLikelihood": model.fit(rows).monitor_.history[-1]}


def state_space(rows, model):
    """Gives matrices, to be scored by Mixwell: the two treat the first rows differently."""
    if model == "ar1":
        built = UnobservedComponents(rows - rows.mean(), irregular=True, autoregressive=1)
    else:
        built = UnobservedComponents(rows, {"level": "local level", "trend": "local linear trend"}[model])
    built.update(built.fit(disp=False, maxiter=1000, return_params=True))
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
