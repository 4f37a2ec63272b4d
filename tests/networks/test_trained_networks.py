import json
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
import torch

from pfnviz import InputError
from pfnviz.engine.keys import key
from pfnviz.engine.seeds import stream
from pfnviz.networks import checkpoint
from pfnviz.networks.growth import grow
from pfnviz.networks.settings import Architecture
from pfnviz.networks.transformer import Attention
from pfnviz.predictors.pfn import Pfn
from pfnviz.pretraining.objective import draw_batch
from pfnviz.priors import general
from tests.pretraining.tiny import TINY, train


def test_the_key_follows_the_weights_and_not_the_path(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(checkpoint.BUNDLED.read_bytes())
    assert key(Pfn(str(path))) == key(Pfn())
    path.unlink()
    train(TINY, path)
    assert key(Pfn(str(path))) != key(Pfn())


def test_growing_a_network_changes_no_prediction(tmp_path):
    start = train(TINY, tmp_path / "a")
    batch = draw_batch(stream(0), general.General(), features=2, largest=64, rows=256)
    grown = grow(start, replace(TINY.architecture, features=5, layers=5))
    torch.testing.assert_close(grown(batch.x, batch.y, batch.query), start.network()(batch.x, batch.y, batch.query))
    with pytest.raises(InputError, match="change nothing else"):
        grow(start, replace(TINY.architecture, width=32))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"junk", "not a pfnviz checkpoint"),
        (safetensors.numpy.save({"w": np.zeros(1)}), "not a pfnviz checkpoint"),
        (safetensors.numpy.save({"w": np.zeros(1)}, {"pfnviz": json.dumps({"format": 99})}), "format 99"),
    ],
    ids=["junk", "foreign", "later"],
)
def test_a_bad_checkpoint_is_named(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=message):
        checkpoint.load(tmp_path / "bad")


def test_attention_equals_torchs_own():
    ours = Attention(Architecture())
    theirs = torch.nn.MultiheadAttention(64, 2, bias=False, batch_first=True)
    theirs.in_proj_weight.data = torch.cat([ours.query.weight, ours.key.weight, ours.value.weight])
    theirs.out_proj.weight = ours.output.weight
    tokens = torch.randn(2, 9, 64, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(ours(tokens, ours.read(tokens[:, :6])), theirs(tokens, tokens[:, :6], tokens[:, :6])[0])
