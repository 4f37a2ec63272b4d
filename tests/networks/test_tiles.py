import pytest
import torch

from pfnviz.networks import linear, tiles


@pytest.mark.parametrize(("tokens", "rows"), [(768, 768), (1600, 701)])
@pytest.mark.parametrize(("spread", "shift"), [(1, 0), (25, 0), (1, -150), (1, 150)])
def test_tiles_give_the_softmax_even_of_extreme_scores(tokens, rows, spread, shift, monkeypatch):
    monkeypatch.setattr(linear, "_is_amd_with_avx_512", lambda: True)
    generator = torch.Generator().manual_seed(0)
    query, key, value = (
        torch.randn(2, count, 2, 8, generator=generator).transpose(1, 2) for count in (tokens, rows, rows)
    )
    query = spread * query
    key[..., 0] = 1
    query[:, :, ::2, 0] = 3 * shift  # moves all scores of every other token
    expected = (query.double() @ key.double().mT / 3).softmax(-1) @ value.double()
    with torch.no_grad():
        torch.testing.assert_close(tiles.weighted_means(query, key, value, 1 / 3).double(), expected, rtol=0, atol=1e-4)
