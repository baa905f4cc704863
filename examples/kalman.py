#!/usr/bin/env python3
"""Tracks many targets at once with a Kalman filter, in plain PyTorch. Run it with and without `hone run`.

Each target is a chain of masses on springs, of which noisy mixtures of the positions and velocities are measured.
The square-root form keeps a factor of each covariance, which cannot become indefinite in float32. The covariance form
is the textbook's, and spends more of its time on products.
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
    process_covariance: torch.Tensor
    measurement_covariance: torch.Tensor


class Belief(NamedTuple):
    mean: torch.Tensor
    spread: torch.Tensor  # the covariance; in the square-root form, an R whose R^T R is that


def make_model(targets: int, masses: int, sensors: int) -> Model:
    identity = torch.eye(masses).expand(targets, masses, masses)
    springs = 2 * identity - identity.roll(1, -1) - identity.roll(-1, -1)
    stiffness = 0.5 + torch.rand(targets, 1, 1)
    motion = torch.cat(
        [torch.cat([0 * identity, identity], -1), torch.cat([-stiffness * springs, -0.1 * identity], -1)], -2
    )
    transition = torch.linalg.matrix_exp(0.1 * motion)
    observation = torch.randn(targets, sensors, 2 * masses) / math.sqrt(2 * masses)
    process = 0.05 * torch.eye(2 * masses).repeat(targets, 1, 1)
    sensing = torch.diag_embed(0.1 + 0.2 * torch.rand(targets, sensors))
    return Model(transition, process, observation, sensing, process @ process.mT, sensing @ sensing.mT)


def simulate(model: Model, steps: int) -> tuple[torch.Tensor, list[torch.Tensor]]:
    """The last true states, and all measurements."""
    state, measurements = torch.randn(*model.transition.shape[:2], 1), []
    for _ in range(steps):
        state = model.transition @ state + model.process_noise @ torch.randn_like(state)
        seen = model.observation @ state
        measurements.append(seen + model.measurement_noise @ torch.randn_like(seen))
    return state, measurements


def covariance_step(model: Model, belief: Belief, measurement: torch.Tensor) -> tuple[Belief, torch.Tensor]:
    """The next belief, and the measurement's log-likelihood but for a constant."""
    transition, observation = model.transition, model.observation
    mean = transition @ belief.mean
    covariance = torch.baddbmm(model.process_covariance, transition @ belief.spread, transition.mT)
    cross = observation @ covariance
    factor = torch.linalg.cholesky(torch.baddbmm(model.measurement_covariance, cross, observation.mT))
    innovation = torch.baddbmm(measurement, observation, mean, alpha=-1)
    gain = torch.cholesky_solve(cross, factor).mT
    distance = (innovation * torch.cholesky_solve(innovation, factor)).sum((-2, -1))
    updated = Belief(torch.baddbmm(mean, gain, innovation), torch.baddbmm(covariance, gain, cross, alpha=-1))
    return updated, -distance / 2 - factor.diagonal(dim1=-2, dim2=-1).log().sum(-1)


def square_root_step(model: Model, belief: Belief, measurement: torch.Tensor) -> tuple[Belief, torch.Tensor]:
    """The same. One QR factorisation predicts, and another gives the innovation's factor, the gain and the update."""
    transition, observation = model.transition, model.observation
    sensors, states = observation.shape[-2:]
    mean = transition @ belief.mean
    root = torch.linalg.qr(torch.cat([belief.spread @ transition.mT, model.process_noise.mT], -2), mode="r").R
    top = torch.nn.functional.pad(model.measurement_noise.mT, (0, states))
    joint = torch.linalg.qr(torch.cat([top, torch.cat([root @ observation.mT, root], -1)], -2), mode="r").R
    factor, gain = joint[:, :sensors, :sensors].mT, joint[:, :sensors, sensors:].mT
    innovation = torch.baddbmm(measurement, observation, mean, alpha=-1)
    whitened = torch.linalg.solve_triangular(factor, innovation, upper=False)
    updated = Belief(torch.baddbmm(mean, gain, whitened), joint[:, sensors:, sensors:])
    return updated, -whitened.square().sum((-2, -1)) / 2 - factor.diagonal(dim1=-2, dim2=-1).abs().log().sum(-1)


STEPS = {"square-root": square_root_step, "covariance": covariance_step}


def run_filter(form: str, model: Model, measurements: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    """The last estimates, and each target's log-likelihood."""
    targets, sensors, states = model.observation.shape
    belief = Belief(torch.zeros(targets, states, 1), torch.eye(states).repeat(targets, 1, 1))
    likelihood = torch.full((targets,), -len(measurements) * sensors * math.log(2 * math.pi) / 2)
    for measurement in measurements:
        belief, gained = STEPS[form](model, belief, measurement)
        likelihood += gained
    return belief.mean, likelihood


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("targets", 100_000), ("masses", 8), ("sensors", 12), ("steps", 200)):
        parser.add_argument("--" + name, type=int, default=default)
    parser.add_argument("--form", choices=STEPS, default="square-root")
    options = parser.parse_args()
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(1)
    model = make_model(options.targets, options.masses, options.sensors)
    truth, measurements = simulate(model, options.steps)

    # The first steps load the kernels.
    run_filter(options.form, model, measurements[:2])[1].sum().item()
    start = time.perf_counter()
    estimate, likelihood = run_filter(options.form, model, measurements)
    error, mean_likelihood = (estimate - truth).square().mean().sqrt().item(), likelihood.mean().item()
    print(f"{time.perf_counter() - start:.4f} s; error {error:.4f}; log-likelihood {mean_likelihood:.2f}")


if __name__ == "__main__":
    main()
