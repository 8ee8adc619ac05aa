"""Timing our way and a peer's side by side."""

import time
from statistics import median


def side_by_side(work, ours, peers, goal=None, rounds=5):
    """Time ``ours`` and each of ``{name: peer}`` in turn, and print each ratio of medians.

    Every side is called once beforehand, untimed. The goal applies to the first peer. Returns the
    results of that first call, ours first, so that the caller can check that they agree.
    """
    sides = [ours, *peers.values()]
    results = [side() for side in sides]
    seconds = [[] for _ in sides]
    for _ in range(rounds):
        for side, times in zip(sides, seconds, strict=True):
            start = time.perf_counter()
            side()
            times.append(time.perf_counter() - start)
    our_time, *peer_times = map(median, seconds)
    for name, peer_time in zip(peers, peer_times, strict=True):
        print_ratio(work, our_time, name, peer_time, goal)
        goal = None
    return results


def print_ratio(work, our_time, peer, peer_time, goal):
    ratio = peer_time / our_time
    verdict = f"  goal {goal:.3g}×: {'met' if ratio >= goal else 'MISSED'}" if goal else ""
    print(f"{work}: {our_time:.4g} s; {peer}: {peer_time:.4g} s; {ratio:.2f}×{verdict}", flush=True)
