"""Whether the coach's chances came true, and the constants that would make them."""

import numpy as np

_SUREST = 6
"""Beyond these log-odds a game is decided, and says nothing about the rest of the range."""


def positions(outcomes):
    """For each plan: the terms of a Calibration, the chance that was stated, and the result."""
    rows = [(odds, 1, deals, chance, each.won) for each in outcomes for deals, odds, chance in each.opinions]
    table = np.array(rows, float)
    return table[:, :3], table[:, 3], table[:, 4]


def chances(terms, constants):
    return 1 / (1 + np.exp(-terms @ constants))


def fitted_constants(outcomes):
    """Logistic regression, by Newton's method."""
    terms, _, won = positions(outcomes)
    terms, won = terms[abs(terms[:, 0]) < _SUREST], won[abs(terms[:, 0]) < _SUREST]
    constants = np.array([1.0, 0, 0])
    for _ in range(20):
        guess = chances(terms, constants)
        constants += np.linalg.solve(
            (terms.T * guess * (1 - guess)) @ terms + np.eye(3), terms.T @ (won - guess)
        )
    return constants


def fifths(said, won):
    parts = [np.minimum(said * 5, 4).astype(int) == fifth for fifth in range(5)]
    return ", ".join(
        f"{said[part].mean():.1%} came {won[part].mean():.1%} of {part.sum()}" for part in parts if part.any()
    )


def report_calibration(outcomes):
    _, said, won = positions(outcomes)
    print(f"  chances as stated: {fifths(said, won)}")
    halves = outcomes[::2], outcomes[1::2]
    if all(len({outcome.won for outcome in half}) == 2 for half in halves):
        said = [
            chances(positions(half)[0], fitted_constants(other)) for half, other in (halves, halves[::-1])
        ]
        won = [positions(half)[2] for half in halves]
        held_out = fifths(np.concatenate(said), np.concatenate(won))
        print(f"  each half, by constants fitted to the other: {held_out}")
        print("  fitted to all: Calibration({:.2f}, {:.2f}, {:.3f})".format(*fitted_constants(outcomes)))
