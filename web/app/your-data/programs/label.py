# Labels each row with a model saved by Mixwell. Needs NumPy and pandas.
import json
import math
import re
import unicodedata

import numpy as np
import pandas as pd

# READ


def number(cell, comma):
    """Reads 1,200.5, $5, (300) and 12%; <1 as 0.5, and >9 as 9. Any other text is missing."""
    cell = unicodedata.normalize("NFKC", str(cell))
    below, cell = re.fullmatch(r"\s*(?:([<≤≦])=?|[>≥≧]=?)?(.*)", cell, re.DOTALL).groups()
    group = r"[.'’\s]" if comma else r"[,'’\s]"
    text = re.sub(r"(US|R|A|C|HK|NT)?\$|[%£¥₠-₿원円元]|USD|EUR|GBP|JPY|KRW|CHF", "", cell).strip()
    text = re.sub(rf"(?<=\d){group}(?=\d{{3}}|\d\d{group}\d)", "", text)
    text = re.sub(r"^[−–](.*)|^\((.*)\)$|(.*)-$", r"-\1\2\3", text)
    text = text.translate(str.maketrans(",.", ".,")) if comma else text
    try:
        value = float(text) / (100 if "%" in cell else 1)
    except ValueError:
        return math.nan
    return value / 2 if below and value > 0 else value


x = np.array([[number(cell, name in decimal_commas) for cell in table[name]] for name in model["columns"]]).T
x[np.isinf(x)] = np.nan
for name, transform in model["transform"].items():
    column = model["columns"].index(name)
    function, bound = {
        "log": (np.log, 0),
        "log1p": (np.log1p, -1),
        "asinh": (np.arcsinh, -np.inf),
        "sqrt": (np.sqrt, -5e-324),
    }[transform]
    # A value that the transform cannot take is missing.
    x[:, column] = function(np.where(x[:, column] > bound, x[:, column], np.nan))

# Log weight plus log density, over the cells that each row has. Column 0 is the noise.
scores = np.full((len(x), len(model["weights"]) + 1), -np.inf)
for seen in np.unique(~np.isnan(x), axis=0):
    rows, d = (~np.isnan(x) == seen).all(axis=1), seen.sum()
    if model["noise"] > 0:
        scores[rows, 0] = np.log(model["noise"]) + np.log(model["noiseBox"]["densities"])[seen].sum()
    for j, (weight, mean, covariance) in enumerate(zip(model["weights"], model["means"], model["covariances"])):
        root = np.linalg.cholesky(np.array(covariance)[np.ix_(seen, seen)])
        distance = (np.linalg.solve(root, (x[rows] - mean)[:, seen].T) ** 2).sum(axis=0)
        if model.get("degreesOfFreedom"):
            v = model["degreesOfFreedom"][j]
            kernel = math.lgamma((v + d) / 2) - math.lgamma(v / 2) - d / 2 * np.log(v * np.pi)
            kernel = kernel - (v + d) / 2 * np.log1p(distance / v)
        else:
            kernel = -(distance + d * np.log(2 * np.pi)) / 2
        scores[rows, j + 1] = np.log(weight) - np.log(np.diag(root)).sum() + kernel

cluster = pd.Series(scores.argmax(axis=1), index=table.index, name="cluster")
print(cluster.value_counts().sort_index())
