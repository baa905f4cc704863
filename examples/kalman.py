#!/usr/bin/env python3
"""Tracks many targets at once with a Kalman filter, in plain PyTorch. Run it with and without `hone run`.

Each target is a chain of masses on springs, of which noisy mixtures of the positions and velocities are measured.
"""

import argparse
import math
import time
from typing import NamedTuple

import torch


class Model(NamedTuple):
    """One for each target. The noises are given by factors of their covariances."""

    transition: torch.Tensor
    process_noise: torch.Tensor
    observation: torch.Tensor
    measurement_noise: torch.Tensor


def make_model(targets: int, masses: int, sensors: int) -> Model:
    identity = torch.eye(masses).expand(targets, masses, masses)
    springs = 2 * identity - identity.roll(1, -1) - identity.roll(-1, -1)
    stiffness = 0.5 + torch.rand(targets, 1, 1)
    motion = torch.cat(
        [torch.cat([0 * identity, identity], -1), torch.cat([-stiffness * springs, -0.1 * identity], -1)], -2
    )
    return Model(
        torch.linalg.matrix_exp(0.1 * motion),
        0.05 * torch.eye(2 * masses).repeat(targets, 1, 1),
        torch.randn(targets, sensors, 2 * masses) / math.sqrt(2 * masses),
        torch.diag_embed(0.1 + 0.2 * torch.rand(targets, sensors)),
    )


def simulate(model: Model, steps: int) -> tuple[torch.Tensor, list[torch.Tensor]]:
    """The last true states, and all measurements."""
    state, measurements = torch.randn(*model.transition.shape[:2], 1), []
    for _ in range(steps):
        state = model.transition @ state + model.process_noise @ torch.randn_like(state)
        seen = model.observation @ state
        measurements.append(seen + model.measurement_noise @ torch.randn_like(seen))
    return state, measurements


def run_filter(model: Model, measurements: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    """The last estimates, and each target's log-likelihood."""
    transition, observation = model.transition, model.observation
    process, sensing = (noise @ noise.mT for noise in (model.process_noise, model.measurement_noise))
    targets, sensors, states = observation.shape
    mean, covariance = torch.zeros(targets, states, 1), torch.eye(states).repeat(targets, 1, 1)
    likelihood = torch.zeros(targets)
    for measurement in measurements:
        mean = transition @ mean
        covariance = torch.baddbmm(process, transition @ covariance, transition.mT)
        cross = observation @ covariance
        factor = torch.linalg.cholesky(torch.baddbmm(sensing, cross, observation.mT))
        innovation = torch.baddbmm(measurement, observation, mean, alpha=-1)
        gain = torch.cholesky_solve(cross, factor).mT
        mean = torch.baddbmm(mean, gain, innovation)
        covariance = torch.baddbmm(covariance, gain, cross, alpha=-1)
        distance = (innovation * torch.cholesky_solve(innovation, factor)).sum((-2, -1))
        likelihood -= distance / 2 + factor.diagonal(dim1=-2, dim2=-1).log().sum(-1)
    return mean, likelihood - len(measurements) * sensors * math.log(2 * math.pi) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("targets", 20_000), ("masses", 8), ("sensors", 12), ("steps", 200)):
        parser.add_argument("--" + name, type=int, default=default)
    options = parser.parse_args()
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(1)
    model = make_model(options.targets, options.masses, options.sensors)
    truth, measurements = simulate(model, options.steps)

    # The first steps load the kernels.
    run_filter(model, measurements[:2])[1].sum().item()
    start = time.perf_counter()
    estimate, likelihood = run_filter(model, measurements)
    error, mean_likelihood = (estimate - truth).square().mean().sqrt().item(), likelihood.mean().item()
    print(f"{time.perf_counter() - start:.4f} s; error {error:.4f}; log-likelihood {mean_likelihood:.2f}")


if __name__ == "__main__":
    main()
