"""CPU time and peak memory of `read_table`, in every format: `python -m benchmarks.reading [CASE ...]`.

Each read runs in a fresh process. The memory is how far its peak rises above that after a first, tiny read. A table's
memory is set against that of the frame that comes out, and a refusal's time against that of unpacking the file.
"""

import argparse
import gzip
import io
import multiprocessing
import re
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from openpyxl.utils import get_column_letter

from pfnviz.errors import InputError
from pfnviz.tables.reading import read_table

TOWNS = ("Berlin", "Paris", "Lisbon", "Oslo")
SHEET = "xl/worksheets/sheet1.xml"
NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OVER_THE_LIMIT = 1_000_500  # rows


def measurements(rows: int, columns: int) -> pd.DataFrame:
    """Numbers with four decimals, a town and a label."""
    numbers = np.random.default_rng(0).normal(size=(rows, columns - 2)).round(4)
    frame = pd.DataFrame(numbers).add_prefix("x")
    return frame.assign(town=np.resize(TOWNS, rows), label=np.arange(rows) % 2)


def precise(rows: int, columns: int) -> pd.DataFrame:
    """Numbers with all their digits, whose text is over twice their size."""
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("x")


def words(rows: int, columns: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(0).choice(TOWNS, size=(rows, columns))).add_prefix("x")


def digits(rows: int, columns: int) -> pd.DataFrame:
    """Zeros and ones, of which a small file holds the most."""
    return pd.DataFrame({f"x{place}": np.arange(rows) % 2 for place in range(columns)})


def as_csv(frame: pd.DataFrame) -> bytes:
    return frame.to_csv(index=False).encode()


def as_parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet()


def as_arff(frame: pd.DataFrame) -> bytes:
    kinds = {name: "string" if column.dtype == "str" else "numeric" for name, column in frame.items()}
    attributes = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    return f"@relation table\n{attributes}@data\n{frame.to_csv(index=False, header=False)}".encode()


def as_xlsx(frame: pd.DataFrame) -> bytes:
    letters = [get_column_letter(place + 1) for place in range(frame.shape[1])]

    def cells(number: int, values: Iterable[object]) -> Iterator[str]:
        for letter, value in zip(letters, values, strict=True):
            if isinstance(value, str):
                yield f'<c r="{letter}{number}" t="inlineStr"><is><t>{value}</t></is></c>'
            else:
                yield f'<c r="{letter}{number}"><v>{value}</v></c>'

    rows = enumerate([frame.columns, *frame.itertuples(index=False)], start=1)
    return workbook("".join(f'<row r="{number}">{"".join(cells(number, row))}</row>' for number, row in rows))


def workbook(rows: str) -> bytes:
    """An empty workbook whose sheet is replaced, which is far quicker than to write it cell by cell."""
    empty = io.BytesIO()
    openpyxl.Workbook().save(empty)
    sheet = f'<worksheet xmlns="{NAMESPACE}"><sheetData>{rows}</sheetData></worksheet>'
    filled = io.BytesIO()
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(filled, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, sheet if name == SHEET else old.read(name))
    return filled.getvalue()


def table(write: Callable[[pd.DataFrame], bytes], make: Callable[[int, int], pd.DataFrame], *shape: int) -> bytes:
    return write(make(*shape))


def too_many_lines(first_lines: str, line: str) -> bytes:
    return gzip.compress((first_lines + line * OVER_THE_LIMIT).encode(), compresslevel=1)


FORMATS = {"csv": as_csv, "parquet": as_parquet, "arff": as_arff, "xlsx": as_xlsx}
NAMES = [f"x{place}" for place in range(50)]
ONES = ",".join("1" * 50) + "\n"
ARFF_HEADER = "@relation table\n" + "".join(f"@attribute {name} numeric\n" for name in NAMES) + "@data\n"
CASES: dict[str, Callable[[], bytes]] = {
    **{f"{name}-long": partial(table, write, measurements, 250_000, 20) for name, write in FORMATS.items()},
    **{f"{name}-wide": partial(table, write, measurements, 200, 2000) for name, write in FORMATS.items()},
    "csv-wide-words": partial(table, as_csv, words, 200, 2000),
    "csv-precise": partial(table, as_csv, precise, 250_000, 20),
    "csv-narrow": partial(table, as_csv, precise, 1_000_000, 2),
    "csv-digits": lambda: (",".join(NAMES) + "\n" + ONES * 1_000_000).encode(),
    "parquet-digits": partial(table, as_parquet, digits, 1_000_000, 50),
    "csv-refused": partial(too_many_lines, ",".join(NAMES) + "\n", ONES),
    "parquet-refused": partial(table, as_parquet, digits, OVER_THE_LIMIT, 10),
    "arff-refused": partial(too_many_lines, ARFF_HEADER, ONES),
    "xlsx-refused": lambda: workbook(f"<row>{'<c><v>1</v></c>' * 12}</row>" * OVER_THE_LIMIT),
}


def write_case(case: str, path: Path) -> None:
    path.write_bytes(CASES[case]())


def megabytes(field: str) -> float:
    """VmRSS is the memory that this process holds, and VmHWM the most that it has held. Only Linux tells them."""
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def seconds_to_unpack(path: Path) -> float:
    started = time.process_time()
    content = path.read_bytes()
    if content.startswith(b"PK"):
        zipfile.ZipFile(path).read(SHEET)
    elif content.startswith(b"PAR1"):
        pd.read_parquet(path)
    else:
        gzip.decompress(content)
    return time.process_time() - started


def measured(case: str, path: Path) -> str:
    """A line about one read."""
    read_table(io.BytesIO(FORMATS[case.partition("-")[0]](measurements(5, 4))))  # this loads the libraries
    before = megabytes("VmRSS")
    started = time.process_time()
    try:
        frame = read_table(path).frame
    except InputError:
        frame = None
    seconds = time.process_time() - started
    rise = megabytes("VmHWM") - before

    line = f"{case:16} file {path.stat().st_size / 2**20:5.1f} MB, {seconds:5.2f} s, peak {rise:4.0f} MB; "
    if frame is None:
        return f"{line}refused, and unpacking takes {seconds_to_unpack(path):.2f} s"
    size = frame.memory_usage(deep=True).sum() / 2**20
    return f"{line}{rise / size:.1f} times the {size:.0f} MB of {len(frame):,} × {frame.shape[1]:,} cells"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"by default, all of {', '.join(CASES)}")
    cases = parser.parse_args().cases or CASES
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pfnviz.tables.reading"])
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for case in cases:
            path = Path(folder) / case
            pool.submit(write_case, case, path).result()
            print(pool.submit(measured, case, path).result(), flush=True)


if __name__ == "__main__":
    main()
