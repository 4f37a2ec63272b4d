"""A path that begins with ~ is in the home folder, wherever a user gives it."""

import shlex
import shutil

import pandas as pd
import pytest

import pfnviz
from pfnviz.cli import main
from pfnviz.networks.checkpoint import BUNDLED
from pfnviz.networks.tabpfn import published
from pfnviz.paths import user_path
from pfnviz.reports import images
from pfnviz.reports.site import folder as site_folder

TABLE = pd.DataFrame({"x": range(20), "y": [0, 1] * 10})
TRAINING = {"steps": 1, "max_size": 16, "batch_rows": 32, "progress": False}
TINY = {"features": 1, "width": 8, "layers": 1, "heads": 1, "hidden": 8}


def result(predictor="constant"):
    return pfnviz.bias_variance(predictor, "linear(d=1)", sizes=8, datasets=4, test_points=2)


def command(line):
    """Run it as a shell does that leaves ~ alone, as all do after --output= or within quotes."""
    assert main(shlex.split(line)) == 0


def with_predictions(home):
    """Export data sets to ~/sets, and answer them in ~/answers.csv."""
    pfnviz.export_datasets(home / "sets", "linear(d=1)", sizes=8, datasets=4, test_points=2)
    fits, points = (pd.read_csv(home / "sets" / name) for name in ("fits.csv", "test.csv"))
    answers = fits.merge(points, on="dataset") if "dataset" in points else fits.merge(points, how="cross")
    answers[["dataset", "n", "point"]].assign(p1=0.5).to_csv(home / "answers.csv", index=False)
    return "~/sets", "~/answers.csv"


def with_store_in_new(home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PFNVIZ_CACHE_DIR", "~/new")
        result()


def with_weights_folder(home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABPFN_MODEL_CACHE_DIR", "~/weights")
        assert published.path("v2").parent == home / "weights"


def with_site_folder(home):
    def stop(folder):  # before the minutes that an export takes
        assert folder == home / "site"
        raise pfnviz.InputError("Stopped.")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site_folder, "check", stop)
        assert main(["export-site", "~/site"]) == 2


# Each use either fails unless it reads from the home folder, or writes the files that are listed beside it.
USES = {
    "save": (lambda home: result().save("~/new"), ["new"]),
    "save_data": (lambda home: result().save_data("~/new"), ["new/provenance.json"]),
    "save_figure": (lambda home: result().save_figure("~/new.svg"), ["new.svg"]),
    "export_datasets": (lambda home: pfnviz.export_datasets("~/new", sizes=8, datasets=4), ["new/train.csv"]),
    "import_predictions": (lambda home: pfnviz.import_predictions(*with_predictions(home)), []),
    "read_table": (lambda home: pfnviz.read_table("~/table.csv"), []),
    "evaluate": (lambda home: pfnviz.evaluate("~/table.csv", "y", network="knn", sizes=[16]), []),
    "output": (lambda home: pfnviz.pretrain(output="~/new", **TRAINING, **TINY), ["new"]),
    "start": (lambda home: pfnviz.pretrain(start="~/pfn.safetensors", **TRAINING), []),
    "save_checkpoint": (lambda home: pfnviz.pretrain(**TRAINING, **TINY).save_checkpoint("~/new"), ["new"]),
    "classifier": (lambda home: pfnviz.PFNClassifier(checkpoint="~/pfn.safetensors").fit(TABLE[["x"]], TABLE.y), []),
    "spec pfn": (lambda home: result("pfn(checkpoint='~/pfn.safetensors')"), []),
    "spec tabpfn": (lambda home: result("tabpfn(checkpoint='~/tabpfn.ckpt')"), []),
    "PFNVIZ_CACHE_DIR": (with_store_in_new, ["new"]),
    "TABPFN_MODEL_CACHE_DIR": (with_weights_folder, []),
    "pfnviz audit": (
        lambda home: command("audit constant --truth step(d=1) --sizes 20,40 --output=~/new --data=~/data"),
        ["new", "data/provenance.json"],
    ),
    "pfnviz evaluate": (lambda home: command("evaluate ~/table.csv --target y --network knn --sizes 16"), []),
    "pfnviz export-datasets": (lambda home: command("export-datasets ~/new --sizes 8 --datasets 4"), ["new/train.csv"]),
    "pfnviz import-predictions": (lambda home: command(f"import-predictions {' '.join(with_predictions(home))}"), []),
    "pfnviz export-site": (with_site_folder, []),
    "pfnviz precompute": (lambda home: command("precompute observables --output=~/new"), ["new"]),
    "pfnviz pretrain": (
        lambda home: command(
            "pretrain --start=~/pfn.safetensors --output=~/new --steps 1 --max-size 16 --batch-rows 32"
        ),
        ["new"],
    ),
}


@pytest.mark.parametrize("name", USES)
def test_a_tilde_is_the_home_folder(name, tmp_path, monkeypatch, request):
    home = tmp_path / "home"
    current = tmp_path / "current"
    home.mkdir()
    current.mkdir()
    TABLE.to_csv(home / "table.csv", index=False)
    shutil.copy(BUNDLED, home / "pfn.safetensors")
    if name == "spec tabpfn":
        shutil.copy(request.getfixturevalue("tiny_checkpoint"), home / "tabpfn.ckpt")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.chdir(current)
    monkeypatch.setattr(images, "render", lambda figure, *_: b"<svg/>")  # it would start a browser

    use, written = USES[name]
    use(home)
    assert [file for file in written if not (home / file).exists()] == []
    assert list(current.iterdir()) == []


@pytest.mark.parametrize("name", ["~$lock.xlsx", "~no-such-user/table.csv", "draft~", "folder/~"])
def test_any_other_tilde_is_part_of_a_name(name):
    assert user_path(name).as_posix() == name
