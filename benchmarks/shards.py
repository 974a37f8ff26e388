"""What it costs to run in shards: kept in a folder, or on a Dask cluster on this machine."""

from collections.abc import Iterator

from benchmarks.measuring import command, table

RUNS = {
    "`vl`, 400,000 learners": ("--learner", "vl", "--size", 400_000),
    "the TLA on all CoLAG, 700,000": ("--domain", "colag", "--size", 700_000),
}


def shards() -> None:
    from distributed import LocalCluster

    def rows(address: str) -> Iterator[list[str]]:
        for name, options in RUNS.items():
            run = ("run", *options, "--seed", 1)
            ways = ((), ("--out", "out"), ("--scheduler", address))
            for way in (ways[0], ways[2]):
                command(*run, *way, "--size", 600, "--target", "english")
            whole, *others = (command(*run, *way).seconds for way in ways)
            yield [name, f"{whole:.1f} s", *(f"{each / whole - 1:+.0%}" for each in others)]

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        header = ("run", "unsharded, two cores", "with `--out`, saving included", "on two workers")
        table("Shards", header, rows(cluster.scheduler_address))
