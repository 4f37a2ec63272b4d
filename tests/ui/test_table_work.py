from io import BytesIO

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from pfnviz import InputError
from pfnviz.tables import limits
from pfnviz.ui import table_work


def test_an_upload_that_the_server_could_not_study_is_refused_by_its_shape(monkeypatch):
    file = BytesIO()
    parquet.write_table(pa.table({f"x{place}": np.zeros(1_000_000, bool) for place in range(8)}), file)
    content = np.frombuffer(file.getvalue(), np.uint8)
    assert table_work.read(content, "t.parquet", {}).frame.shape == (1_000_000, 8)
    monkeypatch.setenv("PFNVIZ_WORKER_MB", "700")
    with pytest.raises(InputError, match="over the limit of 7,000,000 cells"):
        table_work.read(content, "t.parquet", {})
    assert limits.allow(rows=1_000_000, columns=50)
