"""One iteration of EM in 32 bits, compiled by XLA. `x` has a row for each column, which is the faster layout."""

import os

# This fusion makes the step several times slower. XLA reads its flags as it loads.
os.environ["XLA_FLAGS"] = "--xla_cpu_experimental_ynn_fusion_type="

import jax
import jax.numpy as jnp
import numpy as np


def whitener(covariance):
    """The inverse of the Cholesky factor, and the log of its determinant."""
    inverse = jnp.linalg.inv(jnp.linalg.cholesky(covariance))
    return inverse, jnp.log(jnp.linalg.diagonal(inverse)).sum(-1, keepdims=True)


def full(x, means, covariances):
    inverses, log_scales = whitener(covariances)
    whitened = (jnp.concatenate(inverses) @ x).reshape(*means.shape, -1) - inverses @ means[..., None]

    def estimate(shares, counts, means):
        offsets = x - means[..., None]
        return (shares[:, None] * offsets) @ offsets.mT / counts[:, None, None]

    return log_scales - jnp.square(whitened).sum(1) / 2, estimate


def tied(x, means, covariance):
    inverse, log_scale = whitener(covariance)
    z, centres = inverse @ x, means @ inverse.T
    distances = jnp.square(z).sum(0) - 2 * centres @ z + jnp.square(centres).sum(1, keepdims=True)

    def estimate(shares, counts, means):
        return ((x * shares.sum(0)) @ x.T - (means.T * counts) @ means) / counts.sum()

    return log_scale - distances / 2, estimate


def diag(x, means, variances):
    constants = (means**2 / variances + jnp.log(variances)).sum(1, keepdims=True)

    def estimate(shares, counts, means):
        return shares @ (x**2).T / counts[:, None] - means**2

    return (means / variances) @ x - (1 / variances @ x**2 + constants) / 2, estimate


@jax.jit(static_argnums=0)
def step(structure, x, weights, means, covariances, frequencies=None):
    log_densities, estimate = structure(x, means, covariances)
    log_joint = log_densities + jnp.log(weights)[:, None]
    log_totals = jax.nn.logsumexp(log_joint, axis=0)
    shares = jnp.exp(log_joint - log_totals)
    if frequencies is not None:
        shares, log_totals = frequencies * shares, frequencies * log_totals
    counts = shares.sum(1)
    means = shares @ x.T / counts[:, None]
    return counts / counts.sum(), means, estimate(shares, counts, means), log_totals.sum()


def prepare(rows, means, covariance, frequencies):
    """Gives a function that takes one step from these means and unit covariances."""
    k, d = np.shape(means)
    structure, units = {
        "full": (full, np.tile(np.eye(d), (k, 1, 1))),
        "tied": (tied, np.eye(d)),
        "diag": (diag, np.ones((k, d))),
    }[covariance]
    given = (np.ascontiguousarray(rows.T), np.full(k, 1 / k), means, units, frequencies)
    arrays = [jnp.asarray(array, jnp.float32) for array in given if array is not None]
    return lambda: jax.block_until_ready(step(structure, *arrays))
