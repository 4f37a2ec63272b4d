import pytest
import torch

from pfnviz.networks import linear


@pytest.mark.parametrize("shape", [(1, 768), (7, 257), (900, 1)])
@pytest.mark.parametrize("bias", [True, False])
def test_the_convolution_is_the_matrix_product(shape, bias, monkeypatch):
    monkeypatch.setattr(linear, "_is_amd_with_avx_512", lambda: True)
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(0)
        layer = linear.Linear(34, 64, bias=bias)
        tokens = torch.randn(shape[0], shape[1] + 3, 34)[:, 3:]
        torch.testing.assert_close(layer(tokens), torch.nn.functional.linear(tokens, layer.weight, layer.bias))
