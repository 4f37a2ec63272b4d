"""CPU time and peak memory of reading a workbook, against calamine's bare read: `python -m benchmarks.workbook`.

Each read runs in a fresh process. The memory is how far the process's peak rises above that after its imports.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from python_calamine import CalamineWorkbook

from benchmarks.reading import as_xlsx, measurements
from pfnviz.tables.reading import read_table

COLUMNS = 10


def write_workbook(path: Path, rows: int) -> None:
    path.write_bytes(as_xlsx(measurements(rows, COLUMNS)))


def bare_read(path: Path) -> object:
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def measured(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """The CPU seconds and the megabytes that one read takes."""
    peak_before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    started = time.process_time()
    read(path)
    seconds = time.process_time() - started
    return seconds, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak_before) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    rows = parser.parse_args().rows
    fresh_processes = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, fresh_processes as pool:
        path = Path(folder) / "table.xlsx"
        pool.submit(write_workbook, path, rows).result()
        bare_seconds, bare_megabytes = pool.submit(measured, bare_read, path).result()
        seconds, megabytes = pool.submit(measured, read_table, path).result()
    print(f"calamine:   {bare_seconds:.1f} s, {bare_megabytes:.0f} MB")
    print(f"read_table: {seconds:.1f} s, {megabytes:.0f} MB, which is {seconds / bare_seconds:.2f} times as long")


if __name__ == "__main__":
    main()
