"""Work that is not stored: it can be stopped, and too much of it is lowered or refused."""

from tests.pages.harness import complaints, figures, settle, unfold, visit

QUICK = {"predictor": "window(bandwidth=2)", "k": "", "sizes": "50,200", "datasets": 20}


def test_a_job_can_be_stopped_and_resumed():
    app = visit("figure-1", **QUICK | {"sizes": "20000", "datasets": 2000})
    app.button(key="Stop/0").click().run()
    assert "Stopped" in app.get("progress")[0].proto.text
    app.button(key="Resume/0").click().run()
    assert "Computing" in app.get("progress")[0].proto.text


def test_too_much_work_is_refused_with_its_command():
    app = visit("figure-1", sizes=100_000, k="", datasets=500)
    assert "the dashboard's limit is 60" in complaints(app)[0]
    assert app.code[0].value.startswith("pfnviz bias-variance -p pfn --truth 'sine(d=5)' --sizes 100000")


def test_costly_settings_get_fewer_data_sets_and_no_refusal(no_work):
    app = visit("figure-1", truth="sine(d=2)", k="paper,scaled,script,localpfn", shared_points=1)
    assert not complaints(app)
    assert int(app.session_state["tab"].address.get("datasets")) < 500


def test_a_read_only_store_shows_a_warning_and_the_result_with_its_numbers(cache_dir):
    cache_dir.touch()
    app = settle(visit("figure-1", **QUICK))
    assert "not being saved" in complaints(app)[0]
    assert len(figures(app)) == 3
    assert any("| --- |" in text.value for text in unfold(app, "numbers").markdown)
