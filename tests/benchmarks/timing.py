"""What the benchmarks share. Targets are ratios to a baseline measured in the same run."""

import time


def best_seconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(name, figure, *, baseline="", target="", met=None):
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"{name:<46} {figure:<26} {baseline:<34} {target} {verdict}".rstrip())
